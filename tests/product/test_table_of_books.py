"""The manual's table of books, run as it is printed."""

import json
import re
import shlex

import pytest

from tests.conftest import ROOT

SECTION = (ROOT / "docs/students.md").read_text("utf-8").split("## Match your")[1].split("\n## ")[0]
BOOKS = [line.split("|")[1:-1] for line in SECTION.splitlines() if line.startswith("|")][2:]


@pytest.mark.parametrize(("book", "rows", "arguments", "result"), BOOKS, ids=range(len(BOOKS)))
def test_the_command_gives_the_books_digits(neuronscope, tmp_path, book, rows, arguments, result):
    (tmp_path / "book.csv").write_text("\n".join(re.findall("`(.*?)`", rows)))
    done = neuronscope("train", *shlex.split(arguments.strip(" `")), "--json")
    assert done.returncode == 0, done.stderr
    model = json.loads(done.stdout)
    if "layers" in model:
        model = {key: model["layers"][-1][key][-1] for key in ("weights", "bias")}
    printed = result.strip().replace("−", "-").split(", ")
    for value, digits in zip([*model["weights"], model["bias"]], printed, strict=True):
        assert f"{value:.{len(digits.partition('.')[2])}f}" == digits, book
