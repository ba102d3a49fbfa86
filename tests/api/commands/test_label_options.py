import json

import pytest

FILES = {
    "line.csv": "x,y\n1,1\n2,2\n3,3\n",
    "marks.csv": "hours,score\n2,81\n4,93\n6,91\n8,97\n",
    "grades.csv": "hours,grade\n" + "".join(f"{row % 4 + row / 100},{row % 4 + 3}\n" for row in range(24)),
    "signs.csv": "x,y\n-2,-1\n-1,-1\n1,+1\n2,+1\n",
    "pairs.csv": 'x,u,v,"u,v"\n1,0.5,2.5,1.5\n2,0.7,3.5,2.5\n3,0.2,4.5,0.5\n',
}


@pytest.fixture
def train(neuronscope, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return lambda command: neuronscope("train", *command.split(), "--json")


@pytest.mark.parametrize(
    ("command", "model", "labels"),
    [
        ("line.csv", "linear", {"targets": ["y"]}),
        ("marks.csv --model adaline", "linear", {"targets": ["score"]}),
        ("signs.csv --task regression", "linear", {"targets": ["y"]}),
        ("grades.csv", "linear", {"targets": ["grade"]}),
        ("grades.csv --model logistic", "logistic", {"classes": ["3", "4"]}),
        ("grades.csv --model adaline --classes 4,6", "adaline", {"classes": ["4", "6"]}),
        ("grades.csv --model network", "network", {"classes": ["3", "4", "5", "6"]}),
        ("marks.csv --split-at 92", "perceptron", {"classes": ["score < 92", "score ≥ 92"]}),
        ("pairs.csv --label u,v", "linear", {"targets": ["u,v"]}),
        ("pairs.csv --label v,u", "network", {"targets": ["v", "u"]}),
    ],
)
def test_the_task_follows_the_label_and_the_options_and_is_stated(train, command, model, labels):
    done = train(command)
    content, task = json.loads(done.stdout), "regression" if "targets" in labels else "classification"
    assert content.items() >= (labels | {"model": model, "task": task}).items()
    assert f"Task: {task}" in done.stderr
    assert content["status"] != "diverged"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("marks.csv --model logistic", "--model linear"),
        ("marks.csv --model linear --split-at 90", "Regression has no classes"),
        ("marks.csv --task regression --model svm", "predicts a class"),
        ("marks.csv --split-at 50", "runs from 81 to 97"),
        ("pairs.csv --label v,u --model linear", "These models can: network"),
        ("line --classes 0,1", "holds numbers"),
        ("and --task regression", "holds classes"),
    ],
)
def test_what_cannot_go_together_is_refused(train, command, words):
    done = train(command)
    assert (done.returncode, words in done.stderr) == (2, True)


def test_signed_labels_suggest_their_convention_until_a_setting_is_given(train):
    suggested, plain = train("signs.csv"), train("signs.csv --rate 0.1")
    assert json.loads(suggested.stdout)["settings"]["convention"] == "plus-minus"
    assert json.loads(plain.stdout)["settings"]["convention"] == "zero-one"
    assert ["“-1” is trained as 0" in done.stderr for done in (suggested, plain)] == [False, True]


def test_a_test_file_is_split_at_the_same_value(train):
    content = json.loads(train("marks.csv --split-at 85.5 --model tree --test marks.csv").stdout)
    assert (content["test"]["rows"], content["test"]["accuracy"]) == (4, 1)
