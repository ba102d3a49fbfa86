"""The usual slips, likeliest first. Practice and Check my code both recompute a step with each."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from neuronscope.engine.i18n import N_, _
from neuronscope.engine.teaching.method import Method

PERCEPTRON, ADALINE, LOGISTIC = ("perceptron",), ("adaline",), ("logistic",)


class Slip(NamedTuple):
    name: str
    text: str
    ways: tuple[Mapping[str, Any], ...]  # each is a change to the right method
    models: tuple[str, ...] = ()  # empty for all
    needs_run: bool = False  # one step cannot show it


class Cause(NamedTuple):
    name: str
    text: str


WEIGHT_STILL = Slip(
    "weight-not-updated",
    N_("A weight is never updated. Check that the update reaches every weight, the first and the last too."),
    ({"still": (0,)}, {"still": (-1,)}),
    needs_run=True,
)

SLIPS = (
    Slip(
        "error-sign",
        N_("The error has the wrong sign. It is target minus output, and the update is added."),
        ({"error": "reversed"}, {"error": "reversed", "factor": -1.0}),
    ),
    Slip(
        "update-sign",
        N_("The update is subtracted. With e = y − a, it is added: w + η·e·x."),
        ({"factor": -1.0},),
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
    ),
    Slip("bias-not-in-sum", N_("The bias is left out of the sum: z = w·x + b."), ({"bias_in_sum": False},)),
    Slip("bias-updated", N_("The bias is updated, but here it is held at 0."), ({"bias": True},)),
    Slip(
        "rate-forgotten",
        N_("The learning rate is left out. Each update is multiplied by η."),
        ({"rate": 1.0},),
    ),
    Slip(
        "bias-rate-forgotten",
        N_("The learning rate is left out of the bias's update: b + η·e."),
        ({"bias_rate": 1.0},),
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
        PERCEPTRON + LOGISTIC,
    ),
    Slip(
        "weights-already-updated",
        N_("Weights that are already updated are used. z, e and every update come from the old weights."),
        tuple({"refreshes": when} for when in ("before-bias", "each", "after-bias", "afterwards")),
    ),
    Slip(
        "input-forgotten",
        N_("The input is left out of the update. Each weight moves by η·e times its own x."),
        ({"uses_inputs": False},),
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
        ({"factor": 2.0},),
        ADALINE,
    ),
    Slip(
        "target-as-error",
        N_("The update uses the target y where the error e belongs."),
        ({"error": "target-if-wrong"}, {"error": "target"}),
    ),
    Slip(
        "batch-sum",
        N_("The updates of a batch are summed. Here they are averaged."),
        ({"sums_batch": True},),
    ),
    Slip(
        "bias-penalised",
        N_("The penalty shrinks the bias too. Here it leaves the bias alone."),
        ({"penalises_bias": True},),
    ),
    Slip("classes-swapped", N_("The two classes have each other's targets."), ({"swaps_classes": True},)),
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
    for slip in SLIPS:
        if (not slip.models or right.model in slip.models) and (in_run or not slip.needs_run):
            for way in slip.ways:
                if right.but(**way) != right:
                    yield Cause(slip.name, _(slip.text)), way
