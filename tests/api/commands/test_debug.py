import json

from tests.conftest import FILES
from tests.engine.teaching.debugging.programs import DATA, PLAIN

PROGRAMS = FILES / "programs"


def test_json_holds_the_verdict_and_nothing_that_the_program_prints(neuronscope):
    done = neuronscope("debug", PROGRAMS / "line_fit_with_slip.py", "--json")
    expected = {"verdict": "wrong", "model": "linear", "rate": 0.01, "first_difference": 1, "line": 9}
    assert done.returncode == 1 and expected.items() <= json.loads(done.stdout).items()


def test_options_are_requirements(neuronscope):
    assert neuronscope("debug", PROGRAMS / "loose_variables.py", "--rate", 0.25).returncode == 0
    done = neuronscope("debug", PROGRAMS / "loose_variables.py", "--rate", 0.5)
    assert done.returncode == 1 and "the program has 0.25, but 0.5 was asked for" in done.stdout


def test_a_crash_shows_its_traceback_and_is_never_right(neuronscope, tmp_path):
    (tmp_path / "p.py").write_text(DATA + PLAIN + "    1 / (3 - epoch)\n")
    done = neuronscope("debug", "p.py")
    assert done.returncode == 2 and "Traceback" in done.stdout and "All 96 steps" in done.stdout


def test_a_right_program_that_cannot_learn_gets_the_notice(neuronscope, tmp_path):
    text = (PROGRAMS / "loose_variables.py").read_text().replace("(1, 1, 1)", "(1, 1, 0)")
    (tmp_path / "xor.py").write_text(text)
    done = neuronscope("debug", "xor.py")
    assert done.returncode == 0 and "No line separates these points" in done.stdout


def test_a_slip_in_a_module_beside_the_program(neuronscope, tmp_path):
    body = "".join(f"    {line}\n" for line in PLAIN.replace("b += rate", "b -= rate").strip().split("\n"))
    (tmp_path / "model.py").write_text(f"from __future__ import annotations\n{DATA}def fit():\n{body}")
    (tmp_path / "main.py").write_text("import model\nmodel.fit()\n")
    verdict = json.loads(neuronscope("debug", "main.py", "--json").stdout)
    assert (verdict["verdict"], verdict["file"], verdict["line"]) == ("wrong", "model.py", 18)
