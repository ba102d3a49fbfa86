"""The manual's links resolve, and its commands and examples run as they are printed."""

import gzip
import re
import shlex
import shutil
import sys
import zipfile
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest

from neuronscope.commands.parser import parse
from neuronscope.commands.running import run_command
from neuronscope.engine.teaching.homework.submission import Submission, write_submission
from neuronscope.engine.teaching.lessons import reading
from neuronscope.engine.teaching.lessons.working import rehearse
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY
from scripts import programs
from tests.conftest import FILES, ROOT
from tests.engine.teaching.homework.classroom import copy_of

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^(?:neuronscope|sh scripts/run\.sh) +(\w.*)", re.MULTILINE)


def blocks(page, language):
    return [text for kind, text in BLOCK.findall(PAGES[page]) if kind == language]


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", PAGES[page]), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", PAGES[page]))
    for link in re.findall(r"\]\((?!https?:)(.*?)\)", prose):
        name, _, anchor = unquote(link).partition("#")
        path = ((ROOT / page).parent / name).resolve() if name else (ROOT / page).resolve()
        yield path.relative_to(ROOT.resolve()).as_posix(), anchor


def resolves(name, anchor):
    return (ROOT / name).exists() and (not anchor or anchor in anchors(name))


@pytest.mark.parametrize("page", PAGES)
def test_its_links_resolve(page):
    assert not [link for link in links(page) if not resolves(*link)]


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert set(PAGES) - {name for name, _anchor in links("README.md")} == {"README.md"}
    pictures = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/images/*")}
    assert pictures <= {name for page in PAGES for name, _anchor in links(page)}


def test_the_pages_that_the_source_names_exist():
    folders = ("api", "engine", "gui", "resources", "scripts", "benchmarks", "tests", ".github")
    endings = (".py", ".sh", ".toml", ".po", ".js", ".yml", ".nsi")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in endings]
    named = {
        (name.decode(), anchor.decode())
        for path in sources
        for name, anchor in re.findall(rb"\b(docs/\w+\.\w+)#?([\w-]*)", path.read_bytes())
    }
    assert named and not [link for link in named if not resolves(*link)]


def test_the_tour_prints_the_program_in_its_picture():
    assert blocks("docs/tour.md", "python") == [programs.WRONG_BIAS]


@pytest.fixture
def readers_files(tmp_path, monkeypatch):
    """Those that the commands take for granted."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    age = np.random.RandomState(0).permutation(30) + 18.5
    table = pd.DataFrame({"age": age, "sex": ["f", "m"] * 15, "result": np.where(age > 30, "pass", "fail")})
    for name in ("marks.csv", "train.csv", "test.csv"):
        table.to_csv(name, index=False)
    table.assign(price=age * 3.1).to_csv("prices.csv", index=False)
    with pd.ExcelWriter("survey.xlsx") as workbook:
        table.head(2).to_excel(workbook, sheet_name="trial", index=False)
        table.to_excel(workbook, sheet_name="survey", index=False)
    pd.DataFrame({"id": [2024001, 2024002], "name": ["A", "B"]}).to_excel("class.xlsx", index=False)
    shutil.copy(FILES / "released/logistic.nscope", "lab.nscope")

    for name, shape, top in (("images-idx3", (30, 8, 8), 255), ("labels-idx1", (30,), 3)):
        values = np.random.RandomState(0).randint(top, size=shape, dtype=np.uint8)
        header = np.array([0x800 + len(shape), *shape], ">u4")
        (tmp_path / f"train-{name}-ubyte.gz").write_bytes(gzip.compress(header.tobytes() + values.tobytes()))

    (tmp_path / "hw1.py").write_text(programs.WRONG_BIAS, "utf-8")
    assignment = blocks("docs/lessons.md", "toml")
    (tmp_path / "week3.toml").write_text(
        source := next(each for each in assignment if "by_hand" in each), "utf-8"
    )
    work = Submission.begin(copy_of(source), "A", "2024001").with_answer(1, number="0.3")
    write_submission(work, tmp_path / "a.nswork")
    with zipfile.ZipFile("submissions.zip", "w") as handed_in, zipfile.ZipFile("logs.zip", "w") as logs:
        handed_in.write("a.nswork")
        logs.write(FILES / "logs/too-short.txt", "a.txt")


COMMANDS = {page: lines for page in PAGES if (lines := COMMAND.findall("".join(blocks(page, "sh"))))}


def test_no_command_stands_in_a_block_that_is_not_run():
    assert not [page for page in PAGES if COMMAND.search("".join(blocks(page, "")))]


@pytest.mark.parametrize("page", COMMANDS)
def test_its_commands_run_in_order(page, readers_files, qapp, capsys):
    """A comment may give the exit status or the files, and a block of `text` is what they print."""
    for line in COMMANDS[page]:
        if sys.platform == "linux" or not line.startswith("desktop"):
            status = int(line.partition("# exits with ")[2] or 0)
            assert run_command(parse(shlex.split(line, comments=True))) == status, line
            assert all(Path(name).exists() for name in line.partition("# writes ")[2].split(", ")), line
    printed = capsys.readouterr().out
    assert not [text for text in blocks(page, "text") if text not in printed]


def test_its_python_runs():
    """test_notebooks.py runs the sessions, and test_magic.py the cell."""
    examples = [text for page in PAGES for text in blocks(page, "python") if not text.startswith("%%")]
    assert examples
    for text in examples:
        exec(text, {})


@pytest.mark.parametrize("text", blocks("docs/lessons.md", "toml"), ids=lambda text: text.split("\n")[0])
def test_its_lessons_play(text):
    if "[[page]]" not in text:
        text = f'title = "Keys of a page"\n[[page]]\ntitle = "One"\ntext = "Look."\n{text}'
    rehearse(reading.parse(text, "manual.toml", "manual", VOCABULARY))
