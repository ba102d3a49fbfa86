from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTextBrowser


def test_help_lists_keys_and_symbols(user):
    user.press(Qt.Key.Key_F1)
    dialog = user.shown(QDialog)
    text = " ".join(page.toPlainText() for page in dialog.findChildren(QTextBrowser))
    assert "Ctrl+E" in text
    assert "Ctrl++, Ctrl+=" in text
    assert "learning rate (eta)" in text
    dialog.close()
