import pytest

from neuronscope.engine.teaching.checking.judging import check
from neuronscope.engine.teaching.checking.reading import read_pasted
from neuronscope.engine.teaching.checking.verdict import UndecidedError
from tests.helpers import builtin


def updates_on_and(model, epochs):
    w1, w2, b, lines = 0, 0, 0, []
    for x1, x2 in [(0, 0), (0, 1), (1, 0), (1, 1)] * epochs:
        z = w1 * x1 + w2 * x2 + b
        if move := 0.25 * (x1 * x2 - (z >= 0 if model == "perceptron" else z)):
            w1, w2, b = w1 + move * x1, w2 + move * x2, b + move
            lines.append(f"w=[{w1} {w2}] b={b}")
    return lines


@pytest.mark.parametrize("model", ["perceptron", "adaline"])
def test_a_log_of_only_the_updates_is_whole_once_it_has_them_all(model):
    lines, experiment = updates_on_and(model, 12), builtin("and", model=model, rate=0.25, epochs=12)
    assert check(read_pasted("\n".join(lines)), experiment, whole_run=True).matches
    assert check(read_pasted("\n".join(lines[:-1])), experiment, whole_run=True).short_of == 48


def test_a_perceptron_is_followed_far_past_its_convergence():
    log = "step 4: w=[1 1] b=0\nstep 8: w=[2 1] b=-1\nstep 9000000: w=[2 1] b={}"
    assert check(read_pasted(log.format(-3)), builtin("and", rate=1)).steps == 9_000_000
    assert check(read_pasted(log.format(-7)), builtin("and", rate=1)).difference.line == 3


def test_a_number_that_is_far_past_the_run_is_followed_only_on_request():
    log = read_pasted("step 4: w=[1 1] b=0\nstep 8: w=[2 1] b=-1\nstep 20240012: w=[2 1] b=-3")
    with pytest.raises(UndecidedError, match=r"step 20,240,012.*--epochs"):
        check(log, builtin("and", rate=1))
    assert check(log, builtin("and", rate=1, epochs=5_060_003), whole_run=True).matches
