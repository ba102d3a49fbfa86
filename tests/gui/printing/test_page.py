from dataclasses import replace

from PySide6.QtGui import QPainter, QTextLayout

from neuronscope.engine.teaching.worksheets import worksheets
from neuronscope.gui.printing.worksheets import write_worksheets
from tests.helpers import builtin


def test_every_letter_has_a_glyph_and_only_the_key_has_answers(qapp, tmp_path, monkeypatch):
    drawn, glyphs, draw = [], set(), QPainter.drawText

    def record(painter, box, flags, text):
        layout = QTextLayout(text, painter.font())
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        glyphs.update(index for run in layout.glyphRuns() for index in run.glyphIndexes())
        drawn.append(text)
        draw(painter, box, flags, text)

    monkeypatch.setattr(QPainter, "drawText", record)
    experiment = builtin("study-hours")
    data = replace(experiment.data, features=("공부 <b>시간",), classes=("불합격", "합격"))
    sheets = list(worksheets(replace(experiment, data=data), 1, 0, None))
    write_worksheets(sheets, tmp_path / "a.pdf", tmp_path / "b.pdf", "a4", lambda share: None)
    key_begins = drawn.index("Answer key · Version 1")
    assert "x₁: 공부 <b>시간" in drawn[:key_begins]
    assert drawn.index("−0.0029") > key_begins
    assert glyphs and 0 not in glyphs
