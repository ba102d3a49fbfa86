import subprocess
import sys
import time
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pytest

from neuronscope.engine.data.tables import ReadOptions, limits, read_table, read_text
from neuronscope.engine.errors import InputError
from tests.engine.data.tables.made_files import ARFF, ROWS, dataset_of, save_xlsx


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *[(encoding, "몸무게") for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp949")],
        ("cp1252", "durée"),
        ("utf-8", "Faë Sîvâ-Deçtönü"),
    ],
)
def test_encodings(encoding, name, tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(f"{name},y\n1,{name}\n2,b\n", encoding=encoding)
    table = read_table(path)
    assert (table.columns[0].name, table.columns[1].categories) == (name, (name, "b"))
    assert read_table(path, table.options).columns[0].name == name


def test_a_given_encoding(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("рост,y\n1,0\n", encoding="cp1251")
    assert read_table(path, ReadOptions(encoding="cp1251")).columns[0].name == "рост"
    for encoding in ("utf-8", "klingon"):
        with pytest.raises(InputError, match="--encoding"):
            read_table(path, ReadOptions(encoding=encoding))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (np.random.default_rng(0).bytes(3000), "not text"),
        (bytes(3000), "not text"),
        (b"<html><table><tr><td>1</td></tr></table>", "web page"),
        (b'[{"x": 1, "y": 2}', "JSON is cut off"),
        (b"a,b,y\n1,2,0\n3,4,1\n5,6", "cut off: line 4"),
        (b"1,setosa\n2,virginica\n" * 10 + b"3,virg", "cut off: line 21"),
        (ARFF[:80].encode(), "cut off"),
        (ARFF.encode() + b"1,sunny", "Line 10 does not fit"),
        (ARFF.encode() + b"{7 1}", "Line 10 does not fit"),
        (b"1 1:2 2:3\n0 1:4 2:", "“2:” on line 2"),
        (b"1 1:2 2:3\n0 1:4 2:x", "“2:x” on line 2"),
        (b"1 1:2 2:3\n0 1:4 1:5", "“1:5” on line 2"),
        (b"1 1:2\n0 99999999999999999999:1", "5,000 columns"),
        (b"1 5:1 4999:1\n" * 11_300, "56,000,000 cells"),
        (b"1," * 5000 + b"1\n", "5,000 columns"),
        (b"1\n" * 4_100_000, "2,000,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, message, tmp_path):
    path = tmp_path / "data"
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_table(path)


def test_a_whole_last_line_needs_no_line_end(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("1,A+\n2,A\n" * 15 + "3,A")
    assert len(read_table(path)) == 31


def test_paths_that_cannot_be_read(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="cannot be read"):
        read_table(tmp_path)


def test_the_row_limit_is_exact(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 300)
    assert len(read_text("x,y\n" + "1,0\n\n" * 300)) == 300
    with pytest.raises(InputError, match="300 rows"):
        read_text("x,y\n" + "1,0\n" * 301)


def run_python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=20, check=True).stdout


CAPPED = """
import os, resource, sys
from pathlib import Path
from neuronscope.engine.data.tables import read_table
from neuronscope.engine.errors import InputError
used = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (used + 150 * 2**20,) * 2)
for name in sys.argv[1:]:
    try:
        read_table(Path(name))
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_limits_hold_under_a_cap_on_memory(tmp_path):
    large, sparse, index = tmp_path / "large.csv", tmp_path / "sparse.xlsx", tmp_path / "index.svm"
    with large.open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    bomb = save_xlsx(tmp_path / "bomb.xlsx", {"Data": ROWS})
    with (
        zipfile.ZipFile(bomb, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/padding.xml", "w") as member,
    ):
        for _megabyte in range(501):
            member.write(bytes(2**20))
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ1000000"] = 1
    book.save(sparse)
    index.write_text("1 1:1 2000000000:1\n")
    messages = run_python(CAPPED, large, bomb, sparse, index).splitlines()
    expected = ["500 MB", "500 MB", "56,000,000 cells", "5,000 columns"]
    for message, limit in zip(messages, expected, strict=True):
        assert limit in message


def test_a_small_file_needs_no_heavy_library(tmp_path):
    path = tmp_path / "small.csv"
    path.write_text("x,y\n1,0\n2,1\n")
    code = (
        "import sys, pathlib; from neuronscope.engine.data.tables import *;"
        "table = read_table(pathlib.Path(sys.argv[1]));"
        "to_dataset(table, guess_roles(table)); print(*sys.modules)"
    )
    assert not {"pandas", "scipy", "sklearn", "python_calamine"} & set(run_python(code, path).split())


def test_an_array_of_the_most_cells_is_within_the_limit_on_bytes():
    assert 8 * limits.MAX_CELLS < limits.MAX_BYTES


@pytest.mark.parametrize(
    ("start", "repeated", "end"),
    [("1", " ", "z,'x'"), ("1,", "'\\", "%"), ("[[1, 2]]", " ", "x"), ("[[1, 2]], dtype=", " ", "[")],
)
def test_a_long_odd_line_is_read_in_a_time_that_grows_only_with_its_length(start, repeated, end):
    head = "" if start[0] == "[" else "@relation r\n@attribute a numeric\n@attribute c {x,y}\n@data\n"
    began = time.process_time()
    with suppress(InputError):
        read_text(head + start + repeated * 200_000 + end)
    assert time.process_time() - began < 10  # it took minutes


def test_a_list_in_a_cell_of_a_one_hot_label_is_no_one():
    table = read_text('{"X": [[5, 1], [6, 2]], "y": [[0, 1], [1, [5]]]}')
    assert table.column("y").values.tolist() == [1, 0]


def test_an_array_of_letters_that_do_not_exist_is_damaged(tmp_path):
    np.savez(tmp_path / "a.npz", X=np.eye(2), y=np.array([65, 2**31], np.uint32).view("U1"))
    with pytest.raises(InputError, match="damaged"):
        read_table(tmp_path / "a.npz")


def test_test_pictures_of_a_kind_that_holds_no_values_are_not_read(tmp_path):
    X, y = np.ones((2, 8, 8)), np.arange(2)
    np.savez(tmp_path / "a.npz", x_train=X, y_train=y, x_test=X.view("V8"), y_test=y)
    table = read_table(tmp_path / "a.npz")
    assert (len(table), table.test_rows) == (2, 0) and "x_test" in table.notes[0]


@pytest.mark.filterwarnings("error")
def test_huge_values_are_refused_in_words_alone(tmp_path):
    np.savez(tmp_path / "a.npz", X=np.array([[np.inf, 1], [1, 2], [2, 3]]), y=np.arange(3) % 2)
    for table in (read_table(tmp_path / "a.npz"), read_text("a,b,y\n" + "1e308,1,0\n1e308,2,1\n" * 4)):
        with pytest.raises(InputError, match="must lie within"):
            dataset_of(table)
