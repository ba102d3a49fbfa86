from neuronscope.engine.export.step_table import as_latex, as_markdown, step_table
from tests.helpers import builtin, overlapping


def test_steps_as_markdown_and_latex():
    table = step_table(builtin("and"), 4, 5)
    assert as_markdown(table).splitlines()[::2] == [
        "| Step | x₁ | x₂ | y | z | a | e | w₁ | w₂ | b |",
        "| 4 | 1 | 1 | 1 | −0.1 | 0 | 1 | 0.1 | 0.1 | 0 |",
    ]
    assert r"$5$ & $0$ & $0$ & $0$ & $0$ & $1$ & $-1$ & $0.1$ & $0.1$ & $-0.1$ \\" in as_latex(table)
    wide = step_table(overlapping(5, 30), 1, 1)[0]
    assert wide == ["Step", "x1", "x2", "…", "y", "z", "a", "e", "w1", "w2", "…", "b"]
