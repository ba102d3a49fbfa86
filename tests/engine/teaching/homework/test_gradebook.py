import csv

from neuronscope.engine.teaching.homework.feedback import feedback_page
from neuronscope.engine.teaching.homework.gradebook import write_grades
from neuronscope.engine.teaching.homework.grading import Grader, grade
from neuronscope.engine.teaching.lessons.working import work_out
from tests.engine.teaching.homework.classroom import SOURCE, hand_in, lesson_of, work

CLASS = {"0012": "=HYPERLINK(1)", "2024001": "김하늘", "202400000000123": "../<script>Lee", "s-4": "3-4"}


def test_the_gradebook_the_feedback_and_the_slips(tmp_path):
    (folder := tmp_path / "in").mkdir()
    for student, name in CLASS.items():
        slips = (
            {"slip": lambda step, name, z: z + 0.37 * ((step, name) == (2, "z"))}
            if student == "s-4"
            else {"sign": -1}
        )
        hand_in(folder, work(name, student, **slips))
    write_grades(grade(lesson_of(), folder), path := tmp_path / "grades.csv")

    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [(row["id"], row["name"]) for row in rows] == [
        ("'0012", "'=HYPERLINK(1)"),
        ("s-4", "'3-4"),
        ("2024001", "김하늘"),
        ("'202400000000123", "../<script>Lee"),
    ]
    assert {(row["points"], row["out_of"], row["page_3"]) for row in rows} == {("11.5", "16", "5.5")}

    assert len(list((tmp_path / "grades-feedback").iterdir())) == len(CLASS)
    for row in rows:
        page = (tmp_path / "grades-feedback" / row["feedback"]).read_text("utf-8")
        assert [student for student in CLASS if f"({student})" in page] == [row["id"].lstrip("'")]
        assert "<script" not in page and ("김하늘" in page) == (row["name"] == "김하늘")
        assert ("wrong sign" in page) == (row["id"] != "s-4") and "11.5 / 16" in page

    source = (tmp_path / "grades-slips.toml").read_text("utf-8")
    pages = lesson_of(source).pages
    assert [str(page.title) for page in pages] == [
        "3 students · 3. By hand · Step 1",
        "1 student · 3. By hand · Step 2",
    ]
    starts = [work_out(page).moments["start"] for page in pages]
    assert [(each.step, each.experiment.data.features[0]) for each in starts] == [
        (1, "공부 시간"),
        (2, "공부 시간"),
    ]
    assert not any(name in source for name in CLASS.values())


def test_grading_again_leaves_no_old_feedback(tmp_path):
    for student in "12":
        path = hand_in(tmp_path, work("Kim", student))
        write_grades(grade(lesson_of(), path), tmp_path / "g.csv")
        (tmp_path / "g-feedback" / "mine.html").write_text("notes")
    assert sorted(path.name for path in (tmp_path / "g-feedback").iterdir()) == ["2-Kim.html", "mine.html"]


def test_feedback_reads_markdown_as_the_window_does():
    text = r"Do:\n1. **this**\n   - `w`, by [the notes](https://example.org/a_(1)) <b>"
    lesson = lesson_of(SOURCE.replace("Will the perceptron converge?", text))
    page = feedback_page(lesson, Grader(lesson).grade(work("Kim", "7")))
    assert "&emsp;1. <b>this</b></p>" in page
    assert (
        '&emsp;&emsp;• <i>w</i>, by <a href="https://example.org/a_%281%29">the notes</a> &lt;b&gt;' in page
    )
