"""Faults far past the first rows, where pandas does the parsing."""

from contextvars import copy_context

import numpy as np
import pytest

from neuronscope.engine.data.tables import ReadOptions, blocks, delimited, read_table, read_text
from neuronscope.engine.errors import InputError
from neuronscope.engine.progress import listener

ROWS = 12_000
FAR = 7_000
X = np.random.default_rng(0).normal(size=ROWS) * 10.0 ** (np.arange(ROWS) % 60 - 30)
LINES = [f"{value!r},{row},{'ab'[row % 2]}" for row, value in enumerate(X.tolist())]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "_LONG_TEXT", 0)
    monkeypatch.setattr(blocks, "_BLOCK_LETTERS", 200_000)


def text_with(*inserted):
    return "\n".join(["x,n,kind", *LINES[:FAR], *inserted, *LINES[FAR:]]) + "\n"


@pytest.mark.parametrize("marks", [",.", ";,", "\t.", " ."])
def test_a_clean_file_reads_exactly(marks, monkeypatch):
    added = []
    add_block = blocks._add_block
    monkeypatch.setattr(blocks, "_add_block", lambda *given: (added.append(given), add_block(*given)))
    table = read_text(text_with().translate(str.maketrans(",.", marks)))
    np.testing.assert_array_equal(table.columns[0].values, X)
    np.testing.assert_array_equal(table.columns[1].values, np.arange(ROWS))
    np.testing.assert_array_equal(table.columns[2].codes, np.arange(ROWS) % 2)
    np.testing.assert_array_equal(table.lines, np.arange(ROWS) + 2)
    assert table.head(ROWS)[FAR] == tuple(LINES[FAR].split(","))
    assert len(added) > 3


@pytest.mark.parametrize("line", ["", ",,", "x,n,kind", "# remark", "Part two,,", ",,Part two", "Total,5,"])
def test_a_line_that_is_no_row_is_passed_over(line):
    table = read_text(text_with(line))
    np.testing.assert_array_equal(table.columns[0].values, X)
    assert table.columns[2].categories == ("a", "b")
    assert table.lines[FAR - 1 : FAR + 1].tolist() == [FAR + 1, FAR + 3]


@pytest.mark.parametrize(
    ("line", "cells", "noted"),
    [
        ("?,1,a", ("", "1", "a"), False),
        ("oops,1,a", ("", "1", "a"), True),
        ("inf,1,a", ("", "1", "a"), True),
        ("True,1,a", ("", "1", "a"), True),
        ("5,1", ("5", "1", ""), True),
        ("5,1,NA", ("5", "1", ""), False),
        ('5,"1,234.5", 합격 ', ("5", "1234.5", "합격"), False),
        ('5, 1, "a,b"', ("5", "1", "a,b"), False),
    ],
)
def test_an_odd_row(line, cells, noted):
    table = read_text(text_with(line))
    assert tuple(column.text(FAR) for column in table.columns) == cells
    assert (f"line {FAR + 2}" in table.notes[-1]) == noted


def test_quoted_line_breaks_keep_the_lines_right_across_blocks():
    table = read_text(text_with(*['1,2,"one\ntwo\nthree"'] * 5000))
    np.testing.assert_array_equal(table.columns[0].values[FAR + 5000 :], X[FAR:])
    assert table.lines[-1] == 1 + ROWS + 3 * 5000


@pytest.mark.parametrize("line", ["1,2,a,b", '1,2,"a', '"1,5",2,a'])
def test_a_fault_is_refused_with_its_line(line):
    with pytest.raises(InputError, match=f"ine {FAR + 2}"):
        read_text(text_with(line))


def test_a_column_that_turns_into_text_loses_nothing():
    column = read_text(text_with(*[f"1,T{row},a" for row in range(1000)])).columns[1]
    assert [column.text(row) for row in (0, FAR - 1, FAR, ROWS + 999)] == ["0", "6999", "T0", "11999"]


def test_text_stays_as_written():
    table = read_text("x,code,ok\n" + "1,A7,TRUE\n" * 300 + "1,007,FALSE\n" * ROWS)
    assert [column.categories for column in table.columns[1:]] == [("A7", "007"), ("TRUE", "FALSE")]


def test_a_name_in_every_row_with_windows_line_ends():
    names = ["NA" if row == FAR else f"이름 {row}" for row in range(3 * ROWS)]
    column = read_text("x,name\r\n" + "".join(f"1,{name}\r\n" for name in names)).columns[1]
    assert [column.text(row) or "NA" for row in range(3 * ROWS)] == names
    assert np.flatnonzero(column.missing).tolist() == [FAR]


def test_decimal_commas_that_begin_late():
    text = "x;y\n" + "3;a\n" * ROWS + "1,5;b\n" * ROWS
    assert read_text(text).columns[0].values.sum() == 4.5 * ROWS


def test_thousands_points_among_late_decimal_commas_are_not_misread():
    text = "x;z;y\n" + "3;4;a\n" * ROWS + "1,5;2.000;b\n" * ROWS
    assert read_text(text).columns[1].values[-1] == 2000


def test_thousands_commas_throughout():
    text = "x\tz\ty\n" + "1,234\t0.5\ta\n2,000\t1.5\tb\n" * ROWS
    assert read_text(text).columns[0].values.sum() == 3234 * ROWS
    assert read_text(text, ReadOptions(decimal=",")).columns[0].values[-2] == 1.234


def test_korean_that_begins_late(tmp_path):
    path = tmp_path / "late.csv"
    path.write_bytes(text_with("1,2,합격").encode("cp949"))
    assert read_table(path).columns[2].categories == ("a", "b", "합격")


def test_progress_rises_to_one_and_can_cancel(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text(text_with())
    seen = []

    def read_heard_by(listen):
        context = copy_context()
        context.run(listener.set, listen)
        context.run(read_table, path)

    read_heard_by(lambda done: done is None or seen.append(done))
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)
    assert len(set(seen)) > 6

    def cancel(done):
        if done and done > 0.3:
            raise ValueError("cancelled")

    with pytest.raises(ValueError, match="cancelled"):
        read_heard_by(cancel)
