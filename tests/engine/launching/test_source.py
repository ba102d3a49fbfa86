import json
import time
import tracemalloc
from pathlib import Path

import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.launching.source import MOST_MEGABYTES, read_source, source_of


def notebook(*cells, **metadata):
    """None stands for a cell of text."""
    entries = [
        {"cell_type": "code", "source": cell.splitlines(True)} if cell else {"cell_type": "markdown"}
        for cell in cells
    ]
    return json.dumps({"cells": entries, "metadata": metadata})


def read(*cells):
    return source_of(Path("a.ipynb"), notebook(*cells).encode())


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\n!echo it's (\nx = 1",
        "!pip install a \\\n    b c\nx = 1",
        "pip install numpy\nls\nx = 1\nx?\nfiles = !ls",
        "for x in [1]:\n    !ls\n\n    # why\n    %pwd",
        "%%time\nx = 1",
        "%time x = 1",
        "x = %time 0 + 1",
        "  x = 1\n  y = 2",
        "x = (7\n  % 3\n  != 5)",
        "x = 7 \\\n  % 3",
        'x = """\n%d\n!"""[1:3] % 1 == "1"',
        "cd = ls = x = 1\ncd if ls else x",
        "# a path, C:\\\nx = 1",
        "from __future__ import division\nx = 1",
        "y = '\u2028\x0c'\r\nx = 1",
    ],
)
def test_only_what_is_not_python_is_skipped_and_no_line_moves(cell):
    source = read("x = 0", None, cell, "%%bash\nx = 2\necho 'a", "last = x")
    exec(source.text, values := {})
    assert values["last"] == 1
    lines = source.text.split("\n")
    assert source.where(lines.index("last = x") + 1) == "cell 5, line 1"
    assert source.place(lines.index("# %% Cell 4") - 1) == (3, cell.count("\n") + 1)


@pytest.mark.parametrize(
    "data",
    ["x = '가'\r\n".encode("utf-8-sig"), "# coding: cp949\nx = '가'".encode("cp949"), "x = '가'\r".encode()],
)
def test_a_script_is_decoded_as_python_would(data):
    source = source_of(Path("A.PY"), data)
    assert "x = '가'" in source.text.split("\n")
    assert source.where(2) == "line 2"


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.py", "\n\nx = '가'".encode("cp949"), "UTF-8"),
        ("a.py", "x = 1".encode("utf-16"), "UTF-8"),
        ("a.txt", b"x = 1", "neither"),
        ("a.ipynb", b"<html>", "save it again"),
        ("a.ipynb", b'{"cells": [3]}', "save it again"),
        ("a.ipynb", notebook("1", kernelspec={"language": "R"}).encode(), "is in R, not Python"),
        ("a.py", None, "No such file"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, name, data, words):
    if data:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=words):
        read_source(tmp_path / name)


def test_half_of_a_letter_in_a_notebook_can_be_written():
    assert b"x = 1  # ?" in read("x = 1  # \ud83d").text.encode()


def test_a_program_that_lists_much_data_is_read_in_little_memory(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.py").write_text("x = 1")
    program = (
        "import os, a as A\nif x:\n    from b import (\n x,\n)\nfrom c import *\nX = ["
        + "1.5, " * 200_000
        + "]"
    )
    (tmp_path / "main.py").write_text(program)
    tracemalloc.start()
    source = read_source(tmp_path / "main.py")
    _now, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert list(source.modules.values()) == ["a.py", "b.py", "c.py"]
    assert peak < MOST_MEGABYTES * 2**20 + 10 * len(program)  # the first is reserved for reading, and unused


def test_a_long_gap_before_a_stray_sign_is_read_at_once():
    line, started = "x = 1" + " " * 30_000 + "$", time.process_time()
    assert read(line + "\n!ls").text.split("\n")[1:3] == [line, "# !ls"]
    assert time.process_time() - started < 1
