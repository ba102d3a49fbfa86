import numpy as np
import pytest

from neuronscope.engine.data.tables import Holds, even_split, guess_roles, holds, read_text, to_dataset
from neuronscope.engine.errors import InputError

RANDOM = np.random.default_rng(0)
ROWS = np.arange(60)
AMOUNTS = RANDOM.normal(100, 20, 60).round(1)


def table_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return read_text("\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)]))


@pytest.mark.parametrize(
    ("name", "values", "held"),
    [
        ("y", [1, 2, 3], Holds.NUMBERS),
        ("y", [81, 93], Holds.NUMBERS),
        ("y", [81, 93, 91, 97], Holds.MEASUREMENTS),
        ("y", [0, 1], Holds.CLASSES),
        ("y", [2, 4, 4, 2], Holds.CLASSES),
        ("y", ["a", "b", "c"], Holds.CLASSES),
        ("y", [0, 0, 1, 1, 2], Holds.CODES),
        ("class", [1, 2, 3], Holds.CODES),
        ("label", ROWS % 10, Holds.CODES),
        ("label", ROWS % 26, Holds.CODES),
        ("rating", ROWS % 5 + 1, Holds.GRADES),
        ("y", ROWS % 6 + 3, Holds.GRADES),
        ("rings", ROWS % 20 + 1, Holds.NUMBERS),
        ("y", ROWS % 4 / 2, Holds.NUMBERS),
        ("y", AMOUNTS, Holds.MEASUREMENTS),
    ],
)
def test_what_a_label_holds(name, values, held):
    assert holds(table_of(x=AMOUNTS[: len(values)], **{name: values}).column(2)) is held


def test_points_on_a_line_open_as_regression():
    table = table_of(x=[1, 2, 3], y=[1, 2, 3])
    reading = to_dataset(table, guess_roles(table))
    assert (reading.dataset.targets, reading.dataset.classes) == (("y",), ())
    assert reading.dataset.y.tolist() == [[1], [2], [3]]
    assert any("--task classification" in note and "--split-at 2" in note for note in reading.notes)


@pytest.mark.parametrize(
    ("last", "task", "label"),
    [
        ("charges", None, "charges"),
        ("y", None, "y"),
        ("weight", None, "region"),
        ("weight", "regression", "weight"),
        ("charges", "classification", "region"),
    ],
)
def test_the_label_of_a_table_with_both_classes_and_amounts(last, task, label):
    table = table_of(age=AMOUNTS[::-1], region=[*"nsw"] * 20, **{last: AMOUNTS})
    assert table.column(guess_roles(table, task=task).label).name == label


def test_a_row_needs_every_one_of_several_targets():
    table = table_of(x=[1, 2, 3], u=[0.5, "", 2], v=[7, 8, 9])
    data = to_dataset(table, guess_roles(table, ["v", "u"])).dataset
    assert (data.features, data.targets) == (("x",), ("v", "u"))
    assert data.y.tolist() == [[7, 0.5], [9, 2]]
    with pytest.raises(InputError, match="Only regression"):
        to_dataset(table, guess_roles(table, ["v", "u"], task="classification"))


def test_the_most_even_split_ignores_gaps():
    assert even_split(table_of(x=range(8), y=[3, 5, 5, 5, 6, 6, 8, ""]).column("y")) == 6
