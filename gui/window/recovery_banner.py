"""Offers back the work that a crash left behind. It is no dialog, so it can be ignored until later."""

import time
from contextlib import suppress

from PySide6.QtWidgets import QFrame

from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme


class RecoveryBanner(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._recovery = context.work.recovery
        self._restore = context.actions["restore"]
        self._recovery.offers_changed.connect(self._refresh)
        self._refresh()

    def _put_off(self) -> None:
        self._recovery.is_put_off = True  # a change of theme builds the banner anew
        self.hide()

    def _refresh(self) -> None:
        offers = [] if self._recovery.is_put_off else self._recovery.offers
        if offers and self.layout() is None:
            self.text = controls.label(role="strong")
            self.restore = controls.push_button(_("Restore"), self._restore.trigger)
            self.discard = controls.push_button(
                _("Discard"), lambda: self._recovery.discard(self._recovery.offers[0])
            )
            later = controls.push_button(_("Later"), self._put_off)
            self.setLayout(
                controls.row(
                    self.text, controls.STRETCH, self.restore, self.discard, later, margins=(12, 4, 6, 4)
                )
            )
        if offers:
            with suppress(OSError):
                when = time.strftime("%Y-%m-%d %H:%M", time.localtime(offers[0].path.stat().st_mtime))
                text = (
                    _("Neuronscope closed with unsaved work on “{name}”, last changed at {time}.")
                    if offers[0].name
                    else _("Neuronscope closed with unsaved work, last changed at {time}.")
                )
                place = f"  (1/{len(offers)})" if len(offers) > 1 else ""
                name = controls.elided(offers[0].name, self.text, theme.px(180))
                self.text.setText(text.format(name=name, time=when) + place)
        if self.parent() or not offers:
            self.setVisible(bool(offers))
