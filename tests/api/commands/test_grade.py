"""`handout`, `grade`, and the other commands that take a whole class."""

import csv
import os
import zipfile

import pytest

from neuronscope.engine.teaching.homework.submission import as_bytes
from tests.engine.teaching.homework.classroom import SOURCE, copy_of, work


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_round_trip_needs_no_display(neuronscope, tmp_path):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    (tmp_path / "week.toml").write_text(SOURCE, "utf-8")
    (tmp_path / "class.csv").write_text("학번,성명\n7,김하늘\n8,이바다\n", "cp949")
    with zipfile.ZipFile(tmp_path / "moodle.zip", "w") as archive:
        archive.writestr("김하늘_51_assignsubmission_file/a.nswork", as_bytes(work("김하늘", "007", sign=-1)))

    assert neuronscope("handout", "week.toml", env=bare).returncode == 0
    assert (tmp_path / "week-students.toml").read_text("utf-8") == copy_of().source
    done = neuronscope("grade", "week.toml", "moodle.zip", "--class-list", "class.csv", env=bare)
    assert done.returncode == 0 and "wrong sign" in done.stdout and "--run" in done.stderr
    assert [
        (row["id"], row["points"], row["status"], row["sender"]) for row in table(tmp_path / "grades.csv")
    ] == [
        ("7", "11.5", "graded", "김하늘 (51)"),
        ("8", "", "missing", ""),
    ]
    assert neuronscope("worksheet", "--class-list", "class.csv", "-o", "week", env=bare).returncode == 0
    assert sorted(path.name for path in (tmp_path / "week").iterdir()) == ["7-김하늘.pdf", "8-이바다.pdf"]
    assert (tmp_path / "week-key.pdf").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["handout", "week.toml", "-o", "week.toml"], "another name"),
        (["grade", "copy.toml", "."], "students' copy"),
        (["grade", "week.toml", ".", "-o", "grades.xlsx"], "must end in .csv"),
    ],
)
def test_refusals(neuronscope, tmp_path, arguments, message):
    (tmp_path / "week.toml").write_text(SOURCE, "utf-8")
    (tmp_path / "copy.toml").write_text(copy_of().source, "utf-8")
    done = neuronscope(*arguments)
    assert done.returncode == 2 and message in done.stderr


def test_check_takes_a_folder_and_passes_over_its_own_outputs(neuronscope, tmp_path):
    right = "w1,w2,b\n0,0,-1\n0,0,-1\n0,0,-1\n1,1,0\n"
    logs = {
        "=a": right,
        "b": right,
        "c": right[:-6],
        "d": right.replace("1,1,0", "-1,-1,-2"),
        "e": "",
        "f": "\0\1",
    }
    for name, log in logs.items():
        (tmp_path / name).write_text(log)
    for _again in range(2):
        assert (
            neuronscope("check", ".", "and", "--rate", 1, "--epochs", 1, "--output", "g.csv").returncode == 0
        )
    rows = table(tmp_path / "g.csv")
    assert [(row["file"], row["verdict"], row["first_difference"]) for row in rows] == [
        ("'=a", "right", ""),
        ("b", "right", ""),
        ("c", "incomplete", ""),
        ("d", "wrong", "4"),
        ("e", "empty", ""),
        ("f", "damaged", ""),
    ]
    assert "doubled" in rows[1]["notes"]
    assert "=a" not in (tmp_path / "g-feedback" / rows[1]["feedback"]).read_text("utf-8")
