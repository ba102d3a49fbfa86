"""tests/X/test_name.py tests X/name.py or the package X/name/. Tests of the whole are in tests/product."""

from tests.conftest import ROOT

TESTS = ROOT / "tests"


def test_every_test_file_is_named_after_the_source_that_it_tests():
    subjects = {
        path: ROOT / path.parent.relative_to(TESTS) / path.stem.removeprefix("test_")
        for path in TESTS.rglob("test_*.py")
        if not path.is_relative_to(TESTS / "product")
    }
    strays = [
        path.relative_to(ROOT).as_posix()
        for path, subject in subjects.items()
        if not subject.with_suffix(".py").is_file() and not (subject / "__init__.py").is_file()
    ]
    assert subjects and not strays
