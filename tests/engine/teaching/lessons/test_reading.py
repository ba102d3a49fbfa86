import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.teaching.lessons import setups
from neuronscope.engine.teaching.lessons.lesson import Vocabulary
from neuronscope.engine.teaching.lessons.reading import read_lesson
from neuronscope.engine.teaching.lessons.working import rehearse
from neuronscope.engine.teaching.lessons.writing import save_lesson

VOCABULARY = Vocabulary({"setting": {"rate": "Rate"}}, {"tab": ("step", "loss"), "marker": range(-6, 6)})
LESSON = """\
title = "퍼셉트론"

[[page]]
title = "AND"
text = "It has {start.rows} rows."
setup = { data = "and", rate = 1 }
show = { tab = "step" }
question = "Will it converge?"
choices = [{ en = "Yes", right = "end.status == converged" }, { en = "No" }]
task = "Play."
done = "now.status == converged"
solution = { at = "end" }
answer = "b = {now.b}"
"""


def read(tmp_path, content):
    path = tmp_path / "mine.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    lesson = read_lesson(path, VOCABULARY)
    rehearse(lesson)
    return lesson


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_it_reads_as_editors_save_it(tmp_path, encoding, newline):
    assert str(read(tmp_path, LESSON.replace("\n", newline).encode(encoding)).title) == "퍼셉트론"


def test_it_reads_what_is_pasted_from_a_web_page(tmp_path):
    assert read(tmp_path, LESSON.replace(" ", "\N{NO-BREAK SPACE}")).pages[0].setup == {
        "data": "and",
        "rate": 1,
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"AND"', "AND", "not valid TOML.*line 4"),
        ("[[page]]", "[page]", "page ▸ This must be a list"),
        ("task =", "tsak =", "page 1 ▸ “tsak” is unknown. Did you mean “task”"),
        ('done = "now.status == converged"', "", "page 1 ▸ “done” is missing"),
        ("{start.rows}", "{start.rows", "text ▸ A curly bracket"),
        ("{start.rows}", "{now.rows}", "text ▸ “now” can be used only"),
        ("{start.rows}", "{start.test_rows}", "“start.test_rows” has no value"),
        ("{start.rows}", "{start.__class__}", "text ▸ “__class__” is unknown"),
        ("{start.rows}", "{start.rows.real}", "text ▸ “rows.real” is unknown"),
        ("now.status == converged", "__import__('os').getcwd()", "done ▸ .* is not a condition"),
        ("now.status == converged", "now.step >= 0", "hold before anything is done"),
        ("now.status == converged", "now.step > 1,000", "done ▸ “1,000” is not a number"),
        ("end.status == converged", "end.status == diverged", "Exactly one choice must be right, but 0"),
        ('at = "end"', "at = 3", "does not meet the condition “now.status == converged”"),
        ('at = "end"', "at = -1", "solution ▸ “at” is a step"),
        ('"and"', '"../points.csv"', "setup ▸ “data” must be one of"),
        ("rate = 1", 'rate = "fast"', "setup ▸ “rate” cannot be"),
        ("rate = 1", "rate = nan", "setup ▸ .*rate"),
        ("rate = 1", 'model = "os:system"', "setup ▸ There is no model"),
        ("rate = 1", "init = [1, 2]", "page 1 ▸ setup ▸ "),
        ("rate = 1", "add = [[1, 2]]", "setup ▸ “add” is a list of points"),
        ("rate = 1", 'targets = ["y"]', 'setup ▸ .* need data = "empty"'),
        ('"and"', '"empty", labels = ["a", "a"]', "setup ▸ “labels” is a list of different names"),
        ('"and"', '"empty", targets = ["y"], add = [[1, 2]]', "setup ▸ “add” .* each with 3 numbers"),
        ("task =", 'expected = [{ title = "b", digits = { b = 1.0 } }]\ntask =', "expected ▸ Write digits"),
        ("task =", 'expected = [{ title = "b", digits = { r2 = "1" } }]\ntask =', "“r2” has no value"),
        ("rate = 1", "epochs = 1000000000", "too long for a lesson"),
        ('tab = "step"', 'tab = "steps"', "show.tab ▸ “steps” is unknown"),
        ('tab = "step"', "marker = 7", "show.marker ▸ This must be a number from -6 to 6"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, old, new, message):
    assert old in LESSON
    with pytest.raises(InputError, match=f"^mine.toml ▸ .*{message}"):
        read(tmp_path, LESSON.replace(old, new))


@pytest.mark.parametrize(
    "value", ["1.5", "true", '"x"', "[]", "[[1]]", '["x"]', "{}", "{ a = 1 }", "2027-01-01"]
)
def test_a_value_of_any_shape_is_read_or_refused(tmp_path, value):
    lines = LESSON.splitlines()
    sources = [LESSON.replace(line, f"{line.split()[0]} = {value}") for line in lines if " = " in line]
    sources += [
        f"{LESSON}{key} = {value}" for key in ("runs", "runs.a", "runs.a.best_of", "compare", "controls")
    ]
    sources += [LESSON.replace("rate = 1", f"{key} = {value}") for key in setups.SETUP_KEYS]
    for source in sources:
        try:
            assert read(tmp_path, source).pages
        except InputError as error:
            assert str(error).startswith("mine.toml ▸ ")


def test_what_was_saved_reads_as_the_same_lesson(tmp_path):
    source = LESSON.replace('"AND"', '"A\N{LINE SEPARATOR}B\N{NO-BREAK SPACE}C"')
    saved = save_lesson(source, tmp_path / "saved.toml", VOCABULARY)
    assert str(saved.pages[0].title) == "A\N{LINE SEPARATOR}B C"
    assert read_lesson(tmp_path / "saved.toml", VOCABULARY).pages[0].title == saved.pages[0].title
