import numpy as np
import pytest

from neuronscope.engine.data.tables import Roles, guess_roles, read_text, to_dataset
from neuronscope.engine.errors import InputError

N = 60
RANDOM = np.random.default_rng(0)
A, B = RANDOM.normal(size=(2, N)).round(3)
BINARY = np.arange(N) % 2
KINDS = np.array(["cat", "dog", "emu"])[np.arange(N) % 3]


def table_of(header, *columns):
    rows = [",".join(map(str, row)) for row in zip(*columns, strict=True)]
    return read_text("\n".join([header, *rows]))


def reading_of(table, **given):
    return to_dataset(table, guess_roles(table, **given))


@pytest.mark.parametrize(
    ("header", "columns", "label"),
    [
        ("a,b,c", (KINDS, A, BINARY), 3),
        ("a,Label,c", (A, KINDS, BINARY), 2),
        ("survived,class,fare,alone", (BINARY, KINDS, A, BINARY[::-1]), 1),
        ("a,합격,불합격", (A, BINARY, 1 - BINARY), 2),
        ("x,y,group", (BINARY, BINARY[::-1], KINDS), 3),
        ("", (A, KINDS, B), 2),
        ("", (BINARY + 1, A, RANDOM.integers(300, 1600, N)), 1),
        ("a,kind,year", (A, KINDS, 2007 + BINARY), 2),
        ("a,b,name", (A, BINARY, [f"name {row}" for row in range(N)]), 2),
        ("a,b,source", (A, BINARY, ["lab"] * N), 2),
        ("type,a,habitat", (np.array(["e", "p"])[BINARY], KINDS, [f"h{row % 7}" for row in range(N)]), 1),
        ("gender,a,level", (np.array(["F", "M"])[BINARY], A, np.arange(N) % 7), 3),
        ("smoker,a,grade", (BINARY, A, np.arange(N) % 7), 3),
        ("a,default,job", (A, BINARY, KINDS), 2),
        ("a,stroke,ill", (A, BINARY, BINARY[::-1]), 3),
        ("", (np.array(["left", "right"])[BINARY], *RANDOM.choice(["y", "n"], (6, N))), 1),
        ("a,b,id", (A, BINARY, range(N)), 2),
    ],
)
def test_the_label(header, columns, label):
    assert guess_roles(table_of(header, *columns)).label == label


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        ("PassengerId", range(5), True),
        ("학번", [20240007, 20240003, 20230011], True),
        ("No.", range(1, 6), True),
        ("", range(5), True),
        (None, range(1, 20), False),
        (None, range(1, 21), True),
        (None, RANDOM.permutation(N) + 1, True),
        (None, np.sort(RANDOM.integers(1_000_000, 1_400_000, N)), True),
        (None, RANDOM.integers(25_000, 235_000, N), False),
        (None, RANDOM.integers(1_500, 9_000, N) * 100, False),
        ("area", RANDOM.permutation(N) + 1, False),
        ("humid", range(30, 35), False),
        ("NO", A, False),
    ],
)
def test_row_ids(name, values, is_id):
    table = table_of("" if name is None else f"{name},a,y", values, A[: len(values)], BINARY[: len(values)])
    assert guess_roles(table).features == ((2,) if is_id else (1, 2))
    assert any("row ids" in note for note in reading_of(table).notes) == is_id


def test_a_counter_that_is_the_only_feature_stays():
    assert guess_roles(table_of("hours,y", range(1, N + 1), BINARY)).features == (1,)


def test_what_is_given_overrides_the_guess():
    table = table_of("id,body mass,kind,y", range(N), A, KINDS, BINARY)
    assert guess_roles(table) == Roles(4, (2,))
    assert guess_roles(table, label="KIND") == Roles(3, (2, 4))
    assert guess_roles(table, features=["4", "body_mass", "id"]) == Roles(3, (4, 2, 1))


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["10", "9", "+9.0"], ("9", "10")),
        (["Yes", "no", "YES", " Yes"], ("no", "Yes")),
        (["합격", "불합격"], ("불합격", "합격")),
        (["참", "거짓"], ("거짓", "참")),
        (["양성", "음성"], ("음성", "양성")),
        (["양성", "악성"], ("양성", "악성")),
        (["admitted", "not admitted"], ("not admitted", "admitted")),
        (["Approved", "Rejected"], ("Rejected", "Approved")),
        (["+", "-"], ("-", "+")),
        (["O", "X"], ("X", "O")),
        (["N", "A"], ("A", "N")),
        ([">50K", "<=50K", ">50K."], ("<=50K", ">50K")),
        (["b", "C", "a"], ("a", "b", "C")),
        (["1"], ("0", "1")),
        (["0"], ("0", "1")),
        (["-1"], ("-1", "1")),
        (["불합격"], ("불합격", "합격")),
        (["cat"], ("not cat", "cat")),
    ],
)
def test_class_order(labels, classes):
    dataset = reading_of(table_of("x,y", A[: len(labels)], labels)).dataset
    assert dataset.classes == classes
    assert dataset.classes[dataset.y[0]] == labels[0]


def test_missing_values_one_hot_and_notes():
    table = read_text("name,age,sex,y\nKim,20,M,1\nLee,?,F,0\nPark,30,m,\nChoi,40,NA,0\nHan,50,F,1\n")
    reading = to_dataset(table, guess_roles(table, features=["age", "sex"]), "drop")
    assert reading.dataset.features == ("age", "sex=F", "sex=M")
    expected = [[20, 0, 1], [np.nan, 1, 0], [40, np.nan, np.nan], [50, 1, 0]]
    np.testing.assert_array_equal(reading.dataset.X, expected)
    assert reading.dataset.y.tolist() == [1, 0, 0, 1]
    assert reading.notes[1:] == (
        "The label is “y” (column 4), with the classes 0 (2), 1 (2).",
        "Left out as text with too many different values: name.",
        "The text column “sex” becomes a 0/1 feature for each of: F, M.",
        "1 row has no label and is dropped: line 4.",
        "2 rows are dropped for a missing value in age, sex: lines 3, 5. --missing changes that.",
    )


def test_a_table_of_categories_trains_on_them():
    assert reading_of(table_of("kind,y", KINDS, BINARY)).dataset.X[:3].tolist() == np.eye(3).tolist()


def test_a_mostly_missing_column_is_left_out_rather_than_most_rows():
    reading = reading_of(table_of("a,b,y", A, [*B[:10], *["NA"] * (N - 10)], BINARY))
    assert reading.dataset.features == ("a",)
    assert "Left out because most values are missing: b." in reading.notes


def test_only_a_feature_that_repeats_the_label_is_pointed_out():
    table = table_of("a,separates,copy,y", A, BINARY * 10 + B, 5 - BINARY, BINARY)
    assert guess_roles(table).features == (1, 2)
    notes = reading_of(table, features=["a", "separates", "copy"]).notes
    assert [note.split()[2] for note in notes if "repeats" in note] == ["“copy”"]


@pytest.mark.parametrize(
    ("table", "given", "message"),
    [
        (table_of("a,price", A, B), {"task": "classification"}, "“price” holds measurements.*--split-at"),
        (table_of("a,y", [1, 2], ["no", "yes"]), {"task": "regression", "label": "y"}, "“y” holds text"),
        (table_of("a,y", [1, 2, 3], [0.5, 1e40, 7]), {}, "Line 3 has 1e\\+40"),
        (table_of("a,y", A, BINARY), {"label": "z"}, "no column “z”.*1 a, 2 y"),
        (table_of("a,y", A, BINARY), {"label": "y", "features": ["a", "y"]}, "both the label and a feature"),
        (read_text("0.1 0.2;1\n0.3 0.4;0"), {}, "Line 1 has several numbers in one cell: “0.1 0.2”"),
        (table_of("a", A), {}, "one column.*--delimiter"),
        (table_of("a,y", [1, 1e40], [0, 1]), {}, "Line 3 has 1e\\+40"),
    ],
)
def test_refusals(table, given, message):
    with pytest.raises(InputError, match=message):
        reading_of(table, **given)


def test_a_label_of_too_many_classes_is_refused_and_not_passed_over_for_a_measurement():
    rows = np.arange(450)
    table = table_of("a,b,label", np.sin(rows), np.cos(rows), [f"kind{row % 150}" for row in rows])
    with pytest.raises(InputError, match=r"“label” has too many .* up to 100"):
        reading_of(table)
