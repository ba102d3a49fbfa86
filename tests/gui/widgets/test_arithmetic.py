from neuronscope.engine.notation import Row, Section
from neuronscope.gui.widgets.arithmetic import Arithmetic


def test_a_title_stands_clear_of_a_wide_symbol(user, qtbot):
    text = Arithmetic("")
    qtbot.addWidget(text)
    text.resize(450, 120)
    text.show()
    text.show_sections([Section("", "Update", [Row("[w_1,1][^(2)] ←", "0.4 − 0.5·0.08", "= 0.36")])])
    line = text.document().begin().layout().lineAt(0)
    title_ends, symbol_begins = (line.cursorToX(place)[0] for place in (len("Update"), len("Update\t")))
    assert symbol_begins - title_ends >= 3
