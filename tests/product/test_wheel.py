"""The wheel, as a student's own folder sees it."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.conftest import ROOT


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    ignored = shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info")
    shutil.copytree(ROOT, source, ignore=ignored, dirs_exist_ok=True)
    building = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", building], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
    return site


def test_it_holds_one_package_with_all_of_its_files(installed):
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == ["neuronscope"]
    for folder, place in (("api", ""), ("engine", "engine"), ("gui", "gui"), ("resources", "resources")):
        for path in (ROOT / folder).rglob("*.*"):
            if "__pycache__" not in path.parts and path.suffix != ".po":
                assert (installed / "neuronscope" / place / path.relative_to(ROOT / folder)).exists()


def test_it_works_beside_files_of_the_same_names_and_loads_nothing_heavy(installed, tmp_path, monkeypatch):
    for name in ("main", "engine", "gui", "resources", "api"):
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('the student\\'s own {name}.py ran')")
    monkeypatch.setenv("PYTHONPATH", str(installed))

    def python(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, encoding="utf-8")

    path, *modules = python(
        "-c", "import sys, neuronscope; print(neuronscope.__file__, *sys.modules)"
    ).split()
    assert path.startswith(str(installed))
    assert not {"PySide6", "numba"} & set(modules)
    assert "4 of 4 correct" in python("-m", "neuronscope", "train", "and")
