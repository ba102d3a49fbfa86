"""The data and the model, each with more settings one fold away. It tightens before it scrolls."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QLayout, QScrollArea, QToolButton, QWidget

from neuronscope.engine.i18n import _
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.spare import Spare
from neuronscope.gui.window.data_panel import TILE, DataPanel
from neuronscope.gui.window.model_panel import ModelPanel
from neuronscope.gui.window.settings_panel import DATA_FIELDS, TRAINING_FIELDS, SettingsPanel

SMALL_TILE = 28, 21
# Each gives up something more than the one before.
ROOMY, NO_SUMMARY, TIGHT, NO_PICTURES = FITS = range(4)


class SetupColumn(QObject):
    """Only an open fold makes its `area` scroll."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self._folds = [
            controls.Fold(title, partial(SettingsPanel, context, fields), context.memory, key)
            for title, fields, key in (
                (_("Data settings"), DATA_FIELDS, "data-fold"),
                (_("Training settings"), TRAINING_FIELDS, "training-fold"),
            )
        ]
        parts = DataPanel(context), self._folds[0], 4, ModelPanel(context), self._folds[1]
        self._column = controls.column(*parts, controls.STRETCH, gap=4, margins=(0, 0, 4, 0))
        self._content = controls.holder(self._column)
        self.area: QScrollArea = controls.scrolling(self._content)
        self._fitted: object = None
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fit)
        for watched in (self.area, self._content):
            watched.installEventFilter(self)
        for fold in self._folds:  # once it has been laid out
            fold.button.clicked.connect(
                lambda _down, fold=fold: QTimer.singleShot(30, fold, partial(self._reveal, fold))
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._soon.start()
        return False

    def _excess(self) -> int:
        """Of the height that is needed with the folds shut, over the height that there is."""
        room = self.area.maximumViewportSize()
        needed = max(self._column.minimumSize().height(), self._column.heightForWidth(room.width()))
        unfolded = sum(fold.sizeHint().height() - fold.button.sizeHint().height() for fold in self._folds)
        return needed - unfolded - room.height()

    def _fit(self) -> None:
        if self.area.isVisible() and self._excess() != self._fitted:
            for fit in FITS:
                self._arrange(fit)
                if self._excess() <= 0:
                    break
            self._fitted = self._excess()

    def _arrange(self, fit: int) -> None:
        content, styles = self._content, Qt.ToolButtonStyle
        for spare in content.findChildren(Spare):
            spare.setVisible(fit == ROOMY)
        for box in content.findChildren(QBoxLayout):
            if box.direction() == QBoxLayout.Direction.TopToBottom:
                box.setProperty("usual-gap", usual := box.property("usual-gap") or box.spacing())
                box.setSpacing(min(usual, 1) if fit >= TIGHT else usual)
        for button in content.findChildren(QToolButton):
            if button.property("role") == "tile":
                button.setIconSize(QSize(*map(theme.px, SMALL_TILE if fit >= TIGHT else TILE)))
                button.setToolButtonStyle(
                    styles.ToolButtonTextOnly if fit == NO_PICTURES else styles.ToolButtonTextUnderIcon
                )
        for widget in content.findChildren(QWidget):  # Qt would measure again only after the next event
            widget.updateGeometry()
        for layout in content.findChildren(QLayout):
            layout.invalidate()

    def _reveal(self, fold: QWidget) -> None:
        """As much of it as fits, from its heading down."""
        bar, height = self.area.verticalScrollBar(), self.area.viewport().height()
        bar.setValue(min(fold.y(), max(bar.value(), fold.geometry().bottom() - height)))
