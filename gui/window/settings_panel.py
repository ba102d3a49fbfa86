"""Controls for the declared settings. Those that do not apply to the model are hidden."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtWidgets import QFormLayout, QWidget

from neuronscope.engine.data.builtins import BUILTINS, completed
from neuronscope.engine.data.classification import Classification
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.parsing import as_typed, parse_number, parse_whole
from neuronscope.engine.models.settings import HOLDING_OUT, SETTINGS
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.term_toggles import TermToggles

TYPED = "typed"
MOST_ON_A_LINE = 100  # starting weights
YES_OR_NO = {True: N_("yes"), False: N_("no")}

# Where each control stands. A setting that is not named here joins the end of the training settings.
IN_SIGHT = ("model", "rate")
SHAPE = ("hidden", "activation", "output_activation", "steps", "depth", "criterion")
FOR_LECTURES = ("epochs", "batch", "scale", "order", "init", "optimiser", "momentum", "l2", "terms", "degree")
TRAINING = (
    *FOR_LECTURES,
    "l1",
    "loss",
    "half",
    "reduce",
    "pocket",
    "convention",
    "tie",
    "bias",
    "freeze_bias",
    "seed",
)
UNPLACED = [name for name in SETTINGS if name not in (*IN_SIGHT, *SHAPE, *HOLDING_OUT, *TRAINING)]
ONLY_WHERE: dict[str, Callable[[Experiment], bool]] = {
    "reduce": lambda experiment: (
        experiment.uses("reduce") and (experiment.settings.batch != 1 or experiment.settings.reduce == "sum")
    ),
    "fold": lambda experiment: experiment.settings.folds > 0,
    "stratify": lambda experiment: (
        (experiment.plan.splits or not experiment.settings.stratify)
        and bool(experiment.task.able(Classification))
    ),
    "train_rows": lambda experiment: experiment.plan.splits or bool(experiment.settings.train_rows),
}


class Field(NamedTuple):
    """Picked from `options`, or typed and given to `parse`, unless it has a `control` of its own."""

    title: str
    hint: str
    read: Callable[[Experiment], Any]
    write: Callable[[Experiment, Any], Experiment]
    applies: Callable[[Experiment], bool]
    options: Sequence[tuple[Any, str]] = ()
    parse: Callable[[str], Any] = str
    control: type[TermToggles] | None = None
    opens: Callable[[Context], None] | None = None  # then it is a button
    name: str = ""  # by which a lesson asks for it


def setting(name: str) -> Field:
    declared = SETTINGS[name]
    assert declared.control
    words = {choice: declared.word(choice) for choice in declared.choices}

    def read(experiment: Experiment) -> Any:
        value = declared.spelt(getattr(experiment.settings, name))
        return _(value) if isinstance(value, str) and value in declared.named else value

    return Field(
        declared.control.title or declared.title,
        declared.control.hint,
        read,
        lambda experiment, value: experiment.with_settings(**declared.implies, **{name: value}),
        lambda experiment: experiment.uses(name),
        list((declared.control.words or (YES_OR_NO if declared.type is bool else words)).items()),
        declared.parse,
        name=name,
    )


def ingredient(name: str, title: str, hint: str, parse: Callable[[str], Any]) -> Field:
    def read(experiment: Experiment) -> Any:
        return experiment.origin and getattr(completed(experiment.origin), name)

    def write(experiment: Experiment, value: Any) -> Experiment:
        origin = experiment.origin
        if not origin or value == read(experiment):  # drawing it anew would only drop the user's points
            return experiment
        return experiment.regenerated(origin._replace(**{name: value}))

    return Field(
        title,
        hint,
        read,
        write,
        lambda experiment: bool(experiment.origin and BUILTINS[experiment.origin.name].size),
        parse=parse,
    )


def _has_typed_start(experiment: Experiment) -> bool:
    return not isinstance(experiment.settings.init, str)


def _fits_on_a_line(experiment: Experiment) -> bool:
    return _has_typed_start(experiment) and len(experiment.settings.init) <= MOST_ON_A_LINE


def _ask_for_start(context: Context) -> None:
    from neuronscope.gui.window.start_grid import StartDialog

    StartDialog(context).open()


def _with_start(experiment: Experiment, start: str) -> Experiment:
    if start != TYPED:
        return experiment.with_settings(init=start)
    learner = experiment.learner()
    return experiment.with_settings(init=tuple(learner.parameters(learner.start()).tolist()))


def _fields_of(plain: Field) -> list[Field]:
    """A few settings take more than a list or a box."""
    if plain.name == "steps":
        return [plain._replace(applies=lambda experiment: experiment.kind.length == "steps")]
    if plain.name == "terms":
        return [plain._replace(options=(), control=TermToggles)]
    if plain.name in ONLY_WHERE:
        return [plain._replace(applies=ONLY_WHERE[plain.name])]
    if plain.name != "init":
        return [plain]
    start = plain._replace(
        options=[*plain.options, (TYPED, N_("typed"))],
        read=lambda experiment: TYPED if _has_typed_start(experiment) else experiment.settings.init,
        write=_with_start,
    )
    weights = plain._replace(
        title=N_("Weights, b"),
        hint=N_("A number for each weight, and then the bias. In a network, neuron by neuron."),
        options=(),
        name="weights",
        applies=lambda experiment: experiment.uses("init") and _fits_on_a_line(experiment),
    )
    grid = plain._replace(
        title=N_("Type in a grid…"),
        hint=N_("Type or paste the starting weights, each under its label"),
        opens=_ask_for_start,
        name="grid",
    )
    return [start, weights, grid]


def _panel(*names: str) -> list[Field]:
    return [field for name in names if SETTINGS[name].control for field in _fields_of(setting(name))]


SHAPE_FIELDS = _panel(*SHAPE)
TRAINING_FIELDS = _panel(*TRAINING, *UNPLACED)
DATA_FIELDS = [
    ingredient("size", N_("Points"), N_("How many points to draw"), parse_whole),
    ingredient("noise", N_("Noise"), N_("How far the points scatter"), parse_number),
    ingredient("seed", N_("Data seed"), N_("Another seed draws other points"), parse_whole),
    *_panel(*HOLDING_OUT),
]


class SettingsPanel(View):
    def __init__(self, context: Context, fields: Sequence[Field]) -> None:
        super().__init__(context)
        self._shown: object = None
        self.form = QFormLayout(self)
        self.form.setContentsMargins(theme.px(4), 0, 0, theme.px(4))
        self.form.setSpacing(theme.px(5))
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._controls = [(field, self._control(field)) for field in fields]

    def _control(self, field: Field) -> QWidget:
        if opens := field.opens:
            button = controls.push_button(_(field.title), lambda: opens(self.context), hint=_(field.hint))
            button.setAccessibleName(_(field.title))
            self.form.addRow("", button)
            return button
        if field.control:
            toggles = field.control(_(field.title), _(field.hint))
            toggles.toggled.connect(lambda value: self._write(field, lambda: value))
            self.form.addRow(toggles)
            return toggles
        control: controls.Picker | controls.Entry
        if field.options:
            control = controls.Picker(_(field.title), [(value, _(title)) for value, title in field.options])
            control.picked.connect(lambda value: self._write(field, lambda: value))
        else:
            control = controls.Entry(_(field.title))
            control.entered.connect(lambda text: self._write(field, lambda: field.parse(text)))
        name = controls.label(_(field.title))
        name.setMinimumWidth(theme.px(82))
        for widget in (name, control):
            widget.setToolTip(controls.tip(_(field.hint)))
        self.form.addRow(name, control)
        return control

    def _write(self, field: Field, value: Callable[[], Any]) -> None:
        title = _("change “{setting}”").format(setting=_(field.title))
        self.document.edit(title, lambda experiment: field.write(experiment, value()))
        self._shown = None
        self.refresh()

    def refresh(self) -> None:
        experiment = self.document.experiment
        if experiment is self._shown:
            return
        self._shown = experiment
        for field, control in self._controls:
            self.form.setRowVisible(control, field.applies(experiment))
            if isinstance(control, TermToggles):
                control.show_experiment(experiment)
            elif isinstance(control, controls.Picker):
                control.show_value(field.read(experiment))
            elif isinstance(control, controls.Entry) and field.applies(experiment):
                control.show_text(as_typed(field.read(experiment)))
