import pytest

from neuronscope.gui.window.lessons.parts import GrowingBox


@pytest.mark.parametrize("text", ["What is the loss after the last step, to two decimals?", "a" + " " * 200])
def test_a_growing_box_shows_all_its_lines_with_no_scroll_bar_at_any_width(user, text):
    """Two bars can call for each other without end."""
    box = GrowingBox("", text)
    box.setParent(user.window)
    box.show()
    for width in range(150, 300):
        box.setFixedWidth(width)
        user.qtbot.wait(1)
        assert not box.horizontalScrollBar().isVisible()
        assert not box.verticalScrollBar().isVisible()
        assert box.blockBoundingRect(box.document().firstBlock()).height() <= box.viewport().height()
