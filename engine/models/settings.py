"""Everything about an experiment except its data, each setting declared once.

The command line, the sidebar, lessons, comparisons and files all take them from `SETTINGS`.
"""

from dataclasses import dataclass, fields, replace

from neuronscope.engine.data.dataset import LARGEST_VALUE
from neuronscope.engine.data.feature_maps import TOGGLES
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models import parsing
from neuronscope.engine.models.declaring import USUAL, Control, Option, Setting, Trait, declare

WHOLE_SET = 0  # as a batch size
LONGEST_RUN = 10**12
MOST_LAYERS, MOST_NEURONS = 6, 512  # hidden ones
MOST_WEIGHTS = 1_000_000  # of a network, with its biases
MOST_CLASSES = 100
MOST_PAINTED_CLASSES = 10  # each has a colour of its own
USUAL_VALIDATION, USUAL_FOLDS, MOST_FOLDS = 0.2, 5, 1000
HOLDING_OUT = ("test_size", "validation_size", "folds", "fold", "stratify", "train_rows")
BY_NAME = ("features", "classes")  # people name them, so reading them takes the data


@dataclass(frozen=True, kw_only=True)
class Settings:
    model: str = declare(
        Setting(N_("Model"), "perceptron"),
        Option(N_("the learning rule (default: perceptron)")),
        Control(N_("The learning rule")),
    )
    rate: float = declare(
        Setting(N_("Rate"), 0.1, Trait.DESCENT, (1e-30, 1e9)),
        Option(N_("the learning rate (default: 0.1)"), "R"),
        Control(N_("The size of each step"), N_("Learning rate η")),
    )
    epochs: int = declare(
        Setting(N_("Epochs"), 100, Trait.DESCENT, (0, 10**9), implies={"steps": None}),
        Option(N_("passes through the data (default: 100)"), "N"),
        Control(N_("How many times to go through the training set")),
    )
    steps: int | None = declare(  # when given, the length of the run in place of epochs
        Setting(
            N_("Steps"),
            None,
            Trait.DESCENT | Trait.TREES,
            (0, LONGEST_RUN),
            default_for={"tree": 100, "forest": 100},
        ),
        Option(N_("the length in steps instead: a tree's splits, a forest's trees"), "N"),
        Control(N_("The most splits of a tree, or the trees of a forest")),
    )
    init: str | tuple[float, ...] = declare(
        Setting(
            N_("Start"),
            "zeros",
            Trait.DESCENT,
            choices=parsing.NAMED_STARTS,
            parser=parsing.parse_start,
            default_for={"network": "random"},
        ),
        Option(
            N_("zeros (default), ones, random (a network's default), or w1,...,wn,b for each neuron"), "START"
        ),
        Control(N_("The weights at step 0")),
    )
    order: str = declare(
        Setting(N_("Order"), "fixed", Trait.DESCENT, choices=(N_("fixed"), N_("shuffled"))),
        Option(N_("the order of samples in each epoch (default: fixed)")),
        Control(N_("The order of the samples within each epoch")),
    )
    seed: int = declare(
        Setting(N_("Seed"), 0, limits=(0, 2**32 - 1)),
        Option(N_("for order, start, split and generators (default: 0)"), "N"),
        Control(N_("Decides the shuffling, the random start and the split")),
    )
    batch: int = declare(
        Setting(
            N_("Batch"),
            1,
            Trait.DESCENT,
            (0, 10**9),
            named={N_("all"): WHOLE_SET},
            parser=parsing.parse_batch,
        ),
        Option(N_("samples in a step, or all (default: 1)"), "N"),
        Control(N_("Samples in one step: a number, or all")),
    )
    convention: str = declare(
        Setting(
            N_("Convention"),
            "zero-one",
            Trait.TARGETS,
            choices={"zero-one": "0 / 1", "plus-minus": "−1 / +1", "margin": "y·z ≤ 0"},
        ),
        Option(N_("targets 0/1 (default), ±1, or ±1 with updates at y·z ≤ 0")),
        Control(
            N_("Textbooks differ: targets 0 and 1; targets ±1; or ±1 with an update whenever y·z ≤ 0"),
            words={"zero-one": N_("0 and 1"), "plus-minus": N_("−1 and +1"), "margin": N_("±1, margin")},
        ),
    )
    tie: str = declare(
        Setting(N_("Tie"), "positive", Trait.NEURON, choices=(N_("positive"), N_("negative"))),
        Option(N_("the class of a z exactly at the threshold (default: positive)")),
        Control(N_("The class that is predicted when z is exactly at the threshold"), N_("A tie is")),
    )
    bias: bool = declare(
        Setting(N_("Bias"), True, Trait.DESCENT),
        Option(N_("hold the bias at 0")),
        Control(
            N_("Without a bias, the boundary must pass through the origin"),
            words={True: N_("learned"), False: N_("held at 0")},
        ),
    )
    threshold: float | None = declare(  # moves predictions, never training; None is the rule's own
        Setting(N_("Threshold"), None, Trait.NEURON, (-1e100, 1e100)),
        Option(N_("the z at which predictions turn to the second class"), "Z"),
    )
    scale: str = declare(
        Setting(N_("Scaling"), "none", choices=(N_("none"), N_("standard"), N_("unit"))),
        Option(N_("standard gives each feature mean 0 and deviation 1; unit brings all alike to 0–1")),
        Control(
            N_(
                "Standard gives each feature mean 0 and deviation 1 on the training set. "
                "Unit brings all alike to 0–1, as suits pixels"
            )
        ),
    )
    test_size: float = declare(
        Setting(N_("Test share"), 0.0, limits=(0, 0.95), parser=parsing.parse_share),
        Option(N_("the share of rows to hold out; 0 for none"), "F"),
        Control(N_("The share of rows that training never sees, such as 0.2 or 20%")),
    )
    validation_size: float = declare(
        Setting(N_("Validation share"), 0.0, limits=(0, 0.95), parser=parsing.parse_share),
        Option(N_("the share of all rows to hold out for choosing a model"), "F"),
        Control(N_("The share of all rows that is held out for choosing a model"), N_("Validation")),
    )
    folds: int = declare(
        Setting(N_("Folds"), 0, limits=(0, MOST_FOLDS), named={N_("none"): 0, "": 0}),
        Option(N_("cross-validate on this many folds of the training rows"), "K"),
        Control(N_("Cross-validation holds out each of this many parts of the training rows in turn")),
    )
    fold: int | None = declare(
        Setting(N_("Fold"), None, limits=(1, MOST_FOLDS), named={N_("none"): None, "": None}),
        Option(N_("train without this fold, from 1, and validate on it"), "N"),
        Control(N_("The fold that this run holds out and is validated on, or none")),
    )
    stratify: bool = declare(
        Setting(N_("Stratified"), True),
        Option(N_("split without regard to the classes")),
        Control(N_("Whether every part of a split keeps the proportions of the classes")),
    )
    train_rows: int | None = declare(
        Setting(N_("Training rows"), None, limits=(1, 10**9), named={N_("all"): None, "": None}),
        Option(N_("train on a random N of the training rows"), "N"),
        Control(N_("Train on a random choice of this many of the training rows, or on all")),
    )
    features: tuple[int, ...] | None = declare(Setting(N_("Features"), None))  # None is all of them
    classes: tuple[int, ...] | None = declare(Setting(N_("Classes"), None))  # or as many as the model takes
    l1: float = declare(
        Setting(N_("L1"), 0.0, Trait.DESCENT, (0, 1e9)),
        Option(N_("the strength of the penalty on absolute weights"), "L"),
        Control(N_("λ in λ‖w‖₁, which pushes weights to 0"), N_("L1 penalty")),
    )
    l2: float = declare(
        Setting(N_("L2"), 0.0, Trait.DESCENT, (0, 1e9)),
        Option(N_("the strength of the penalty on squared weights"), "L"),
        Control(N_("λ in ½λ‖w‖², which shrinks every weight"), N_("L2 penalty")),
    )
    optimiser: str = declare(
        Setting(
            N_("Optimiser"),
            "plain",
            Trait.GRADIENT,
            choices={"plain": N_("plain"), "momentum": N_("momentum"), "adam": N_("Adam")},
        ),
        Option(N_("how a gradient becomes a step"), aliases=("--optimizer",)),
        Control(N_("How a gradient becomes a step")),
    )
    momentum: float = declare(
        Setting(N_("Momentum"), 0.9, Trait.GRADIENT, (0, 0.9999), needs={"optimiser": "momentum"}),
        Option(N_("implies that optimiser (default: 0.9)"), "M"),
        Control(N_("The share of the last step that carries on"), N_("Momentum μ")),
    )
    pocket: bool = declare(
        Setting(N_("Pocket"), False, Trait.POCKET),
        Option(N_("a perceptron keeps its best weights so far")),
        Control(
            N_("The pocket keeps the weights that have made the fewest mistakes so far"),
            N_("Predict with"),
            {False: N_("last weights"), True: N_("pocket")},
        ),
    )
    loss: str = declare(
        Setting(
            N_("Lowers"),
            "cross-entropy",
            Trait.SIGMOID,
            choices={"cross-entropy": N_("cross-entropy"), "squared": N_("squared error")},
        ),
        Option(N_("for a sigmoid output (default: cross-entropy)")),
        Control(N_("Through a sigmoid, the squared error learns slowest where it is most wrong"), N_("Loss")),
    )
    reduce: str = declare(
        Setting(
            N_("Gradients"), "mean", Trait.DESCENT, choices={"mean": N_("averaged"), "sum": N_("summed")}
        ),
        Option(N_("how a batch's gradients combine (default: mean)")),
        Control(N_("Textbooks differ: a batch's gradients are averaged, or added up")),
    )
    half: bool = declare(
        Setting(N_("Half"), True, Trait.GRADIENT),
        Option(N_("descend (y − a)², not half of it, so that the gradient has a factor 2")),
        Control(
            N_("Textbooks differ: the half cancels the 2 that the square gives its slope"),
            N_("Squared error"),
            {True: "½(y − a)²", False: "(y − a)²"},
        ),
    )
    degree: int = declare(
        Setting(N_("Degree"), 1, Trait.DESCENT, (1, 10)),
        Option(N_("add every product of up to N features as an input"), "N"),
        Control(N_("Every product of up to this many features becomes an input. 1 adds none.")),
    )
    terms: tuple[str, ...] = declare(
        Setting(N_("Terms"), (), Trait.DESCENT, choices=tuple(TOGGLES), parser=parsing.parse_terms),
        Option(N_("add inputs from: {names}"), "T,T"),
        Control(
            N_("An input made from the first two features. A line over such inputs curves in the plane."),
            N_("Extra inputs"),
        ),
    )
    hidden: tuple[int, ...] = declare(
        Setting(
            N_("Layers"),
            (4, 2),
            Trait.LAYERS,
            named={N_("none"): ()},
            parser=parsing.parse_hidden,
            implies={"model": "network"},
        ),
        Option(N_("the neurons in each hidden layer (default: 4,2); implies --model network"), "N,N"),
        Control(
            N_("The neurons in each hidden layer, such as 4, 2. The Network tab has buttons for them."),
            N_("Hidden layers"),
        ),
    )
    activation: str = declare(
        Setting(
            N_("Activation"),
            "tanh",
            Trait.LAYERS,
            choices={
                "sigmoid": N_("sigmoid"),
                "tanh": "tanh",
                "relu": N_("ReLU"),
                "linear": N_("linear"),
                "step": N_("step (0 or 1)"),
            },
        ),
        Option(N_("of the hidden layers (default: tanh); step is for weights set by hand, and cannot learn")),
        Control(N_("What each hidden neuron does with its sum")),
    )
    output_activation: str = declare(
        Setting(
            N_("Output"),
            "linear",
            Trait.LAYERS,
            choices={"linear": N_("linear"), "sigmoid": N_("sigmoid")},
        ),
        Option(N_("of a regression network's last layer (default: linear)")),
        Control(N_("A linear output can be any number. A sigmoid stays between 0 and 1.")),
    )
    freeze_bias: bool = declare(
        Setting(N_("Frozen biases"), False, Trait.LAYERS),
        Option(N_("a network's biases keep their start")),
        Control(
            N_("Some worked examples move the weights alone, and leave each bias at its start"),
            N_("Biases"),
            {False: N_("move"), True: N_("frozen")},
        ),
    )
    depth: int | None = declare(
        Setting(N_("Depth"), None, Trait.TREES, (1, 1000), named={N_("none"): None, "": None}),
        Option(N_("the most questions on a tree's path (default: no limit)"), "N"),
        Control(N_("The most questions on the way to a leaf, or none"), N_("Depth limit")),
    )
    criterion: str = declare(
        Setting(N_("Criterion"), "gini", Trait.TREES, choices={"gini": N_("Gini"), "entropy": N_("entropy")}),
        Option(N_("how a tree measures the mix of classes (default: gini)")),
        Control(N_("How the mix of classes in a node is measured. A fall in entropy is information gain.")),
    )

    def __post_init__(self) -> None:
        values = vars(self)
        for name, setting in SETTINGS.items():
            if values[name] is USUAL:
                values[name] = setting.default_for.get(self.model, setting.default)
            elif values[name] is not setting.default:
                values[name] = setting.checked(values[name])
        if len(self.hidden) > MOST_LAYERS or not all(1 <= size <= MOST_NEURONS for size in self.hidden):
            message = _("A network has up to {layers} hidden layers, each of 1 to {neurons} neurons.")
            raise InputError(message.format(layers=MOST_LAYERS, neurons=MOST_NEURONS))
        if self.fold and not self.folds:
            values["folds"] = max(USUAL_FOLDS, self.fold)
        if self.folds == 1:
            raise InputError(_("Cross-validation needs at least 2 folds."))
        if (self.fold or 0) > self.folds:
            message = _("There is no fold {fold}: the number of folds is {folds}.")
            raise InputError(message.format(fold=self.fold, folds=self.folds))
        if self.test_size + self.validation_size >= 1:
            raise InputError(_("The test share and the validation share leave no rows to train on."))
        if isinstance(self.init, tuple) and any(abs(value) > LARGEST_VALUE for value in self.init):
            raise InputError(_("Starting weights must lie within ±{limit:g}.").format(limit=LARGEST_VALUE))


SETTINGS: dict[str, Setting] = {
    each.name: replace(each.metadata[Setting], name=each.name, type=each.type) for each in fields(Settings)
}
EVERY_ROW = {name: SETTINGS[name].default for name in HOLDING_OUT}  # is trained on, under these
