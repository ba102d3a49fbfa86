"""A row of controls that shows fewer when it is narrow, rather than squeezing them."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtWidgets import QAbstractButton, QLayout, QMenu, QSizePolicy, QToolButton, QWidget

from neuronscope.engine.i18n import _
from neuronscope.gui.widgets import controls, icons, theme


class Toolbar(QWidget):
    """The `spare` items give way in their order. Buttons among them move into a menu at the end."""

    resized = Signal()

    def __init__(
        self, *items: controls.Item, spare: Sequence[QWidget] = (), gap: int = 2, has_menu: bool = True
    ) -> None:
        super().__init__()
        # Each gets a holder to be hidden by, so that its owner can still show and hide it.
        self._holders = {widget: controls.holder(controls.row(widget)) for widget in spare}
        for holder in self._holders.values():
            holder.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self._has_menu = has_menu
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.rest = controls.tool_button("", icon=icons.icon("rest", theme.colours.muted), hint=_("More"))
        self.rest.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.rest.setMenu(self._menu)
        placed = [self._holders.get(item, item) if isinstance(item, QWidget) else item for item in items]
        self._row = controls.row(*placed, self.rest, gap=gap)
        self._row.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._row)
        self.rest.hide()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resized.emit()
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fit()
        return super().event(event)

    def _width_of(self, widget: QWidget) -> int:
        width = min(max(widget.sizeHint().width(), widget.minimumWidth()), widget.maximumWidth())
        return width + self._row.spacing()

    def _fit(self) -> None:
        wanted = [widget for widget in self._holders if not widget.isHidden()]
        optional = (*(self._holders[widget] for widget in wanted), self.rest)
        fixed = self._row.sizeHint().width() - sum(self._width_of(w) for w in optional if not w.isHidden())
        kept, room = list(wanted), self.width() - fixed
        if self._has_menu and sum(map(self._width_of, kept)) > room:
            room -= self._width_of(self.rest)
        while kept and sum(map(self._width_of, kept)) > room:
            # Without a menu, the chosen tab is all that says what is shown.
            kept.remove(next((w for w in kept if self._has_menu or not w.property("checked")), kept[0]))
        for widget, holder in self._holders.items():
            holder.setVisible(widget in kept or widget not in wanted)
        self.rest.setVisible(
            self._has_menu and any(isinstance(w, QAbstractButton) and w not in kept for w in wanted)
        )

    def _fill_menu(self) -> None:
        self._menu.clear()
        for button, holder in reversed(self._holders.items()):
            if holder.isHidden() and isinstance(button, QAbstractButton):
                action = self._menu.addAction(button.text() or button.accessibleName(), button.click)
                action.setCheckable(button.isCheckable())
                action.setChecked(button.isChecked())
                action.setEnabled(button.isEnabled())
