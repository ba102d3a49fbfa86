"""The tick box that takes every class of a dataset, in place of two."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from neuronscope.engine.i18n import _
from neuronscope.engine.models.settings import MOST_CLASSES
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.widgets import controls


class AllClasses(QCheckBox):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(_("Use all classes"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(controls.tip(_("A model that takes only two classes gives way to softmax.")))

    def show_experiment(self, experiment: Experiment) -> None:
        count = len(experiment.data.classes)
        text = (
            _("Use all {count} classes") if count <= MOST_CLASSES else _("Use the {count} commonest classes")
        )
        self.setText(text.format(count=min(count, MOST_CLASSES)))
        self.setVisible(count > 2)
        self.setChecked(len(experiment.classes) == min(count, MOST_CLASSES))
