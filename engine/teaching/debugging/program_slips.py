"""The slips of log checking, and those that only a program's own variables can show."""

from collections.abc import Iterator
from dataclasses import fields
from itertools import permutations

from neuronscope.engine.i18n import N_, _
from neuronscope.engine.teaching.debugging.ways import WRONG_AXES, WRONG_SIGMOIDS, WRONG_SLOPES, Way
from neuronscope.engine.teaching.slips import HIDDEN, NEURON, PERCEPTRON, SLIPS, Cause, Slip

SIGMOIDS, SOFTMAX, SLOPED = ("sigmoids",), ("softmax",), ("sloped",)
FEW_INPUTS = 4
WHICH_SLOPES: tuple[dict[str, bool], ...] = (
    {},
    {"last_slope_is_right": True},
    {"hidden_slope_is_right": True},
)
WRONG_TERMS = Slip(
    "wrong-term", N_("The sum z pairs a weight with the wrong input, or lacks a term."), (), NEURON
)

# A slip with no ways shows in how far the weights move, or in which rows are taken.
PROGRAM_SLIPS = (
    Slip(
        "update-sign", N_("The update goes the wrong way, uphill. Its sign, or the error's, is reversed."), ()
    ),
    Slip(
        "uneven-rate", N_("The weights do not all move at one rate: a factor or a division is missing."), ()
    ),
    Slip("overwritten", N_("The update replaces the weight. It should be added to the old value."), ()),
    Slip("shuffled-alone", N_("Inputs and targets are taken in different orders. Shuffle both alike."), ()),
    Slip("weight-not-updated", N_("Some weights are never updated."), (), ("layers",)),
    Slip(
        "rows-left-out",
        N_("Some rows of the data are never learned from."),
        tuple({"rows": rows} for rows in ((1, None), (None, -1), (-1, None), (None, 1))),
    ),
    Slip(
        "target-as-error",
        N_("The update uses the target y where the error e belongs."),
        ({"error": "target"},),
        ("layers",),
    ),
    Slip(
        "error-forgotten",
        N_("The error is left out of the update, so the weights move the same way whatever the mistake."),
        ({"error": "one-if-wrong"}, {"error": "one"}),
    ),
    Slip(
        "output-as-error",
        N_("The update uses the output a where the error y − a belongs."),
        ({"error": "output"},),
    ),
    Slip(
        "error-added", N_("The target and the output are added. The error is y − a."), ({"error": "added"},)
    ),
    Slip(
        "error-unsigned",
        N_("The error has lost its sign, which says which way to move."),
        ({"error": "unsigned"}, {"error": "squared"}),
    ),
    Slip(
        "activation-forgotten",
        N_("The sum z is used as the output, without the activation function."),
        ({"error": "sum"},),
        SLOPED + SOFTMAX,
    ),
    Slip(
        "one-sided",
        N_("Only the mistakes on one of the two classes lead to an update."),
        ({"error": "only-up"}, {"error": "only-down"}),
        PERCEPTRON,
    ),
    Slip(
        "test-reversed",
        N_("A comparison is the wrong way round, so right answers count as mistakes."),
        ({"output": "mirrored"}, {"error": "target-if-right"}),
        PERCEPTRON,
    ),
    Slip(
        "test-without-target",
        N_("The test for a mistake leaves out the target. It is y·z ≤ 0."),
        ({"error": "target-if-low"},),
        PERCEPTRON,
    ),
    Slip(
        "broadcast",
        N_("A row is subtracted from a column, so every output meets every target. Give both one shape."),
        ({"error": "every-pair"},),
    ),
    Slip(
        "sigmoid-sign",
        N_("The sigmoid has lost its minus sign: σ(z) = 1 / (1 + exp(−z))."),
        ({"output": "mirrored"},),
        SIGMOIDS,
    ),
    Slip(
        "sigmoid-formula",
        N_("The sigmoid's formula is wrong: σ(z) = 1 / (1 + exp(−z))."),
        tuple({"output": name} for name in WRONG_SIGMOIDS),
        SIGMOIDS,
    ),
    Slip(
        "softmax-formula",
        N_("Softmax is exp(z) over its sum across the classes of one row. Check the sign, and the axis."),
        (
            *({"output": name} for name in (*WRONG_AXES, "mirrored")),
            {"output": "other-axis", "error": "by-column"},
        ),
        SOFTMAX,
    ),
    Slip(
        "activated-twice",
        N_("The output is activated twice. A loss that takes z applies the sigmoid or softmax itself."),
        ({"output": "twice"},),
        SIGMOIDS + SOFTMAX,
    ),
    Slip(
        "activated-twice",
        N_("The output is activated twice. A loss that takes z applies the sigmoid or softmax itself."),
        ({"output": "squashed"},),
        SOFTMAX,
    ),
    Slip(
        "slope-argument",
        N_("The slope is taken of the wrong number. Its formula takes the output a, activated just once."),
        tuple({"slope_of": name, **right} for name in ("f(a)", "z") for right in WHICH_SLOPES),
        SLOPED,
    ),
    Slip(
        "activation-forgotten",
        N_("The sum z is used as the output, without the activation function."),
        ({"output": "passed-over"}, {"output": "last-sum"}, {"output": "sum", "slope_of": "f(z)"}),
        HIDDEN,
    ),
    Slip(
        "bias-not-in-sum",
        N_("The bias is left out of the sum: z = w·x + b."),
        ({"unbiased": (0,)}, {"unbiased": (1,)}),
        HIDDEN,
    ),
    Slip(
        "wrong-term",
        N_("The bias is inside the product. It is added afterwards: z = w·x + b."),
        ({"misplaced": "inputs"}, {"misplaced": "weights"}),
        NEURON,
    ),
    Slip(
        "wrong-term",
        N_("A term of the sum z is taken away. Each is added."),
        tuple({"negated": (j,)} for j in range(FEW_INPUTS)),
        NEURON,
    ),
    Slip(
        "wrong-term",
        N_("A term of the sum z is taken away. Each is added."),
        ({"counterbiased": (0,)}, {"counterbiased": (1,)}),
        HIDDEN,
    ),
    Slip(
        "slope-formula",
        N_("The formula of the activation's slope is wrong."),
        tuple({"slope_as": name, **right} for right in WHICH_SLOPES for name in WRONG_SLOPES),
        SLOPED,
    ),
    Slip(
        "sent-back",
        N_("The wrong thing is sent back. A hidden neuron gets each δ above it, times the weight between."),
        ({"sends": "error"}, {"sends": "delta"}),
        HIDDEN,
    ),
    Slip(
        "wrong-input",
        N_("A weight's update is multiplied by something other than its own input."),
        tuple({"carries": name} for name in ("first", "last", "next", "previous", "weight", "sum", "bias")),
    ),
    Slip(
        "weights-already-updated",
        N_("Weights that are already updated are used. z, e and every update come from the old weights."),
        ({"refreshes": "bias-then-each"},),
        NEURON,
    ),
    Slip(
        "wrong-term",
        N_("The sum z adds the weights to the inputs. It should multiply them."),
        ({"output": "added"},),
    ),
    Slip(
        "targets-unsuited", N_("The targets are not numbers that the output can take, such as −1 for 0."), ()
    ),
    WRONG_TERMS,
)
# Of a loss that autograd takes the gradient of. Each has the errors that it leads to.
WRONG_LOSSES = (
    (
        Cause(
            "loss-formula",
            N_("The loss is not the mean of the squared errors. Check the square and its brackets."),
        ),
        {"linear": ("one", "mean")},
    ),
    (
        Cause(
            "loss-formula",
            N_("The cross-entropy's formula is wrong. A logarithm or a term is missing or mistyped."),
        ),
        {"sigmoid": ("unlogged", "only-up", "only-down", "all-ones"), "softmax": ("unlogged",)},
    ),
)
_SWITCHES = {each.name for each in fields(Way)} - {"tie", "reduce", "loss"}
# These give the numbers of another known rule, or of a change of sign.
_ALIKE = ("reversed", "thresholded", "step", "afterwards", "throughout")


def cause_named(name: str, way: Way) -> Cause:
    named = [slip for slip in PROGRAM_SLIPS + SLIPS if slip.name == name]
    slip = next((each for each in named if _applies(each, way)), named[0])
    return Cause(name, _(slip.text))


def slipped(right: Way) -> Iterator[tuple[Cause, Way]]:
    """Each slip that changes which way the weights move."""
    seen = {right}
    for slip in SLIPS + PROGRAM_SLIPS:
        ways = (
            [{"terms": terms} for terms in _wrong_terms(right.sizes[0])] if slip is WRONG_TERMS else slip.ways
        )
        for way in ways if _applies(slip, right) and right.last != "hinge" else ():
            is_taken = way.keys() <= _SWITCHES and not set(_ALIKE).intersection(way.values())
            if is_taken and (wrong := right.but(**way)) not in seen:
                seen.add(wrong)
                yield Cause(slip.name, _(slip.text)), wrong


def wrong_losses(right: Way) -> Iterator[tuple[Cause, Way]]:
    for cause, errors in WRONG_LOSSES if not right.keeps_slope else ():
        for error in errors.get(right.last, ()):
            yield Cause(cause.name, _(cause.text)), right.but(error=error)


def _applies(slip: Slip, way: Way) -> bool:
    return not slip.traits or bool(way.traits.intersection(slip.traits))


def _wrong_terms(count: int) -> Iterator[tuple[tuple[int, int], ...]]:
    right, bias = [(j, j) for j in range(count)], (count, count)
    found = [
        [((j - 1) % (count + 1), j) for j in range(count)],  # a bias in front was not counted
        [(j + 1, j) for j in range(count)],
        *([(end, j) for j in range(count)] for end in (0, count - 1)),
        *([(j, end) for j in range(count)] for end in (0, count - 1)),
        [(j, (j - 1) % count) for j in range(count)],
        right[1:],
        right[:-1],
        right[-1:],
        right + [bias] * (count - 1),
    ]
    for j, other in permutations(range(count), 2) if count <= FEW_INPUTS else ():
        found += [[*right[:j], term, *right[j + 1 :]] for term in ((other, j), (j, other))]
    yield from ((*terms, bias) for terms in found if terms and terms != right)
    yield from (((count, 0), *right[1:], (0, count)), (right[-1],))  # a weight and the bias change places
    yield from ((*right, (end, count)) for end in (0, count - 1))
