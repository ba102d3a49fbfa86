"""What was understood of the program. Each part is a control, and changing it asks for that instead."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.parsing import as_typed
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.engine.teaching.debugging.debugged import Debugged
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.window.settings_panel import setting

ROLES = {"inputs": N_("Inputs"), "targets": N_("Targets"), "weights": N_("Weights")}
OBSERVED = "epochs", "steps", "seed"  # no rule is chosen by these
MOST_TYPED = 6  # starting weights


class Understood(QWidget):
    def __init__(
        self,
        debugged: Debugged,
        correct: Callable[[Mapping[str, Any]], object],
        refuse: Callable[[str], object],
    ) -> None:
        super().__init__()
        self._corrections, self._correct, self._refuse = debugged.corrections, correct, refuse
        self.parts: dict[str, QWidget] = {}
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setSpacing(theme.px(4))
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        # A correction that fits nothing leaves the parts as they were first understood.
        training = debugged.verdict.training or debugged.verdicts[debugged.pick].training
        values = {**(training.settings if training else {}), **(training.roles if training else {})}
        values |= debugged.corrections
        models = [(name, _(kind.title)) for name, kind in MODELS.items() if "rate" in kind.settings]
        self._add_picker("model", _("Model"), models, values.get("model"))
        for role, title in ROLES.items():
            if training and role in values:
                names = dict.fromkeys([values[role], *training.choices.get(role, ())])
                self._add_picker(role, _(title), [(name, name) for name in names], values[role])
                self.parts[role].setToolTip(controls.tip(values[role]))
        for name, declared in SETTINGS.items():
            if name in values and declared.control and name not in ("model", *OBSERVED):
                self._add_setting(name, values[name])

    def _add_setting(self, name: str, value: Any) -> None:
        field, declared = setting(name), SETTINGS[name]
        title = _(declared.title if name == "rate" else field.title)
        if field.options and name != "init":
            self._add_picker(name, title, [(each, _(word)) for each, word in field.options], value)
        else:
            entry, spelt = controls.Entry(title), declared.spelt(value)
            if isinstance(value, tuple) and len(value) > MOST_TYPED:
                entry.setPlaceholderText(_("{count:,} numbers").format(count=len(value)))
            else:
                entry.show_text(_(spelt) if isinstance(spelt, str) and spelt else as_typed(_short(spelt)))
            entry.entered.connect(lambda text: self._ask(name, lambda: declared.checked(field.parse(text))))
            self._add(name, title, entry)
        self.parts[name].setToolTip(controls.tip(_(field.hint)))

    def _add_picker(self, name: str, title: str, options: Iterable[tuple[Any, str]], value: Any) -> None:
        listed = list(options)
        if value is not None and value not in dict(listed):
            listed.append((value, str(value)))
        picker = controls.Picker(title, listed)
        picker.show_value(value)
        picker.picked.connect(lambda chosen: self._ask(name, lambda: chosen))
        self._add(name, title, picker)

    def _add(self, name: str, title: str, control: QWidget) -> None:
        is_corrected = name in self._corrections
        self.parts[name] = control
        self.form.addRow(
            controls.label(title + " *" * is_corrected, "strong" if is_corrected else ""), control
        )

    def _ask(self, name: str, value: Callable[[], Any]) -> None:
        try:
            self._correct({**self._corrections, name: value()})
        except InputError as error:
            self._refuse(str(error))


def _short(value: Any) -> Any:
    return tuple(float(f"{each:.4g}") for each in value) if isinstance(value, tuple) else value
