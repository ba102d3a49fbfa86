import pytest
from PySide6.QtGui import QTextLayout, QTextOption

from neuronscope.gui.widgets.wrapping import WORD_JOINER, in_whole_words


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("so e = 0.", ["so ", "e = 0."]),
        ("ask “x₁ ≤ −1.2” first", ["ask ", "“x₁ ≤ −1.2” ", "first"]),
        ("예측이 맞아 e = 0입니다.", ["예측이 ", "맞아 ", "e = 0입니다."]),
    ],
)
def test_a_line_ends_neither_in_a_word_nor_in_an_equation(qapp, text, pieces):
    joined = in_whole_words(text)
    layout, option, found = QTextLayout(joined), QTextOption(), []
    option.setWrapMode(QTextOption.WrapMode.WordWrap)
    layout.setTextOption(option)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(1)
        piece = joined[line.textStart() :][: line.textLength()]
        found.append(piece.replace(WORD_JOINER, "").replace("\xa0", " "))
    layout.endLayout()
    assert found == pieces
