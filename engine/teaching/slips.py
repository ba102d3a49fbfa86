"""The usual slips, likeliest first. Practice and Check my code both recompute a step with each."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from neuronscope.engine.i18n import N_, _
from neuronscope.engine.teaching.method import Method

PERCEPTRON, ADALINE, LOGISTIC = ("perceptron",), ("adaline",), ("logistic",)
NEURON, LAYERS, HIDDEN, SQUARED = ("neuron",), ("layers",), ("hidden",), ("squared",)
PENALISED = ("l1", "l2")
# These only make every update larger or smaller, so one may give the very numbers of another.
RESCALING = {"rate-forgotten", "factor-two", "factor-two-forgotten", "batch-sum", "batch-mean"}


class Slip(NamedTuple):
    name: str
    text: str
    ways: tuple[Mapping[str, Any], ...]  # each is a change to the right method
    traits: tuple[str, ...] = ()  # a method needs one of them; empty for all
    needs_run: bool = False  # one step cannot show it


class Cause(NamedTuple):
    name: str
    text: str


WEIGHT_STILL = Slip(
    "weight-not-updated",
    N_("A weight is never updated. Check that the update reaches every weight, the first and the last too."),
    ({"still": (0,)}, {"still": (-1,)}),
    NEURON,
    needs_run=True,
)

SLIPS = (
    Slip(
        "error-sign",
        N_("The error has the wrong sign. It is target minus output, and the update is added."),
        ({"error": "reversed"}, {"error": "reversed", "factor": -1.0}),
        NEURON,
    ),
    Slip(
        "error-sign",
        N_("δ has the opposite sign, as in some books. Here it starts from a − y, and is subtracted."),
        ({"error": "reversed"}, {"error": "reversed", "factor": -1.0}),
        LAYERS,
    ),
    Slip(
        "update-sign",
        N_("The update is subtracted. With e = y − a, it is added: w + η·e·x."),
        ({"factor": -1.0},),
        NEURON,
    ),
    Slip(
        "update-sign",
        N_("The update is added. δ is the slope of the loss, so it is subtracted: w − η·δ·input."),
        ({"factor": -1.0},),
        LAYERS,
    ),
    Slip(
        "slope-forgotten",
        N_(
            "A hidden neuron's δ lacks the slope of its activation. Multiply what is sent back by that slope."
        ),
        ({"slopeless": ("hidden",)},),
        HIDDEN,
    ),
    Slip(
        "slope-forgotten",
        N_("The output's δ lacks the slope a·(1 − a). With a squared error, nothing cancels it."),
        ({"slopeless": ("output",)},),
        LAYERS,
    ),
    Slip(
        "slope-forgotten",
        N_("No δ has the slope of its activation. The chain rule passes through it in every layer."),
        ({"slopeless": ("hidden", "output")},),
        HIDDEN,
    ),
    Slip(
        "weights-already-updated",
        N_("The error is sent back through weights that have already moved. Find every δ before any update."),
        ({"sends_through_new": True},),
        HIDDEN,
    ),
    Slip(
        "transposed",
        N_(
            "The error is sent back through a transposed matrix. A neuron's δ uses the weights that leave it."
        ),
        ({"transposes": "backward"},),
        ("square",),
    ),
    Slip(
        "transposed",
        N_("A matrix of weights is transposed. A neuron's z uses the weights that enter it."),
        ({"transposes": "throughout"}, {"transposes": "forward"}),
        ("square",),
    ),
    Slip(
        "transposed",
        N_("A gradient is transposed. A weight moves by its neuron's δ, times the input that it carries."),
        ({"transposes": "gradient"},),
        ("square",),
    ),
    Slip(
        "slope-argument",
        N_("The slope is taken of the wrong number. Its formula takes the output a, activated just once."),
        ({"slope_of": "f(a)"}, {"slope_of": "z"}, {"slope_of": "f(a)", "last_slope_is_right": True}),
        LAYERS,
    ),
    Slip(
        "sigmoid-slope",
        N_(
            "The output's δ has a factor a·(1 − a), as for the squared error. Here the loss is cross-entropy."
        ),
        ({"loss": "squared"},),
        ("cross-entropy",),
    ),
    Slip(
        "hidden-not-updated",
        N_("Only the last layer is updated. The hidden layers move too, each by its own δ."),
        ({"moves_hidden": False},),
        HIDDEN,
    ),
    Slip(
        "tie-rule",
        N_("The other tie rule is used: z = 0 gives the first class. Here it gives the second."),
        ({"tie": "negative"},),
        PERCEPTRON,
    ),
    Slip(
        "tie-rule",
        N_("The other tie rule is used: z = 0 gives the second class. Here it gives the first."),
        ({"tie": "positive"},),
        PERCEPTRON,
    ),
    Slip(
        "convention",
        N_("Another convention is used: targets 0 and 1 (zero-one). Here the targets are −1 and 1."),
        ({"convention": "zero-one"},),
        PERCEPTRON + ADALINE,
    ),
    Slip(
        "convention",
        N_("Another convention is used: targets −1 and 1 with e = y − a (plus-minus)."),
        ({"convention": "plus-minus"},),
        PERCEPTRON + ADALINE,
    ),
    Slip(
        "convention",
        N_("Another convention is used: targets −1 and 1, adding η·y·x whenever y·z ≤ 0 (margin)."),
        ({"convention": "margin"},),
        PERCEPTRON,
    ),
    Slip(
        "no-update",
        N_("The weights never change. Check that the update runs, and that its result is stored."),
        ({"rate": 0.0},),
        needs_run=True,
    ),
    Slip(
        "bias-not-updated",
        N_("The bias is not updated. It moves like a weight whose input is 1: b + η·e."),
        ({"bias": False},),
        NEURON,
    ),
    Slip(
        "bias-not-updated",
        N_("The biases are not updated. Each moves like a weight whose input is 1: b − η·δ."),
        ({"bias": False},),
        LAYERS,
    ),
    Slip(
        "bias-updated",
        N_("The biases are updated, but here they keep their start."),
        ({"bias": True},),
        LAYERS,
    ),
    Slip("bias-not-in-sum", N_("The bias is left out of the sum: z = w·x + b."), ({"bias_in_sum": False},)),
    Slip("bias-updated", N_("The bias is updated, but here it is held at 0."), ({"bias": True},), NEURON),
    Slip(
        "rate-forgotten",
        N_("The learning rate is left out. Each update is multiplied by η."),
        ({"rate": 1.0},),
    ),
    Slip(
        "bias-rate-forgotten",
        N_("The learning rate is left out of the bias's update: b + η·e."),
        ({"bias_rate": 1.0},),
        NEURON,
    ),
    Slip(
        "thresholded-output",
        N_("The error uses the thresholded output, as a perceptron would. Adaline uses the sum: e = y − z."),
        ({"output": "step"}, {"error": "thresholded"}),
        ADALINE,
    ),
    Slip(
        "thresholded-output",
        N_("The error uses the thresholded output. Logistic regression uses the probability: e = y − σ(z)."),
        ({"output": "step"}, {"error": "thresholded"}),
        LOGISTIC,
    ),
    Slip(
        "activation-forgotten",
        N_("The sum z is used as the output, without the activation function."),
        ({"output": "sum"},),
        PERCEPTRON + LOGISTIC + HIDDEN,
    ),
    Slip(
        "weights-already-updated",
        N_("Weights that are already updated are used. z, e and every update come from the old weights."),
        tuple({"refreshes": when} for when in ("before-bias", "each", "after-bias", "afterwards")),
        NEURON,
    ),
    Slip(
        "input-forgotten",
        N_("The input is left out of the update. Each weight moves by η·e times its own x."),
        ({"uses_inputs": False},),
        NEURON,
    ),
    Slip(
        "input-forgotten",
        N_("The input is left out of the update. Each weight moves by η·δ times the input that it carries."),
        ({"uses_inputs": False},),
        LAYERS,
    ),
    Slip(
        "sigmoid-sign",
        N_("The sigmoid has lost its minus sign: σ(z) = 1 / (1 + exp(−z))."),
        ({"output": "mirrored"},),
        LOGISTIC,
    ),
    Slip(
        "sigmoid-slope",
        N_("The update is multiplied by a·(1 − a). With cross-entropy, that factor cancels."),
        ({"slope": True},),
        LOGISTIC,
    ),
    Slip(
        "factor-two",
        N_("Each update is twice as large. The step descends half the squared error, so the 2 cancels."),
        ({"half": False},),
        SQUARED,
    ),
    Slip(
        "factor-two-forgotten",
        N_("Each update is half as large. Here the squared error has no ½, so its gradient has a factor 2."),
        ({"half": True},),
        SQUARED,
    ),
    Slip(
        "target-as-error",
        N_("The update uses the target y where the error e belongs."),
        ({"error": "target-if-wrong"}, {"error": "target"}),
        NEURON,
    ),
    Slip(
        "batch-sum",
        N_("The updates of a batch are summed. Here they are averaged."),
        ({"reduce": "sum"},),
    ),
    Slip(
        "batch-mean", N_("The updates of a batch are averaged. Here they are summed."), ({"reduce": "mean"},)
    ),
    Slip(
        "batch-sum",
        N_(
            "The updates of a batch are summed, with a factor 2. Here they are averaged, and ½ cancels the 2."
        ),
        ({"reduce": "sum", "half": False},),
        SQUARED,
    ),
    Slip(
        "batch-sum",
        N_("The updates of a batch are summed, with no factor 2. Here they are averaged, and have the 2."),
        ({"reduce": "sum", "half": True},),
        SQUARED,
    ),
    Slip(
        "batch-mean",
        N_(
            "The updates of a batch are averaged, with a factor 2. Here they are summed, and ½ cancels the 2."
        ),
        ({"reduce": "mean", "half": False},),
        SQUARED,
    ),
    Slip(
        "batch-mean",
        N_("The updates of a batch are averaged, with no factor 2. Here they are summed, and have the 2."),
        ({"reduce": "mean", "half": True},),
        SQUARED,
    ),
    Slip(
        "option-left-out",
        N_("The penalty is left out. It pulls each weight towards 0 in every step."),
        ({"penalty_factor": 0.0},),
        PENALISED,
    ),
    Slip(
        "penalty-sign",
        N_("The penalty has the wrong sign, so it pushes the weights away from 0."),
        ({"penalty_factor": -1.0},),
        PENALISED,
    ),
    Slip(
        "penalty-doubled",
        N_("The penalty pulls twice as hard. Here it is ½λ‖w‖², whose gradient is λ·w."),
        ({"penalty_factor": 2.0},),
        ("l2",),
    ),
    Slip(
        "penalty-rate-forgotten",
        N_("The learning rate is left out of the penalty's pull, which is multiplied by η too."),
        ({"penalty_rate": 1.0},),
        PENALISED,
    ),
    Slip(
        "bias-penalised",
        N_("The penalty shrinks the bias too. Here it leaves the bias alone."),
        ({"penalises_bias": True},),
        PENALISED,
    ),
    Slip(
        "classes-swapped",
        N_("The two classes have each other's targets."),
        ({"swaps_classes": True},),
        ("two-classes",),
    ),
    WEIGHT_STILL,
    Slip(
        "weights-reset",
        N_("The weights go back to their start in each epoch. Set them once, before the loop over epochs."),
        ({"resets": True},),
        needs_run=True,
    ),
    Slip(
        "gradients-not-cleared",
        N_("The gradients are not cleared, so each step repeats earlier ones. Set them to 0 in each step."),
        ({"keeps_gradients": "run"}, {"keeps_gradients": "epoch"}),
        needs_run=True,
    ),
)


def slipped(right: Method, *, in_run: bool = False) -> Iterator[tuple[Cause, Mapping[str, Any]]]:
    """Each slip that can be made in this method, with the change that makes it."""
    traits = right.traits | {name for name in PENALISED if getattr(right, name)}
    for slip in SLIPS:
        if (not slip.traits or traits.intersection(slip.traits)) and (in_run or not slip.needs_run):
            for way in slip.ways:
                if all(getattr(right, name) != value for name, value in way.items()):
                    yield Cause(slip.name, _(slip.text)), way


def with_twins(cause: Cause, fitting: Iterable[Cause]) -> Cause:
    """`fitting` are the slips that give the same numbers."""
    if cause.name not in RESCALING:
        return cause
    twins = [other.text for other in fitting if other.name in RESCALING and other != cause]
    text = _("{cause} Another slip gives the same numbers: {other}")
    return cause._replace(text=text.format(cause=cause.text, other=twins[0])) if twins else cause
