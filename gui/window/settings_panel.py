"""Every other setting, from one table. Those that do not apply to the model are hidden."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtWidgets import QFormLayout

from neuronscope.engine.data.builtins import BUILTINS, completed
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.settings import (
    WHOLE_SET,
    parse_batch,
    parse_depth,
    parse_hidden,
    parse_number,
    parse_share,
    parse_start,
    parse_whole,
)
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.term_toggles import TermToggles

TYPED = "typed"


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
    name: str = ""  # of the setting


def setting(name: str, title: str, hint: str, *, always: bool = False, **how: Any) -> Field:
    return Field(
        title,
        hint,
        lambda experiment: getattr(experiment.settings, name),
        lambda experiment, value: experiment.with_settings(**{name: value}),
        lambda experiment: always or name in experiment.kind.settings,
        name=name,
        **how,
    )


def ingredient(name: str, title: str, hint: str, parse: Callable[[str], Any]) -> Field:
    def write(experiment: Experiment, value: Any) -> Experiment:
        return (
            experiment.regenerated(experiment.origin._replace(**{name: value}))
            if experiment.origin
            else experiment
        )

    return Field(
        title,
        hint,
        lambda experiment: experiment.origin and getattr(completed(experiment.origin), name),
        write,
        lambda experiment: bool(experiment.origin and BUILTINS[experiment.origin.name].size),
        parse=parse,
    )


def _has_typed_start(experiment: Experiment) -> bool:
    return not isinstance(experiment.settings.init, str)


def _with_start(experiment: Experiment, start: str) -> Experiment:
    if start != TYPED:
        return experiment.with_settings(init=start)
    learner = experiment.learner()
    return experiment.with_settings(init=tuple(learner.parameters(learner.start()).tolist()))


SHAPE_FIELDS = [
    setting(
        "hidden",
        N_("Hidden layers"),
        N_("The neurons in each hidden layer, such as 4, 2. The Network tab has buttons for them."),
        parse=parse_hidden,
    )._replace(read=lambda experiment: experiment.settings.hidden or _("none")),
    setting(
        "activation",
        N_("Activation"),
        N_("What each hidden neuron does with its sum"),
        options=[("sigmoid", N_("sigmoid")), ("tanh", "tanh"), ("relu", "ReLU"), ("linear", N_("linear"))],
    ),
    setting(
        "steps", N_("Steps"), N_("The most splits of a tree, or the trees of a forest"), parse=parse_whole
    )._replace(applies=lambda experiment: "epochs" not in experiment.kind.settings),
    setting(
        "depth", N_("Depth limit"), N_("The most questions on the way to a leaf, or none"), parse=parse_depth
    )._replace(read=lambda experiment: experiment.settings.depth or _("none")),
]

FEATURE_FIELDS = [
    setting(
        "terms",
        N_("Extra inputs"),
        N_("An input made from the first two features. A line over such inputs curves in the plane."),
        control=TermToggles,
    ),
    setting(
        "degree",
        N_("Degree"),
        N_("Every product of up to this many features becomes an input. 1 adds none."),
        parse=parse_whole,
    ),
]

UPDATE_FIELDS = [
    setting("l2", N_("L2 penalty"), N_("λ in ½λ‖w‖², which shrinks every weight"), parse=parse_number),
    setting("l1", N_("L1 penalty"), N_("λ in λ‖w‖₁, which pushes weights to 0"), parse=parse_number),
    setting(
        "optimiser",
        N_("Optimiser"),
        N_("How a gradient becomes a step"),
        options=[("plain", N_("plain")), ("momentum", N_("momentum")), ("adam", "Adam")],
    ),
    setting(
        "momentum", N_("Momentum μ"), N_("The share of the last step that carries on"), parse=parse_number
    )._replace(applies=lambda experiment: experiment.applied.optimiser == "momentum"),
    setting(
        "loss",
        N_("Loss"),
        N_("Through a sigmoid, the squared error learns slowest where it is most wrong"),
        options=[("cross-entropy", N_("cross-entropy")), ("squared", N_("squared error"))],
    ),
    setting(
        "pocket",
        N_("Predict with"),
        N_("The pocket keeps the weights that have made the fewest mistakes so far"),
        options=[(False, N_("last weights")), (True, N_("pocket"))],
    ),
]

TRAINING_FIELDS = [
    setting(
        "epochs", N_("Epochs"), N_("How many times to go through the training set"), parse=parse_whole
    )._replace(write=lambda experiment, epochs: experiment.with_settings(epochs=epochs, steps=None)),
    setting(
        "init",
        N_("Start"),
        N_("The weights at step 0"),
        options=[
            ("zeros", N_("zeros")),
            ("ones", N_("ones")),
            ("random", N_("random")),
            (TYPED, N_("typed")),
        ],
    )._replace(read=lambda e: TYPED if _has_typed_start(e) else e.settings.init, write=_with_start),
    setting(
        "init",
        N_("Weights, b"),
        N_("A number for each weight, and then the bias. In a network, neuron by neuron."),
        parse=parse_start,
    )._replace(
        applies=lambda experiment: "init" in experiment.kind.settings and _has_typed_start(experiment)
    ),
    setting(
        "order",
        N_("Order"),
        N_("The order of the samples within each epoch"),
        options=[("fixed", N_("fixed")), ("shuffled", N_("shuffled"))],
    ),
    setting("batch", N_("Batch"), N_("Samples in one step: a number, or all"), parse=parse_batch)._replace(
        read=lambda experiment: (
            _("all") if experiment.settings.batch == WHOLE_SET else experiment.settings.batch
        )
    ),
    setting(
        "convention",
        N_("Convention"),
        N_("Textbooks differ: targets 0 and 1; targets ±1; or ±1 with an update whenever y·z ≤ 0"),
        options=[("zero-one", N_("0 and 1")), ("plus-minus", N_("−1 and +1")), ("margin", N_("±1, margin"))],
    ),
    setting(
        "tie",
        N_("A tie is"),
        N_("The class that is predicted when z is exactly at the threshold"),
        options=[("positive", N_("positive")), ("negative", N_("negative"))],
    ),
    setting(
        "bias",
        N_("Bias"),
        N_("Without a bias, the boundary must pass through the origin"),
        options=[(True, N_("learned")), (False, N_("held at 0"))],
    ),
    setting(
        "seed",
        N_("Seed"),
        N_("Decides the shuffling, the random start and the split"),
        always=True,
        parse=parse_whole,
    ),
    *FEATURE_FIELDS,
    *UPDATE_FIELDS,
]

DATA_FIELDS = [
    ingredient("size", N_("Points"), N_("How many points to draw"), parse_whole),
    ingredient("noise", N_("Noise"), N_("How far the points scatter"), parse_number),
    ingredient("seed", N_("Data seed"), N_("Another seed draws other points"), parse_whole),
    setting(
        "test_size",
        N_("Test share"),
        N_("The share of rows that training never sees, such as 0.2 or 20%"),
        always=True,
        parse=parse_share,
    ),
    setting(
        "scale",
        N_("Scaling"),
        N_("Standard scaling gives each feature mean 0 and deviation 1 on the training set"),
        always=True,
        options=[("none", N_("none")), ("standard", N_("standard"))],
    ),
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

    def _control(self, field: Field) -> controls.Picker | controls.Entry | TermToggles:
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
            else:
                control.show_text(_as_typed(field.read(experiment)))


def _as_typed(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_as_typed, value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)
