import pytest
from PySide6.QtCore import QTextBoundaryFinder

from neuronscope.gui.widgets.wrapping import WORD_JOINER, in_whole_words


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("so e = 0.", ["so ", "e = 0."]),
        ("ask “x₁ ≤ −1.2” first", ["ask ", "“x₁ ≤ −1.2” ", "first"]),
        ("예측이 맞아 e = 0입니다.", ["예측이 ", "맞아 ", "e = 0입니다."]),
    ],
)
def test_a_line_ends_neither_in_a_word_nor_in_an_equation(text, pieces):
    joined = in_whole_words(text)
    finder, found, start = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, joined), [], 0
    while (end := finder.toNextBoundary()) > 0:
        found.append(joined[start:end].replace(WORD_JOINER, ""))
        start = end
    assert found == pieces
