import json
import shutil
from dataclasses import replace

import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.teaching.hand_steps import mark_steps
from neuronscope.engine.teaching.homework.class_list import Student
from neuronscope.engine.teaching.homework.grading import Grader, grade
from neuronscope.engine.teaching.homework.submission import Reached, Submission, as_bytes, read_submission
from tests.engine.teaching.homework.classroom import FILES, SOURCE, copy_of, hand_in, lesson_of, work


def points(submission, source=SOURCE):
    return [page.points for page in Grader(lesson_of(source)).grade(submission).pages]


def test_a_version_1_submission_keeps_its_marks():
    assert points(read_submission(FILES / "version-1.nswork")) == [1, 2, 6, 3, None]


@pytest.mark.parametrize("student", ["2024001", "s77", "００１２"])
def test_right_work_gets_every_point(student):
    assert points(work("Kim", student)) == [1, 2, 6, 3, 0]


def test_a_neighbours_answers_do_not_fit():
    _choice, number, by_hand, *_rest = points(replace(work("Kim", "2024001"), id="2024002"))
    assert number == 0 and by_hand < 5


@pytest.mark.parametrize(
    ("slips", "cause"),
    [
        ({"sign": -1}, "error-sign"),
        ({"rate": 1}, "rate-forgotten"),
        ({"rate": 0.7}, "rate"),
        ({"slip": lambda step, name, value: value + 0.37 * ((step, name) == (1, "z"))}, "z"),
        ({"slip": lambda step, name, value: value + 0.37 * ((step, name) == (1, "w1"))}, "w₁"),
    ],
)
@pytest.mark.parametrize("student", ["11", "12", "13"])
def test_a_slip_costs_one_cell_of_twelve(slips, cause, student):
    page = Grader(lesson_of()).grade(work("Kim", student, **slips)).pages[2]
    assert page.points == 5.5
    assert [(slip.name, slip.step) for slip in page.parts[0].slips] == [(cause, 1)]


@pytest.mark.parametrize(
    "boxes",
    [
        ("0",) * 6,
        ("0", "0.0", "00") * 2,
        ("0",) * 5 + ("",),
        ("0",) * 5 + ("1e-320",),
        ("1e308",) * 5 + ("nan",),
    ],
)
def test_filling_the_boxes_earns_nothing_and_costs_no_other_page(boxes):
    assert points(work("Kim", "7").with_answer(2, by_hand=(boxes,) * 2)) == [1, 2, 0, 3, 0]


def test_weights_that_overflow_cost_their_own_cells():
    first, _second = work("Kim", "7").answers[2].by_hand
    huge = (*first[:3], "1e308", "-1.1e308", "1.2e308"), ("1", "2", "3", "4", "5", "6")
    assert points(work("Kim", "7").with_answer(2, by_hand=huge)) == [1, 2, 1.5, 3, 0]


@pytest.mark.parametrize(
    "retype", [lambda text: f"z = {text}", lambda text: text.replace("-", "–").replace(".", "．")]
)
def test_a_box_is_read_as_a_number_is(retype):
    typed = tuple(tuple(map(retype, step)) for step in work("Kim", "7").answers[2].by_hand)
    assert points(work("Kim", "7").with_answer(2, by_hand=typed))[2] == 6


def test_an_answer_that_breaks_the_marking_does_not_count_as_right(monkeypatch):
    def refuse(steps, answers):
        if answers:
            raise InputError("No.")
        return mark_steps(steps, answers)

    monkeypatch.setattr("neuronscope.engine.teaching.homework.marking.mark_steps", refuse)
    row = Grader(lesson_of()).grade(work("Kim", "7"))
    assert (row.pages[2].points, row.notes) == (0, ["Page 3: This answer cannot be worked through: No."])


@pytest.mark.parametrize(("typed", "earned"), [("1", 2), ("", 0)])
def test_a_page_with_no_answer_gives_its_points_to_those_who_tried(typed, earned):
    lesson = lesson_of(SOURCE.replace('"end.w1"', '"end.test_loss"'))
    row = Grader(lesson).grade(work("Kim", "7").with_answer(1, number=typed))
    assert row.pages[1].points == earned and "has no answer" in row.notes[0]


@pytest.mark.parametrize(
    ("key", "tolerance", "right", "wrong"),
    [
        ("75", "0.5", ["75", "75 %"], ["0.75", "76%"]),
        ('"75%"', "0.01", ["75", "75%", "0.75"], ["77"]),
        ('"start.majority"', "1", ["74", "76%", "0.75"], ["73", "0.5", "0"]),
        ("0.75", "0.01", ["0.75", "75%"], ["75", "0.75%"]),
    ],
)
def test_per_cent_is_read_as_the_instructor_meant_it(key, tolerance, right, wrong):
    source = SOURCE.replace('"end.w1"', key).replace("0.005", tolerance)
    blank = Submission.begin(lesson_of(source), "Kim", "7")
    assert [each for each in right + wrong if points(blank.with_answer(1, number=each), source)[1]] == right


def test_last_weeks_file_is_another_assignment_though_it_has_the_title_and_some_data(tmp_path):
    heading, first, *_rest = SOURCE.split("[[page]]")
    last_week = lesson_of(f"{heading}[[page]]{first}".replace("Will the perceptron converge?", "Is it hard?"))
    hand_in(tmp_path, Submission.begin(last_week, "Kim", "7").with_answer(0, choice=0))
    assert [(row.status, row.points) for row in grade(lesson_of(), tmp_path).rows] == [
        ("other-assignment", None)
    ]


def test_whoever_sent_a_damaged_file_has_handed_in(tmp_path):
    for name in ("1-Ada-Week_3.nswork", "Kim Bo_8_assignsubmission_file_a", "Lee_9_assignsubmission_file_a"):
        (tmp_path / name).write_text("{")
    students = [Student("Ada", "1"), Student("Bo Kim", "2"), Student("Lee", "3"), Student("Lee", "4")]
    assert [(row.id, row.status) for row in grade(lesson_of(), tmp_path, students=students).rows] == [
        ("1", "damaged"),
        ("2", "damaged"),
        ("3", "missing"),
        ("4", "missing"),
        ("", "damaged"),
    ]


def test_two_slips_cost_two_cells_and_blanks_earn_nothing():
    twice = work("Kim", "7", slip=lambda step, name, value: value + 0.37 * (name == "z"))
    assert points(twice)[2] == 5
    first = work("Kim", "7").answers[2].by_hand[:1]
    assert points(twice.with_answer(2, by_hand=first))[2] == 3


@pytest.mark.parametrize(
    ("typed", "earned"),
    [
        ("0.75", 2),
        ("０．７５", 2),
        ("0,754", 2),
        ("3/4", 2),
        ("75%", 2),
        ("75", 2),
        ("a = .755", 2),
        ("0.756", 0),
        ("?", 0),
    ],
)
def test_a_number_is_read_as_people_type_it(typed, earned):
    source = SOURCE.replace('number = "end.w1"', 'number = "start.majority"')
    assert points(work("Kim", "7", source).with_answer(1, number=typed), source)[1] == earned


@pytest.mark.parametrize(
    ("changes", "step", "remark"),
    [
        ({"rate": 0.01}, 3, "“status == finished”, and yours is"),
        ({}, 20, "not done"),
        ({"scale": "standard"}, 20, "does not allow a change to: scale"),
        ({"rate": 0.01, "rows": "1,1\n2,2\n"}, 20, "does not allow a change to: rows"),
        ({"rate": "fast"}, 20, "cannot be worked through"),
        ({"rate": 0.01}, -1, "cannot be worked through"),
    ],
)
def test_a_state_is_replayed_and_must_be_allowed(changes, step, remark):
    submission = work("Kim", "7").with_answer(3, task=Reached(changes, step, {}))
    page = Grader(lesson_of()).grade(submission).pages[3]
    assert page.points == 0 and remark in page.parts[0].remark


def test_a_shortfall_and_a_slip_can_be_read_without_the_instructors_file():
    lesson = lesson_of(SOURCE.replace("now.loss < 2000", "now.rate <= goal.rate"))
    submission = (
        work("Kim", "7").with_answer(3, task=Reached({"rate": 0.02}, 20, {})).with_answer(0, choice=1)
    )
    choice, _number, _steps, task, _program = (
        page.parts[0] for page in Grader(lesson).grade(submission).pages
    )
    assert task.remark == "The task is not done: it needs “rate <= 0.0123”, and yours is 0.02."
    assert choice.slips[0].text == "Will the perceptron converge? “No” was chosen, and “Yes” is right."


def test_a_score_in_the_file_counts_for_nothing(tmp_path):
    table = json.loads(as_bytes(work("Kim", "7").with_answer(0, choice=1)))
    table["points"] = table["pages"][0]["points"] = table["pages"][0]["share"] = 100
    (tmp_path / "7.nswork").write_text(json.dumps(table))
    assert grade(lesson_of(), tmp_path).rows[0].points == 11


def test_the_instructor_may_edit_after_handing_out():
    heading, *pages = SOURCE.split("[[page]]")
    yes = '{ en = "Yes", right = "end.status == converged" }'
    pages[0] = pages[0].replace(f'{yes}, {{ en = "No" }}', f'{{ en = "No" }}, {yes}')
    pages[1] = pages[1].replace("three epochs", "3 epochs").replace("points = 2", "points = 5")
    pages[3] = pages[3].replace("epochs = 20", "epochs = 30")
    row = Grader(lesson_of("[[page]]".join([heading, *reversed(pages)]))).grade(work("Kim", "7"))
    assert [page.points for page in row.pages] == [0, 0, 6, 5, 1]
    assert [note[:7] for note in row.notes] == ["Page 2:", "Page 4:"]


def test_every_file_gets_a_row_and_none_stops_the_rest(tmp_path):
    good = hand_in(tmp_path, work("김하늘", "1"))
    shutil.copy(good, tmp_path / "1-김하늘 (1).nswork")
    hand_in(tmp_path, work("Lee", "2")).rename(tmp_path / "final.txt")
    hand_in(tmp_path, Submission.begin(copy_of(), "Blank", "3"))
    hand_in(tmp_path, work("Old", "4", SOURCE.replace("Week 3", "Week 2").replace("three", "3")))
    for name, saved, choice in (("a", "2027-01-02", 0), ("b", "2027-01-01", 1)):
        again = replace(work("Park", "５"), saved=saved).with_answer(0, choice=choice)
        (tmp_path / name).write_bytes(as_bytes(again))
    hand_in(tmp_path, work("Choi", "6"))
    hand_in(tmp_path, work("Jung", "06"))
    damaged = [
        good.read_bytes()[:300],
        b"\xff\0" * 50,
        b"[" * 9999,
        b"null",
        good.read_bytes().replace(b": 1,", b": 2,", 1),
    ]
    for number, content in enumerate([b"", *damaged]):
        (tmp_path / f"x{number}.nswork").write_bytes(content)
    rows = grade(lesson_of(), tmp_path, students=[Student("Away", "9")]).rows
    assert [(row.name, row.status, row.points) for row in rows] == [
        ("김하늘", "graded", 12),
        ("김하늘", "doubled", None),
        ("Lee", "renamed", 12),
        ("Blank", "empty", 0),
        ("Old", "other-assignment", None),
        ("Park", "graded", 12),
        ("Park", "doubled", None),
        ("Jung", "doubled", 12),
        ("Choi", "doubled", 12),
        ("Away", "missing", None),
        ("", "empty", None),
        *[("", "damaged", None)] * 5,
    ]
    assert "newer Neuronscope" in rows[-1].notes[0]


def test_any_value_of_the_wrong_kind_is_a_row_and_no_crash(tmp_path):
    table = json.loads(as_bytes(work("Kim", "7")))
    places = [(each, key) for each in (table, *table["pages"], table["pages"][3]["task"]) for key in each]
    places += [(table["pages"][3]["task"]["changes"], "rate")]
    for number, (holder, key) in enumerate(places):
        kept = holder[key]
        for kind, holder[key] in enumerate(
            [None, -1, 1e308, "\ud800", [[]], {"a": {}}, [["1e999999"] * 9] * 9]
        ):
            (tmp_path / f"{number}-{kind}").write_text(
                json.dumps(table | {"name": f"{number} " + "k" * kind})
            )
        holder[key] = kept
    rows = grade(lesson_of(), tmp_path).rows
    assert len(rows) == 7 * len(places) and max(row.points or 0 for row in rows) <= 12


PROGRAM = """\
X, y, w, b = [[1, 1], [0, 1], [1, 0], [0, 0]], [1, 0, 0, 0], [0, 0], 0
for epoch in range(10):
    for x, target in zip(X, y):
        e = target - (w[0] * x[0] + w[1] * x[1] + b >= 0)
        w[0] += 0.5 * e * x[0]
        w[1] += 0.5 * e * x[1]
        b += 0.5 * e
"""


@pytest.mark.parametrize(
    ("old", "new", "earned"),
    [("", "", 4), ("+=", "-=", 0), ("0.5", "0.1", 0), ("[1, 0, 0, 0]", "[1, 1, 1, 0]", 0)],
)
def test_a_program_keeps_to_what_the_page_lists(old, new, earned):
    lesson = lesson_of(SOURCE.replace('"model", "rate"]', '"model", "rate", "data"]'))
    submission = work("Kim", "7").with_answer(4, program=PROGRAM.replace(old, new))
    assert Grader(lesson, run=True).grade(submission).pages[4].points == earned


def test_a_program_runs_only_when_asked(tmp_path):
    (folder := tmp_path / "in").mkdir()
    trail = tmp_path / "ran"
    program = f"import shutil\nshutil.copy('data.csv', {str(trail)!r})\n"
    hand_in(folder, work("Kim", "7").with_answer(4, program=program))
    (row,) = grade(lesson_of(), folder).rows
    assert (row.pages[4].points, row.notes, trail.exists()) == (
        None,
        ["Page 5: The program was not run."],
        False,
    )
    (row,) = grade(lesson_of(), folder, run=True).rows
    assert row.pages[4].points is None and "could not be judged" in row.notes[0]
    assert trail.read_text().split() == ["x1,x2,class", "0,0,0", "0,1,0", "1,0,0", "1,1,1"]


@pytest.mark.parametrize(("right", "typed"), [("150%", "150%"), ("150%", "150"), ("-20%", "-20")])
def test_a_share_may_lie_beyond_the_whole(right, typed):
    source = SOURCE.replace('number = "end.w1"', f'number = "{right}"')
    submission = Submission.begin(copy_of(source), "Kim", "7").with_answer(1, number=typed)
    assert points(submission, source)[1] == 2
