import numpy as np
import pytest

from neuronscope.engine.runs.saving import Saved, save
from tests.helpers import builtin
from tests.pages import unpacked, values


def film(path):
    return unpacked(path.read_text("utf-8"))


def test_train_says_which_columns_the_page_shows(neuronscope, tmp_path):
    (tmp_path / "marks.csv").write_text(
        "name,hours,sleep,result\nKim,1,5,no\nLee,2,8,no\nPark,7,6,yes\nCho,9,7,yes\n"
    )
    done = neuronscope("train", "marks.csv", "--features", "hours", "--steps", 3, "--page", "run.html")
    assert "whoever gets it: hours, result. Other columns are left out." in done.stderr
    shown = film(tmp_path / "run.html")
    assert len(shown["frames"]) == 4
    assert [word in str(shown) for word in ("hours", "sleep", "Park")] == [True, False, False]


def test_a_saved_experiment_brings_its_pins(neuronscope, tmp_path):
    live = builtin("and", model="adaline", epochs=2)
    save(Saved(live, 6, (live.with_model("logistic"),)), tmp_path / "lab.nscope")
    neuronscope("train", "lab.nscope", "--page", "run.html")
    assert film(tmp_path / "run.html")["comparison"][1][0] == ["Model", "Adaline", "Logistic"]


def test_check_opens_at_the_difference_with_both_lines(neuronscope, tmp_path):
    (tmp_path / "log.csv").write_text("w1,w2,b\n0,0,-0.1\n0,0,-0.1\n0,0,-0.1\n0.1,0.3,0.2\n")
    done = neuronscope("check", "log.csv", "and", "--page", "run.html")
    shown = film(tmp_path / "run.html")
    assert (done.returncode, shown["opensAt"]) == (1, 4)
    assert shown["verdict"]["headline"] == done.stdout.splitlines()[0]
    picture = shown["planes"][0]["frames"][4]
    theirs, right = (values(picture["strokes"][k]["curve"], picture["axes"]) for k in (0, -1))
    assert np.append(theirs @ [0.1, 0.3] + 0.2, right @ [0.1, 0.1]) == pytest.approx([0] * 4, abs=0.001)


@pytest.mark.parametrize(
    ("name", "complaint"), [("run.pdf", "ends in .html"), ("link.html", "the data itself")]
)
def test_a_bad_name_is_refused_first(neuronscope, tmp_path, name, complaint):
    (tmp_path / "log.csv").write_text("w1,w2,b\n0,0,1\n")
    (tmp_path / "link.html").hardlink_to(tmp_path / "log.csv")
    done = neuronscope("check", "log.csv", "and", "--page", name)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


PROGRAM = """\
X, y = [[1, 2], [2, 3], [3, 1], [4, 4]], [0, 1, 0, 1]
w1, w2, b = 0.3, -0.2, 0.1
for epoch in range(5):
    for (x1, x2), target in zip(X, y):
        error = target - (w1 * x1 + w2 * x2 + b)
        w1 += 0.02 * error * x1
        w2 += 0.02 * error * x2
        b -= 0.02 * error
print("private"[::-1], w1, w2, b)
"""


def test_a_debugged_program_has_both_lines_and_its_marked_source(neuronscope, tmp_path):
    (tmp_path / "hw.py").write_text(PROGRAM)
    done = neuronscope("debug", "hw.py", "--page", "run.html")
    shown = film(tmp_path / "run.html")
    assert done.returncode == 1 and "program's source" in done.stderr
    assert [line[:2] for line in shown["verdict"]["source"] if line[2] == "wrong"] == [
        ["8", "        b -= 0.02 * error"]
    ]
    assert "etavirp" not in str(shown)
    picture, data = shown["planes"][0]["frames"][-1], np.array([[1, 2, 1], [2, 3, 1], [3, 1, 1], [4, 4, 1]])
    for stroke, sign in ((0, 1), (-1, -1)):
        w = np.array([0.3, -0.2, 0.1])
        for step in range(20):
            w += 0.02 * (step % 2 - w @ data[step % 4]) * data[step % 4] * [1, 1, sign]
        ends = values(picture["strokes"][stroke]["curve"], picture["axes"])
        assert ends @ w[:2] + w[2] == pytest.approx([0.5, 0.5], abs=0.002)


def test_a_program_that_crashes_gets_its_verdict_alone(neuronscope, tmp_path):
    (tmp_path / "hw.py").write_text("w = [0, 0]\nprint(w[3])\n")
    neuronscope("debug", "hw.py", "--page", "run.html")
    shown = film(tmp_path / "run.html")
    assert "frames" not in shown and "IndexError" in shown["verdict"]["headline"]
    assert shown["verdict"]["source"][1] == ["2", "print(w[3])", "wrong"]
