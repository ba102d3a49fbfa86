import doctest
from importlib import import_module

import pytest

from tests.conftest import ROOT

WITH_EXAMPLES = [
    ".".join(["neuronscope", *path.relative_to(ROOT).with_suffix("").parts]).replace(".api", "")
    for folder in ("api", "engine")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>>" in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_in_its_docstrings_hold(name):
    result = doctest.testmod(import_module(name.removesuffix(".__init__")))
    assert result.attempted and not result.failed
