import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from neuronscope.engine.export.latex import as_latex
from neuronscope.engine.export.step_table import step_table
from neuronscope.engine.i18n import set_language
from tests.helpers import builtin, overlapping

pytestmark = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and Poppler"
)


def awkward():
    experiment = overlapping(20, 30, model="adaline", rate=1e-9, init="random")
    names = tuple(rf"50% a_b & \end{{x}} $#~^ 키{j}" for j in range(30))
    return experiment.with_data(replace(experiment.data, features=names, X=experiment.data.X * 1e-11))


CASES = {
    "plain": lambda: builtin("overlap", model="logistic"),
    "awkward": awkward,
    "pocket": lambda: builtin("overlap", pocket=True, batch=3),
    "diverging": lambda: builtin("overlap", model="adaline", rate=0.9),
    "network": lambda: builtin("moons", model="network"),
    "softmax": lambda: builtin("iris", model="softmax"),
    "tree": lambda: builtin("overlap", model="tree"),
    "forest": lambda: builtin("overlap", model="forest"),
}


@pytest.mark.parametrize(("size", "language"), [(10, "en"), (11, "en"), (12, "ko")])
def test_every_step_is_on_a_page_and_within_its_margins(tmp_path, size, language):
    set_language(language)
    tables = [step_table(make(), 1, 100) for make in CASES.values()]
    assert len(tables[0]) == 101
    body = "\n".join(as_latex(table) + r"\newpage" for table in tables)
    start = rf"\documentclass[{size}pt]{{article}}\pagestyle{{empty}}\begin{{document}}"
    (tmp_path / "steps.tex").write_text(f"{start}\n{body}\n\\end{{document}}", encoding="utf-8")

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, timeout=60).stdout

    assert b"Overfull" not in run("pdflatex", "-interaction=nonstopmode", "steps.tex")
    text = run("pdftotext", "-layout", "steps.pdf", "-").decode()
    shown = [re.sub(r"\s", "", line) for line in text.splitlines()]
    for step, *cells in (row for table in tables for row in table[1:] if "×" not in row[1]):
        assert any(line.startswith(step + cells[0]) for line in shown)
    for step, *_cells, bias in tables[0][1:]:
        assert any(line.startswith(step) and line.endswith(bias) for line in shown)
