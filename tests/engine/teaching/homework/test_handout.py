import tomllib

import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.teaching.homework.handout import students_copy
from neuronscope.engine.teaching.homework.submission import assignment_key
from neuronscope.engine.teaching.lessons.lesson import Name
from neuronscope.engine.teaching.lessons.working import rehearse, work_out
from tests.engine.teaching.homework.classroom import SOURCE, copy_of, lesson_of


def test_the_copy_is_the_same_whatever_the_answers_are():
    other = SOURCE
    for old, new in [
        ("so the first choice is right", "a secret"),
        (', right = "end.status == converged" }, { en = "No" }', ' }, { en = "No", right = true }'),
        ("A line separates AND", "No line does"),
        ('"end.w1"', '"end.loss"'),
        ("rate = 0.0123, at", "rate = 0.02, at"),
        ("now.loss < 2000", "now.loss < 1999"),
        ("points = 3\n", 'points = 3\nruns.good = { rate = 0.03 }\nsource = "Page 12"\n'),
        (
            "points = 1\n",
            'points = 1\nreveal.tab = "loss"\nexpected = [{ title = "End", digits.b = "-3" }]\n',
        ),
    ]:
        assert old in other
        other = other.replace(old, new)
    assert students_copy(lesson_of(other)) == copy_of().source


def test_the_copy_opens_as_the_same_assignment_and_knows_no_answer():
    copy = copy_of()
    rehearse(copy)
    assert (assignment_key(copy), copy.points) == (assignment_key(lesson_of()), 16)
    assert [page.parts for page in copy.pages] == [["choice"], ["number"], ["by_hand"], ["task"], ["program"]]
    assert work_out(copy.pages[0]).right_choice is None
    with pytest.raises(InputError, match="students' copy"):
        students_copy(copy)


def test_a_figure_of_the_solution_is_quoted_without_the_solution():
    source = SOURCE.replace("This rate is too large.", "Go to step {goal.step}, as {good.epochs} epochs do.")
    copy = copy_of(source.replace("points = 3\n", "points = 3\nruns.good = { rate = 0.0456, epochs = 7 }\n"))
    assert work_out(copy.pages[3]).figures == {Name("goal", "step"): "20", Name("good", "epochs"): "7"}
    assert "0.0456" not in copy.source and "0.0123" not in copy.source
    assert tomllib.loads(copy.source)["page"][3]["allow"] == ["rate"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points = 1\n", "points = 1\nvary = true\n", "page 1 ▸ To work out “goal.x1”"),
        ('number = "end.w1"', "number = 3\nvary = true", "page 2 ▸ Each student's numbers differ"),
        ('"end.w1"', '"end.status"', "page 2 ▸ number ▸ “end.status” has no value"),
        ('"end.w1"', '"end.w11"', "Did you mean “w1”"),
        ("by_hand = 2", "by_hand = 2\nnumber = 0", "one question"),
        ("by_hand = 2", "by_hand = 200", "from 0 to 12"),
        ('setup.model = "adaline"', 'setup.model = "tree"', "page 3 ▸ by_hand ▸ Exercises cover"),
        ("2, -1, fail", "2, fail", "page 3 ▸ setup ▸ rows ▸ row 2 ▸ A row needs 3 cells"),
        ("by_hand = 2", "", "asks nothing"),
        ("points = 6", 'points = "six"', "“points” cannot be"),
    ],
)
def test_a_fault_is_found_before_the_work_goes_out(old, new, message):
    with pytest.raises(InputError, match=message):
        students_copy(lesson_of(SOURCE.replace(old, new)))
