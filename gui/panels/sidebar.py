"""The left column: data, then model, each with its other settings one fold away."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from engine.i18n import _
from gui import widgets
from gui.panels.data_panel import DataPanel
from gui.panels.model_panel import ModelPanel
from gui.panels.settings_panel import DATA_FIELDS, TRAINING_FIELDS, SettingsPanel
from gui.view import Context


def sidebar(context: Context) -> QWidget:
    memory = context.memory
    content = widgets.holder(
        widgets.column(
            DataPanel(context),
            widgets.Fold(
                _("Data settings"), lambda: SettingsPanel(context, DATA_FIELDS), memory, "data-fold"
            ),
            4,
            ModelPanel(context),
            widgets.Fold(
                _("Training settings"),
                lambda: SettingsPanel(context, TRAINING_FIELDS),
                memory,
                "training-fold",
            ),
            widgets.STRETCH,
            gap=4,
            margins=(0, 0, 4, 0),
        )
    )
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area
