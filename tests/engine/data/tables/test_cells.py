import numpy as np
import pytest

from neuronscope.engine.data.tables import ReadOptions, read_text
from neuronscope.engine.errors import InputError


def table_of(cells, delimiter="\t", **options):
    rows = "".join(f'"{cell}"{delimiter}{"ab"[row % 2]}\n' for row, cell in enumerate(cells))
    return read_text(f"x{delimiter}y\n{rows}", ReadOptions(**options))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1e3", "+.5", "2.", "-1E-2"], [1000, 0.5, 2, -0.01]),
        (["1,234.5", "1,234", "12"], [1234.5, 1234, 12]),
        (["1.234,5", "1.234", "12"], [1234.5, 1234, 12]),
        (["1,234,567", "1,234"], [1234567, 1234]),
        (["0,125", "1,234"], [0.125, 1.234]),
        (["1\u00a0234,5", "2'000"], [1234.5, 2000]),
        (["−1.5", "(2.5)", "3.5-", "１２"], [-1.5, -2.5, -3.5, 12]),
        (["$1.50", "-$2", "₩3", "4원"], [1.5, -2, 3, 4]),
        (["45%", "1.1 %"], [0.45, 0.011]),
        (["170cm", "165.5 cm", "180cm"], [170, 165.5, 180]),
        (["1.234", "2.345"], [1.234, 2.345]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    assert table_of(cells).columns[0].values.tolist() == values


@pytest.mark.parametrize("mark", ["", "?", "NA", "n/a", "NaN", "#DIV/0!", "-", "null"])
def test_missing_marks(mark):
    table = table_of(["1", mark, "3"])
    np.testing.assert_array_equal(table.columns[0].values, [1, np.nan, 3])
    assert len(table.notes) == 1


def test_a_dash_and_none_are_values_among_words():
    assert table_of(["+", "-", "None", "NA"]).columns[0].codes.tolist() == [0, 1, 2, -1]


@pytest.mark.parametrize("stray", ["abc", "inf", "1e999", "1_000", "10²", "1.7 m"])
def test_a_stray_value_is_missing_and_named(stray):
    table = table_of(["1", "2", stray, "4"])
    np.testing.assert_array_equal(table.columns[0].values, [1, 2, np.nan, 4])
    assert f"“{stray}” on line 4" in table.notes[-1]


def test_ticket_codes_are_text_although_most_are_digits():
    column = table_of([f"PC {row}" if row % 4 == 3 else f"00{row}" for row in range(40)]).columns[0]
    assert not column.numeric
    assert column.categories[:4] == ("000", "001", "002", "PC 3")


@pytest.mark.parametrize(("cell", "delimiter"), [("1,234", "\t"), ("1,234", ";"), ("1.234", ";")])
def test_a_number_with_two_readings_needs_the_option(cell, delimiter):
    with pytest.raises(InputError, match=f"“{cell}” on line 3.*1.234 or 1234.*--decimal"):
        table_of(["987", cell], delimiter)
    for decimal in ".,":
        value = table_of(["987", cell], delimiter, decimal=decimal).columns[0].values[1]
        assert value == (1.234 if decimal in cell else 1234)


def test_another_column_settles_a_number_with_two_readings():
    assert read_text("a;b\n1,234;0,5\n2,345;1,5").columns[0].values.tolist() == [1.234, 2.345]
    assert read_text("a;b\n1,234;0.5\n2,345;1.5").columns[0].values.tolist() == [1234, 2345]


def test_mixed_marks_are_refused():
    with pytest.raises(InputError, match=r"line 4 has “3,5”.*--decimal"):
        table_of(["1.5", "2.5", "3,5"])


def test_full_precision_reads_back_the_same():
    values = np.random.default_rng(0).normal(size=200) * 10.0 ** np.arange(-100, 100)
    assert table_of(map(repr, values.tolist())).columns[0].values.tolist() == values.tolist()
