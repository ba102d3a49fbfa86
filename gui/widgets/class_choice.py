"""The controls that choose a dataset's classes: a picker for each of two, and a tick box for them all."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from neuronscope.engine.data.dataset import REST, with_class
from neuronscope.engine.i18n import _
from neuronscope.engine.models.settings import MOST_CLASSES
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.widgets import controls


class ClassChoice(QObject):
    """Its owner lays the controls out."""

    paired = Signal(object)  # the negative class and the positive one

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self._classes: tuple[int, ...] = ()
        self.pickers = controls.Picker(_("Negative class")), controls.Picker(_("Positive class"))
        for place, picker in enumerate(self.pickers):
            picker.picked.connect(lambda label, place=place: self._choose(place, label))
        self.use_all = QCheckBox()
        self.use_all.setAccessibleName(_("Use all classes"))
        self.use_all.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.use_all.setToolTip(controls.tip(_("A model that takes only two classes gives way to softmax.")))

    def _choose(self, place: int, label: int) -> None:
        self.paired.emit(with_class(self._classes, place, label))

    def swap(self) -> None:
        self._choose(0, self.pickers[1].value)

    def show_experiment(self, experiment: Experiment) -> None:
        self._classes, names = experiment.classes, experiment.data.classes
        count = len(names)
        text = (
            _("Use all {count} classes") if count <= MOST_CLASSES else _("Use the {count} commonest classes")
        )
        self.use_all.setText(text.format(count=min(count, MOST_CLASSES)))
        self.use_all.setVisible(count > 2)
        self.use_all.setChecked(len(self._classes) == min(count, MOST_CLASSES))
        for picker, label in zip(self.pickers, self._classes, strict=False):
            picker.set_options([*enumerate(names), *([(REST, _("the rest"))] if count > 2 else [])])
            picker.show_value(label)
