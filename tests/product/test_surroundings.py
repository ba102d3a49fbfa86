"""The command on an unkind computer: another code page, a damaged cache, names that are too long."""

import os

import pytest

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
    assert (done.returncode, "name too long" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_long_legal_name_works(neuronscope, tmp_path):
    table, weights, sheets = ("n" * (250 - len(ending)) + ending for ending in (".csv", ".json", ".pdf"))
    (tmp_path / table).write_text(MARKS, encoding="utf-8")
    assert neuronscope("train", table, "--export", weights).returncode == 0
    assert neuronscope("worksheet", table, "--output", sheets).returncode == 0
    assert len(list(tmp_path.iterdir())) == 4
