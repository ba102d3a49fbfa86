from fractions import Fraction

import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.teaching.homework.class_list import Student
from neuronscope.engine.teaching.worksheets import class_worksheets, worksheets
from tests.helpers import builtin, experiment_of


def exact(text):
    return Fraction(text.replace("−", "-"))


@pytest.mark.parametrize("convention", ["zero-one", "plus-minus", "margin"])
@pytest.mark.parametrize("tie", ["positive", "negative"])
def test_the_key_follows_from_what_is_printed(convention, tie):
    for sheet in worksheets(Settings(convention=convention, tie=tie), 5, 1, None):
        rate, weights = exact(sheet.given.split()[-1]), [exact(cell) for cell in sheet.steps[1][-3:]]
        for row in sheet.steps[2:]:
            assert row[1:5] == sheet.data[int(row[1])]
            x1, x2, y = map(exact, row[2:5])
            z = weights[0] * x1 + weights[1] * x2 + weights[2]
            a = 1 if z > 0 or (z == 0 and tie == "positive") else -(convention != "zero-one")
            e = y * (y * z <= 0) if convention == "margin" else y - a
            weights = [w + rate * e * x for w, x in zip(weights, (x1, x2, 1), strict=True)]
            assert [exact(cell) for cell in row[5:]] == [z, a, e, *weights]
        for x1, x2 in sheet.crossings(sheet.lines[1]):
            assert weights[0] * x1 + weights[1] * x2 + weights[2] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("source", [Settings(model="adaline"), builtin("and"), builtin("study-hours")])
def test_versions_differ_and_a_seed_repeats_them(source):
    def tables(seed):
        return [str(sheet.steps) for sheet in worksheets(source, 12, seed, None)]

    assert len(set(tables(3))) == 12
    assert tables(3) == tables(3) != tables(4)


def test_the_first_version_is_the_experiment():
    (sheet,) = worksheets(builtin("study-hours"), 1, 0, None)
    assert sheet.steps[-1][-2:] == ["0.286", "−0.0029"]


@pytest.mark.parametrize("X", [[[0, 0]] * 2, [[1e6, 3e-5], [1e6 + 4, 1e-5]], [[170, -60], [182, -75]]])
def test_every_point_is_on_the_grid(X):
    (sheet,) = worksheets(experiment_of(X, [0, 1]), 1, 0, None)
    for axis, values in zip(sheet.axes, sheet.points.T, strict=True):
        assert axis.ticks[0] < values.min() <= values.max() < axis.ticks[-1]
        assert len(axis.ticks) <= 14


@pytest.mark.parametrize(
    ("source", "versions", "steps", "message"),
    [
        (builtin("blobs"), 1, None, "too many"),
        (builtin("and", scale="standard"), 1, None, "unscaled"),
        (builtin("and", model="adaline", rate=1e6), 1, 20, "diverges"),
        (experiment_of([1], [1]), 30, None, "only 17 different"),
        (Settings(), 0, None, "versions"),
        (Settings(), 1, 0, "steps"),
    ],
)
def test_refusals(source, versions, steps, message):
    with pytest.raises(InputError, match=message):
        list(worksheets(source, versions, 0, steps))


def test_a_students_sheet_comes_from_the_id_alone():
    def sheets(*ids):
        made = class_worksheets(Settings(), [Student("Kim", each) for each in ids], 0, None)
        return [(sheet.data, sheet.steps) for sheet in made]

    one, two = sheets("2024001", "2024002")
    assert one != two and sheets("０2024 002") == [two]
