import sys

import pytest
from PySide6.QtGui import QKeySequence

from neuronscope.gui.widgets import keys

MAC_SIGNS = {"Ctrl+": "⌘", "Shift+": "⇧", "Right": "→"}


class AsOnMac(QKeySequence):
    def toString(self, form=QKeySequence.SequenceFormat.PortableText):
        text = super().toString()
        for name, sign in MAC_SIGNS.items() if form == QKeySequence.SequenceFormat.NativeText else ():
            text = text.replace(name, sign)
        return text


@pytest.mark.parametrize(
    ("written", "usual", "on_mac"),
    [("Shift+Right", "Shift+→", "⇧→"), ("Ctrl+K", "Ctrl+K", "⌘K"), ("Ctrl++", "Ctrl++", "⌘+"), ("", "", "")],
)
def test_a_title_keeps_the_keys_that_are_held(qapp, monkeypatch, written, usual, on_mac):
    assert keys.key_title(QKeySequence(written)) == (on_mac if sys.platform == "darwin" else usual)
    monkeypatch.setattr(keys, "QKeySequence", AsOnMac)
    assert keys.key_title(AsOnMac(written)) == on_mac
