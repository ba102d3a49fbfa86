"""What is said in words about each phase of a step. A rule with no row here gets what is true of all."""

from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.adaline import Adaline
from neuronscope.engine.models.linear import LinearRegression
from neuronscope.engine.models.logistic import SigmoidNeuron
from neuronscope.engine.models.perceptron import MarginPerceptron, Perceptron
from neuronscope.engine.models.rule import Rule
from neuronscope.engine.models.svm import SupportVectorMachine

# The keys are the phases of the chain, "" for the whole diagram, and reasons why a step goes as it does.
OF_ANY_RULE = {
    "": N_("Read left to right: the inputs make a sum, the sum an output, and the output an error."),
    "sample": N_("The sample's features come in at the left."),
    "sum": N_("Each input is multiplied by its weight, and the products and the bias add up to z."),
    "activation": N_("The activation function turns z into the output a."),
    "prediction": N_("A threshold chooses the class; learning never looks at this branch."),
    "error": N_("The error says how far the output is from the target."),
    "loss": N_("The loss puts one number on how bad this output is."),
    "by-output": N_("Going back: how the loss changes with the output."),
    "by-sum": N_("The activation's slope says how the output changes with z."),
    "by-weight": N_("z changes with each weight by that weight's input, and the three slopes multiply."),
    "update": N_("Each weight moves against its gradient, by the rate times its size."),
    "no-error": N_("Nothing changes: the output equals the target to the last digit, so e = 0."),
    "right-yet-moves": N_("Right, but the output is not yet the target, so the weights still move."),
    "flat": N_("Badly wrong, yet the activation is flat here, which shrinks the gradient."),
}
OF_THE_IDENTITY = {
    "activation": N_("The activation changes nothing: the output a is z itself."),
    "by-sum": N_("The output is z itself, so its slope is 1 and the error passes through unchanged."),
}
SENTENCES: dict[type, dict[str, str]] = {
    Rule: OF_ANY_RULE,
    Perceptron: {
        "": N_(
            "Read left to right: the perceptron takes its error after the threshold, as just right or wrong."
        ),
        "activation": N_("The threshold keeps only the side of 0 that z is on."),
        "prediction": N_("The threshold has already chosen the class."),
        "error": N_("The error is taken after the threshold, so a near miss counts as much as a wide one."),
        "by-output": N_("Going back, the error says which way the output should move."),
        "by-sum": N_(
            "The step is flat on both sides of its jump, so its slope is 0 and the chain stops here."
        ),
        "by-weight": N_(
            "With a 0 in it, the chain gives no weight a gradient; the rule skips the step and uses e itself."
        ),
        "update": N_("Each weight moves by the rate times the error times its input."),
        "no-error": N_("Nothing changes: the prediction is right, so e = 0."),
    },
    MarginPerceptron: {"right-yet-moves": N_("z is exactly 0, which this convention counts as a mistake.")},
    Adaline: OF_THE_IDENTITY
    | {
        "": N_(
            "Read left to right: Adaline takes its error before the threshold, so it knows how far off z is."
        ),
        "error": N_("The error is taken before the threshold, so even a right answer has one."),
        "by-output": N_(
            "Going back: how half the squared error changes with the output; the half cancels the square's 2."
        ),
    },
    LinearRegression: {
        "": N_("Read left to right: the sum z is the prediction, and the error is how far it is from y."),
        "activation": N_("There is no activation: the sum z itself is the prediction."),
        "error": N_("The error, or residual, is the true number less the prediction."),
        "loss": N_("Squaring makes every miss count as positive, and a wide one count far more."),
        "no-error": N_("Nothing changes: the prediction equals the target, so e = 0."),
        "too-low": N_("The prediction was too low, so the step raises it for this sample."),
        "too-high": N_("The prediction was too high, so the step lowers it for this sample."),
    },
    SigmoidNeuron: {
        "": N_(
            "Read left to right: logistic regression takes its error after the sigmoid, from a probability."
        ),
        "activation": N_("The sigmoid squeezes z into a probability a, between 0 and 1."),
        "error": N_("The error is taken after the sigmoid: the target less the probability."),
        "by-sum": N_("The sigmoid's slope says how the output changes with z."),
        "flat": N_("Badly wrong, yet the sigmoid is flat here: σ′ is nearly 0, which shrinks the gradient."),
    },
    SupportVectorMachine: OF_THE_IDENTITY
    | {
        "": N_("Read left to right: the SVM takes its error from z, and has one until z clears the margin."),
        "error": N_("The error is y for a sample on or inside the margin, and 0 for any other."),
        "by-output": N_("Going back: the hinge has a slope inside the margin, and is flat beyond it."),
        "no-error": N_("Nothing changes: the sample is beyond the margin, so e = 0."),
        "right-yet-moves": N_(
            "Right, but on or inside the margin, so the sample still pushes the line away."
        ),
    },
}


def sentence(rule: Rule, key: str, *, plainly: bool = False) -> str:
    """`plainly` asks for what is true of all, where a moved threshold makes the rule's own words false."""
    kinds = (Rule,) if plainly else type(rule).__mro__
    return _(next(SENTENCES[kind][key] for kind in kinds if key in SENTENCES.get(kind, ())))
