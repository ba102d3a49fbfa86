import json

import pytest

from tests.conftest import FILES


def test_our_own_trace_matches(neuronscope):
    options = "study-hours", "--order", "shuffled", "--seed", 3
    neuronscope("train", *options, "--epochs", 3, "--trace", "trace.csv")
    done = neuronscope("check", "trace.csv", *options, "--json")
    verdict = json.loads(done.stdout)
    assert (done.returncode, verdict["rows_agreeing"]) == (0, 21)
    assert (verdict["matches"], verdict["first_difference"], verdict["cause"]) == (True, None, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
def test_a_difference_in_printed_lines(neuronscope, tmp_path, encoding):
    lines = ["학습 시작", *(f"가중치: [0. {w2}] 절편: {b}" for w2, b in ((0.0, 0.0), (0.0, 0.1), (0.1, 0.2)))]
    (tmp_path / "out.txt").write_text("\n".join(lines), encoding)
    done = neuronscope("check", "out.txt", "and")
    assert done.returncode == 1
    assert "step 1, in epoch 1: line 3" in done.stdout
    assert "wrong sign" in done.stdout


@pytest.mark.parametrize("arguments", [("absent.csv", "and"), ("log.csv", "and", "--model", "softmax")])
def test_bad_input(neuronscope, tmp_path, arguments):
    (tmp_path / "log.csv").write_text("w1,w2,b\n0,0,1\n")
    done = neuronscope("check", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines()[-1].startswith("neuronscope: ")


@pytest.mark.parametrize(
    ("name", "status", "step", "cause", "short_of"),
    [
        ("loss-only", 0, None, None, None),
        ("colour-code", 1, 21, None, None),
        ("too-short", 1, None, None, 40),
    ],
)
def test_the_verdict_as_json(neuronscope, name, status, step, cause, short_of):
    log = FILES / "logs" / f"{name}.txt"
    done = neuronscope("check", log, "and", "--model", "logistic", "--rate", 0.5, "--epochs", 10, "--json")
    verdict = json.loads(done.stdout)
    assert (done.returncode, verdict["matches"]) == (status, status == 0)
    assert (verdict["first_difference"], verdict["cause"], verdict["short_of"]) == (step, cause, short_of)


def test_a_log_that_cannot_tell_is_not_called_wrong(neuronscope, tmp_path):
    (tmp_path / "out.txt").write_text("Final weights: [1.4321 1.2987] bias: -1.9012\n")
    options = "check", "out.txt", "and", "--model", "logistic", "--rate", 0.5, "--epochs", 10
    done = neuronscope(*options)
    assert (done.returncode, done.stdout) == (2, "")
    assert "cannot tell" in done.stderr
    assert "--init" in done.stderr
    decided = neuronscope(*options, "--init", "zeros", "--json")
    assert decided.returncode == 1
    done = neuronscope(*options, "--json")
    verdict = json.loads(done.stdout)
    assert (done.returncode, verdict["matches"], verdict["first_difference"]) == (2, None, None)
    assert "--init" in verdict["explanation"]
    assert verdict.keys() == json.loads(decided.stdout).keys()


def test_a_file_gets_no_suggested_settings(neuronscope, tmp_path):
    """Unscaled and sorted by class, so `train` would suggest others."""
    points = [(2000 + 7 * i % 23, (i >= 20) + i % 5 / 10, int(i >= 20)) for i in range(40)]
    (tmp_path / "data.csv").write_text("year,size,label\n" + "".join(f"{a},{b},{y}\n" for a, b, y in points))
    w1 = w2 = b = 0.0
    lines = ["w1,w2,b"]
    for x1, x2, y in points * 2:
        e = y - (w1 * x1 + w2 * x2 + b >= 0)
        w1, w2, b = w1 + 0.1 * e * x1, w2 + 0.1 * e * x2, b + 0.1 * e
        lines.append(f"{w1:.4f},{w2:.4f},{b:.4f}")
    (tmp_path / "log.csv").write_text("\n".join(lines))
    assert "--scale standard" in neuronscope("train", "data.csv").stderr
    done = neuronscope("check", "log.csv", "data.csv")
    assert (done.returncode, done.stdout) == (0, "Your trace is right: 80 rows, up to step 80.\n")


@pytest.mark.parametrize(
    ("log", "said"),
    [
        ("Epoch 1/10\n4/4 [=====] - 0s 1ms/step - loss: 0.62455 - accuracy: 0.5000\n", "4 steps of the 40"),
        ("Final weights: [0.1801178 0.153643] bias: -0.2887939\n", "only one epoch"),
    ],
)
def test_one_epoch_of_ten(neuronscope, tmp_path, log, said):
    (tmp_path / "log.txt").write_text(log)
    done = neuronscope("check", "log.txt", "and", "--model", "logistic", "--rate", 0.5, "--epochs", 10)
    assert done.returncode == 1 and said in done.stdout
