import numpy as np
import pytest

from neuronscope.engine.data.tables import Unfit, guess_roles, read_table, read_text, to_dataset
from neuronscope.engine.errors import InputError
from tests.conftest import FILES

TABLES = FILES / "tables"
SMALL = [[1, 2], [1.5, 3.5], [2, 1], [6, 2.5], [7, 1.5], [6.5, 3]]


def reading_of(name, **given):
    table = read_table(TABLES / name)
    return to_dataset(table, guess_roles(table, **given))


@pytest.mark.parametrize(
    ("name", "rows", "features", "counts", "said"),
    [
        ("gaps-hide-a-class.csv", 200, 3, {"False": 80, "True": 120}, "gaps in cabin_no filled"),
        ("scattered-gaps.csv", 30, 5, {"0": 15, "1": 15}, "25 rows are kept"),
        ("basket.arff", 6, 3, {"high": 3, "low": 3}, "0 for “?”: rice, soap, figs"),
        ("quoted-labels.csv", 6, 2, {"-1": 3, "1": 3}, ""),
        ("all-words.tab", 12, 4, {"no": 6, "yes": 6}, "Orange"),
        ("class-flag-first.tab", 12, 1, {"no": 6, "yes": 6}, "The label is “ripe”"),
        ("merged-labels.xlsx", 12, 2, {"fail": 6, "pass": 6}, ""),
        ("hidden-rows.xlsx", 12, 2, {"fail": 6, "pass": 6}, "hidden in the sheet are read too: 2, 3, 9."),
        ("hidden-rows.xlsx", 12, 2, {"fail": 6, "pass": 6}, "hidden in the sheet are read too: b."),
        ("class-named-NA.arff", 4, 2, {"EU": 2, "NA": 2}, ""),
        ("trailing-comment.arff", 4, 2, {"no": 2, "yes": 2}, ""),
        ("spaced-values.arff", 4, 2, {"no": 2, "yes": 2}, ""),
        ("row-weight.arff", 4, 2, {"no": 2, "yes": 2}, "Row weights are not used"),
        ("padded-indices.svm", 4, 3, {"-1": 2, "1": 2}, "LIBSVM"),
    ],
)
def test_rows_features_and_classes(name, rows, features, counts, said):
    reading = reading_of(name)
    data = reading.dataset
    kept = len(data) if data.fills_gaps else (~np.isnan(data.X).any(axis=1)).sum()
    assert (kept, len(data.features)) == (rows, features)
    assert list(zip(data.classes, data.class_counts, strict=True)) == list(counts.items())
    assert said in " ".join(reading.notes)


@pytest.mark.parametrize(
    "name",
    [
        "list-of-lists.txt",
        "numpy-print.txt",
        "small.csv.gz",
        "small.zip",
        "small.json",
        "small.npz",
        "small.mat",
    ],
)
def test_one_table_in_every_form(name):
    data = reading_of(name).dataset
    assert (data.X.tolist(), data.y.tolist(), data.classes) == (SMALL, [0, 0, 0, 1, 1, 1], ("0", "1"))


def test_an_item_in_a_basket_is_1_or_0():
    assert reading_of("basket.arff").dataset.X[:3].tolist() == [[1, 0, 0], [0, 1, 0], [1, 1, 0]]


@pytest.mark.parametrize(
    ("name", "rival"),
    [
        ("label-first-words.data", 4),
        ("label-first-constant-last.csv", None),
        ("label-first-named.csv", 4),
        ("label-in-middle.csv", 2),
    ],
)
def test_a_label_in_the_first_column_is_found_and_called_a_guess(name, rival):
    roles = guess_roles(read_table(TABLES / name))
    assert (roles.label, next(iter(roles.candidates), None)) == (1, rival)
    assert any("is a guess" in note for note in reading_of(name).notes)
    assert not any("is a guess" in note for note in reading_of(name, label="1").notes)


def test_a_copy_of_the_label_is_left_out_until_it_is_chosen():
    assert reading_of("label-copied.csv").left_out == {3: Unfit.LABEL_COPY}
    assert reading_of("label-copied.csv", features=["all"]).dataset.features == ("age", "fare")
    assert reading_of("label-copied.csv", features=["age", "alive"]).dataset.features == ("age", "alive")
    assert guess_roles(read_text("a,b,y\n" + "0,0,0\n0,1,0\n1,0,1\n1,1,1\n" * 4)).features == (1, 2)


def test_exported_results_are_no_features():
    data = reading_of("own-export.csv").dataset
    assert (data.features, data.label) == (("hours", "sleep"), "passed")
    assert guess_roles(read_text("x,z,loss,label\n1,2,3,0\n4,5,6,1")).features == (1, 2, 3)


def test_exported_results_are_found_in_an_edited_file():
    roles = guess_roles(read_text("a,ok,z,output,loss,age\n1.5,0,-2,0,0,31\n4.5,1,3,1,0,40"))
    assert (roles.label, roles.features) == (2, (1, 6))


def test_oranges_flags_hold_below_a_title():
    roles = guess_roles(
        read_text("Fruit\n\nripe\tlot\tmass\tbox\nd\tc\tc\td\nclass\tmeta\n" + "0\t7\t2\t1\n1\t8\t3\t0\n")
    )
    assert (roles.label, roles.features, roles.guessed) == (1, (3, 4), False)


def test_all_features_brings_in_text():
    assert reading_of("yes-no-columns.csv").dataset.features == ("age",)
    data = reading_of("yes-no-columns.csv", features=["all"]).dataset
    assert data.features == ("age", "smoker=no", "smoker=yes")
    np.testing.assert_array_equal(data.X[:2], [[30, 1, 0], [37, 0, 1]])


def test_a_graded_label_is_not_taken_for_classes_in_silence():
    assert any(
        "“grade” is taken as a number to predict" in note for note in reading_of("graded-label.csv").notes
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mixed-percent.csv", "“pct” mixes percentages.*line 3 has “27%”, but line 2 has 89"),
        ("uncached-formulas.xlsx", "Formulas in “label” hold no values"),
    ],
)
def test_refusals_name_the_cause(name, message):
    with pytest.raises(InputError, match=message):
        reading_of(name)
