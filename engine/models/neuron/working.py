"""The numbers of one step, read from the training loop's record, as a person would have them on paper."""

from neuronscope.engine.models.arithmetic import largest, over_batch
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.neuron.training import NeuronTraining
from neuronscope.engine.notation import digits_to_tell_apart, number


class Working:
    """Of a batch, x, y, z, a and e are its first sample's. The weights end with the bias."""

    def __init__(self, neuron: NeuronTraining, step: Step) -> None:
        self.neuron, self.rule, self.step, self.size = neuron, neuron.rule, step, len(step.rows)
        train, first = neuron.problem.train, step.rows[0]
        self.x, self.label, self.y = train.X[first], train.y[first].tolist(), float(neuron.y[first])
        z, self.a, self.e = step.record[0].tolist()
        self.predicted = int(z >= neuron.cutoff)
        self.z = neuron.paper_z(z, self.y)
        if self.rule.passes_sum:
            self.a = self.z
        self.loss = self.rule.loss(self.y, self.z if self.rule.margin else z)
        self.update = neuron.update(step)
        self.old, self.new = self.update.old, self.update.new

    def z_digits(self, most: int = 14) -> int:
        """The extra ones that show which side of the threshold, and of any margin, z is on."""
        edges = (self.neuron.threshold, self.y * self.rule.margin or self.neuron.threshold)
        return max(digits_to_tell_apart(self.z, edge, most) for edge in edges)

    def a_digits(self, most: int = 4) -> int:
        """Never a rounded 0.5 or 1 that hides which side it is on."""
        middle = (self.rule.low + 1) / 2
        return max(digits_to_tell_apart(self.a, edge, most) for edge in (middle, 1.0))

    def numbers(self) -> dict[str, str]:
        """For the slots of the rule's formulas."""
        digits = self.z_digits()
        sums = {"z": self.z, "−z": -self.z, "y·z": self.y * self.z}
        a = number(self.a, digits if self.rule.passes_sum else self.a_digits())
        return {"y": number(self.y), "a": a} | {slot: number(z, digits) for slot, z in sums.items()}

    def largest_terms(self, count: int) -> list[int]:
        return largest(self.old[:-1] * self.x if self.old[:-1].any() else self.x, count)

    @property
    def pull_symbol(self) -> str:
        """What multiplies η·x in the update."""
        return f"[e]·{self.slope_symbol}" if self.rule.keeps_slope else "[e]"

    @property
    def slope_symbol(self) -> str:
        return self.rule.output_slope_formula.name or "[a]′"

    @property
    def two(self) -> str:
        """The factor that the square leaves where no half cancels it."""
        return "2·" * (self.update.how.factor == 2)

    def pull_on(self, times: str = "") -> str:
        """What multiplies η in the update of the weight on this input; with none, of the bias."""
        term = f"{self.pull_symbol}·{times}" if times else self.pull_symbol
        return self.two + over_batch(self.update.how, term, self.size)
