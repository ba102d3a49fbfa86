"""The command on an unkind computer: another code page, a damaged cache, names that are too long."""

import json
import os
import subprocess
import sys

import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.export.reading_weights import apply_weights, is_weights_file
from neuronscope.engine.files import write_bytes, write_together
from tests.conftest import ROOT
from tests.helpers import experiment_of

MARKS = "시간,result\n1,fail\n2,fail\n7,pass\n9,pass\n"


@pytest.mark.parametrize("code_page", ["cp949", "cp1252"])
def test_redirected_output_holds_no_escape(neuronscope, tmp_path, code_page):
    (tmp_path / "log.csv").write_text("w1,w2,b\n0,0,0.1\n0,0,0.2\n0,0,0.3\n")
    (tmp_path / "marks.csv").write_text(MARKS, encoding="utf-8")
    there = os.environ | {"PYTHONIOENCODING": code_page}
    assert "−0.1" in neuronscope("check", "log.csv", "and", "--init", "zeros", env=there).stdout
    assert "시간" in neuronscope("train", "marks.csv", env=there).stdout
    assert "“없음”" in neuronscope("train", "없음", env=there).stderr


def test_a_damaged_cache_is_rebuilt(neuronscope, tmp_path):
    there = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = "train", "overlap", "--model=logistic", "--epochs=30000", "--json"
    expected = neuronscope(*command, env=there).stdout
    (index,), (zeroed,), (cut,) = (
        tmp_path.rglob(name) for name in ("*.measure_*.nbi", "*.advance_*.nbc", "*.forward_*.nbc")
    )
    code = zeroed.read_bytes()
    damage = {index: b"", zeroed: code[:2000] + bytes(4096) + code[6096:], cut: cut.read_bytes()[:100]}
    for path, content in damage.items():
        path.write_bytes(content)
    done = neuronscope(*command, env=there)
    assert (done.returncode, done.stdout) == (0, expected)
    assert all(path.read_bytes() != content for path, content in damage.items())
    rebuilt = zeroed.stat().st_mtime_ns
    assert neuronscope(*command, env=there).stdout == expected
    assert zeroed.stat().st_mtime_ns == rebuilt


@pytest.mark.parametrize(
    "command",
    [
        "train {}.csv",
        "train and --export {}.json",
        "train and --trace {}/t.csv",
        "train and --code {}.py",
        "check {}.csv and",
        "worksheet {}.csv",
        "worksheet --output {}.pdf",
    ],
)
def test_a_name_that_is_too_long_is_told_so(neuronscope, tmp_path, command):
    done = neuronscope(*command.format("n" * 300).split())
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert (
        "n" * 20 if sys.platform == "win32" else "name too long"
    ) in done.stderr  # Windows has no such error


@pytest.mark.skipif(sys.platform == "win32", reason="there a whole path has at most 260 letters")
def test_a_long_legal_name_works(neuronscope, tmp_path):
    table, weights, sheets = ("n" * (250 - len(ending)) + ending for ending in (".csv", ".json", ".pdf"))
    (tmp_path / table).write_text(MARKS, encoding="utf-8")
    assert neuronscope("train", table, "--export", weights).returncode == 0
    assert neuronscope("worksheet", table, "--output", sheets).returncode == 0
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize("code_page", ["cp949", "cp1252"])
def test_exported_json_reads_rightly_in_any_code_page(neuronscope, tmp_path, code_page):
    (tmp_path / "marks.csv").write_text(MARKS, encoding="utf-8")
    neuronscope("train", "marks.csv", "--export", "w.json", "--code", "code.ipynb")
    weights, notebook = (
        json.loads((tmp_path / name).read_text(code_page)) for name in ("w.json", "code.ipynb")
    )
    assert weights["features"] == ["시간"]
    assert any("FEATURES = ['시간']\n" in cell["source"] for cell in notebook["cells"])


def test_exported_code_runs_where_the_locale_knows_only_ascii(neuronscope, tmp_path):
    (tmp_path / "marks.csv").write_text(MARKS.replace("pass", "합격"), encoding="utf-8")
    neuronscope("train", "marks.csv", "--scale", "unit", "--export", "predictor.py", "--code", "training.py")
    there = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    program = (
        "import training, predictor; print(ascii([*predictor.FEATURES, str(predictor.predict([[9]])[0])]))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=there, text=True)
    assert printed.splitlines()[-1] == ascii(["시간", "합격"])


@pytest.mark.parametrize("name", ["w.json", "w.txt"])
def test_weights_that_powershell_redirected_open(neuronscope, tmp_path, name):
    printed = neuronscope("train", "and", "--init", "1,2,3", "--steps", 0, "--json").stdout
    (tmp_path / name).write_text(printed, "utf-16", newline="\r\n")
    assert is_weights_file(tmp_path / name)
    applied, _said = apply_weights(tmp_path / name, experiment_of([[0, 0], [1, 1]], [0, 1]))
    assert applied.settings.init == (1, 2, 3)


def test_a_closed_pipe_ends_a_command_quietly(neuronscope):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, ROOT / "main.py", "train", "and"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, encoding="utf-8")
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, neuronscope("train", "and").stderr)


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere an open file can be replaced")
def test_a_file_that_another_program_holds_is_told_so(neuronscope, tmp_path):
    (held := tmp_path / "w.csv").write_bytes(b"old")
    with held.open("r+b"):
        done = neuronscope("train", "and", "--export", held.name)
        for write in (write_bytes, lambda path, content: write_together({path: content})):
            with pytest.raises(InputError, match="open in another program"):
                write(held, b"new")
    assert (done.returncode, done.stdout, "open in another program" in done.stderr) == (2, "", True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
