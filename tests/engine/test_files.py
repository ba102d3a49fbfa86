import errno
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from neuronscope.engine.errors import InputError
from neuronscope.engine.files import check_targets, replacing, write_bytes, write_together
from tests.conftest import ROOT


@pytest.fixture(params=["this system", "one without O_TMPFILE"])
def any_system(request, monkeypatch):
    if "without" in request.param:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
        monkeypatch.setattr(tempfile, "_O_TMPFILE_WORKS", False, raising=False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_every_way_to_name_the_input_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = tmp_path / "marks.csv"
    table.write_text("1,2")
    Path("sub").mkdir()
    Path("hard.csv").hardlink_to(table)
    if sys.platform == "win32":  # where only an administrator may make symbolic links
        aliases, new = ["MARKS.CSV"], "NEW.CSV"
    else:
        Path("soft.csv").symlink_to(table)
        Path("here").symlink_to(tmp_path)
        aliases, new = ["soft.csv", "here/marks.csv"], "here/new.csv"
    for name in ("marks.csv", "sub/../marks.csv", "hard.csv", *aliases):
        with pytest.raises(InputError, match="the data itself"):
            check_targets([Path(name)], [table])
    check_targets([Path("sub/marks.csv")], [table])
    with pytest.raises(InputError, match="two outputs"):
        check_targets([Path("new.csv"), Path(new)])


@pytest.mark.usefixtures("any_system")
def test_a_file_keeps_its_permissions_and_a_new_one_gets_the_usual(tmp_path):
    (tmp_path / "usual").touch()
    (tmp_path / "old").touch(0o600)
    mode = (tmp_path / "old").stat().st_mode
    for name in ("old", "n" * 250):
        write_bytes(tmp_path / name, b"new")
    assert contents(tmp_path) == {"usual": b"", "old": b"new", "n" * 250: b"new"}
    assert (tmp_path / "old").stat().st_mode == mode
    assert (tmp_path / ("n" * 250)).stat().st_mode == (tmp_path / "usual").stat().st_mode


@pytest.mark.usefixtures("any_system")
def test_a_failure_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    with pytest.raises(InputError, match="No space"), replacing(tmp_path / "a"):
        raise OSError(errno.ENOSPC, "")
    assert contents(tmp_path) == {"a": b"old"}


@pytest.mark.usefixtures("any_system")
@pytest.mark.parametrize("old", [{}, {"key": b"old key"}, {"sheets": b"old", "key": b"old key"}])
@pytest.mark.parametrize("operation", ["fsync", "replace"])
def test_files_are_written_together_whichever_operation_fails(tmp_path, monkeypatch, old, operation):
    real, new = getattr(os, operation), {"sheets": b"new", "key": b"new key"}
    for name, content in old.items():
        (tmp_path / name).write_bytes(content)
    for failing in range(9):
        calls = iter(range(99))

        def faulty(*arguments, calls=calls, failing=failing):
            if next(calls) == failing:
                raise OSError(errno.ENOSPC, "")
            return real(*arguments)

        monkeypatch.setattr(os, operation, faulty)
        try:
            write_together({tmp_path / name: content for name, content in new.items()})
        except InputError:
            assert contents(tmp_path) == old
        else:
            break
    assert failing >= 2
    assert contents(tmp_path) == new


def test_a_kill_leaves_only_the_old_file(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    program = (
        "import pathlib, sys; from neuronscope.engine.files import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as file:\n"
        "    file.write(bytes(10**6)); print(flush=True); input()"
    )
    command = [sys.executable, "-c", program, tmp_path / "a"]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline()
        writer.kill()
    assert contents(tmp_path) == {"a": b"old"}
