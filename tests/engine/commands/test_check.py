import json

import pytest


def test_our_own_trace_matches(neuronscope):
    options = "study-hours", "--order", "shuffled", "--seed", 3
    neuronscope("train", *options, "--epochs", 3, "--trace", "trace.csv")
    done = neuronscope("check", "trace.csv", *options, "--json")
    verdict = json.loads(done.stdout)
    assert (done.returncode, verdict["rows_agreeing"]) == (0, 21)
    assert (verdict["matches"], verdict["first_difference"], verdict["cause"]) == (True, None, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp949"])
def test_a_difference_in_printed_lines(neuronscope, tmp_path, encoding):
    lines = ["학습 시작", *(f"가중치: [0. 0.] 절편: {bias}" for bias in (0.0, 0.1, 0.2))]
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
