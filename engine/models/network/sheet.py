"""A network's step as matrices and vectors. Each entry unfolds into its sum, and knows what fed it."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Vector
from neuronscope.engine.i18n import _
from neuronscope.engine.models.activations import LINEAR
from neuronscope.engine.models.arithmetic import largest
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.network.explanation import MOST_NEURONS_IN_FULL, Story
from neuronscope.engine.models.network.layout import Weight, subscript_of, symbol, weight_symbol
from neuronscope.engine.models.network.training import NetworkTraining
from neuronscope.engine.notation import Row, factor, number, signed

FEW = 4  # a layer of more neurons shows its busiest, and a batch of more samples its last


class Quantity(NamedTuple):
    """One number of a step."""

    kind: str  # of a neuron: z, a, y, slope or δ; of a weight: w, ∇ or new
    layer: int
    neuron: int
    source: int = 0
    sample: int = 0  # a ∇ of one sample has its place in the batch, from 1

    @property
    def weight(self) -> Weight | None:
        return Weight(self.layer, self.neuron, self.source) if self.kind in ("w", "∇", "new") else None


class Entry(NamedTuple):
    quantity: Quantity
    text: str


class Block(NamedTuple):
    """A matrix or a vector."""

    caption: str
    entries: list[list[Entry]]
    names: list[str]  # of its rows, where some are left out
    has_more_columns: bool = False
    is_result: bool = False


Equation = list[Block | str]  # with the signs between its blocks


class Fold(NamedTuple):
    phase: str
    title: str
    gist: str  # the formula that stands for it while it is folded
    rows: list[Row]
    equations: list[Equation]


def busiest(outputs: Vector, count: int, wanted: Iterable[int] = ()) -> list[int]:
    """The places of those wanted, and then of the outputs furthest from 0.

    >>> busiest(np.array([0.1, -3.0, 0.0, 2.0]), 2), busiest(np.array([0.1, -3.0, 0.0, 2.0]), 2, [2])
    ([1, 3], [1, 2])
    """
    sizes = np.abs(outputs)
    sizes[list(wanted)] = np.inf
    return largest(sizes, count)


class Sheet:
    """A batch is told by its last sample up to the δs, and as a whole from there."""

    def __init__(self, network: NetworkTraining, step: Step, *, in_full: bool = False) -> None:
        self.network, self.sizes, self.depth = network, network.sizes, network.depth
        self.story = Story(network, step, in_full=in_full or max(self.sizes) <= MOST_NEURONS_IN_FULL)
        self.size, self._batch = len(step.rows), network.batch_signals(step)
        self.is_abridged = max(self.sizes) > FEW
        most, own = MOST_NEURONS_IN_FULL if in_full else FEW, int(self.story.y.argmax())
        self.shown = [
            busiest(a, most if len(a) <= most else most - 1, [own] if layer == self.depth else [])
            for layer, a in enumerate(self.story.a)
        ]
        count = min(self.size if self.size <= FEW else 2, len(self._batch.a[0]))
        self._samples = range(self.size - count + 1, self.size + 1)

    def has(self, quantity: Quantity) -> bool:
        if quantity.weight:
            return self.network.has(quantity.weight) and quantity.sample in (0, *self._samples)
        return quantity.layer <= self.depth and quantity.neuron < self.sizes[quantity.layer]

    def value(self, quantity: Quantity) -> float:
        story, (kind, layer, k, _j, sample) = self.story, quantity
        if sample:
            delta, source = self._factors(quantity)
            return delta * source
        if quantity.weight:
            values = {"w": story.change.old, "∇": story.gradient, "new": story.change.new}[kind]
            return float(values[self.network.place_of(quantity.weight)])
        if kind == "slope":
            return story.slope(layer, k)
        return float(
            story.y[k] if kind == "y" else {"z": story.z, "a": story.a, "δ": story.delta}[kind][layer][k]
        )

    def name(self, quantity: Quantity) -> str:
        kind, layer, k = quantity[:3]
        if quantity.weight:
            return "[∇]" * (kind == "∇") + weight_symbol(self.sizes, quantity.weight)
        if kind == "slope":
            return f"∂{symbol(self.sizes, 'a', layer, k)}/∂{symbol(self.sizes, 'z', layer, k)}"
        if kind == "y":
            return f"[y_{subscript_of(self.sizes, layer, k)}]"
        return symbol(self.sizes, kind, layer, k)

    def _factors(self, gradient: Quantity) -> tuple[float, float]:
        """One sample's δ, and its input to the weight."""
        _kind, layer, k, j, sample = gradient
        row, inputs = sample - self.size - 1, self._batch.a[layer - 1]
        return float(self._batch.delta[layer][row, k]), float(inputs[row, j]) if j < inputs.shape[1] else 1.0

    # Where a number came from

    def unfolded(self, quantity: Quantity) -> list[Row]:
        story, (kind, layer, k, _j, sample) = self.story, quantity
        name, result = self.name(quantity), f"= {number(self.value(quantity))}"
        if sample:
            return [Row(name, f"= {self._product(quantity)}", result, self._sample_title(sample))]
        if kind == "∇" and self.size > 1:
            parts = [quantity._replace(sample=each) for each in self._samples]
            terms = ["…"] * (len(parts) < self.size) + [
                signed(self._product(p), self.value(p)) for p in parts
            ]
            total = " + ".join(terms)
            return [Row(name, f"= {total}" if self._sums else f"= ({total}) / {self.size}", result)]
        if quantity.weight and kind != "w":
            gradient, *update = story.updated(quantity.weight)
            return update if kind == "new" else [gradient._replace(left=name)]
        if kind in ("z", "a") and layer:
            return story.forward(layer, k)[: 1 + (kind == "a")]
        if kind == "δ":
            return story.backward(layer, k)
        if kind == "slope":
            formula = story.slope_text(layer, k)
            return [Row(name, f"= {formula}" * (f"= {formula}" != result), result)]
        return [Row(name, "", result)]

    def _product(self, gradient: Quantity) -> str:
        return "·".join(map(factor, self._factors(gradient)))

    def _sample_title(self, sample: int) -> str:
        return _("sample {number:,}").format(number=sample)

    @property
    def _sums(self) -> bool:
        return self.network.net.descent.sums

    def feeds(self, source: Quantity, target: Quantity) -> bool:
        """Whether `source` stands in the arithmetic that `target` unfolds into."""
        kind, layer, k, j, sample = target
        place = source[:3]
        if kind in ("z", "a"):
            is_shared = layer == self.depth and self.network.net.softmax
            is_sum = kind == "a" and source[:2] == ("z", layer) and (is_shared or source.neuron == k)
            return is_sum or place == ("w", layer, k) or source[:2] == ("a", layer - 1)
        if kind == "slope":
            return place == ("a", layer, k)
        if kind == "δ" and layer == self.depth:
            return place in (("a", layer, k), ("y", layer, k), ("slope", layer, k))
        if kind == "δ":
            is_weight = source[:2] == ("w", layer + 1) and source.source == k
            return is_weight or place == ("slope", layer, k) or source[:2] == ("δ", layer + 1)
        if kind == "∇" and self.size > 1 and not sample:
            return source[:4] == target[:4] and source.sample > 0
        if kind == "∇":
            return sample in (0, self.size) and place in (("δ", layer, k), ("a", layer - 1, j))
        if kind == "new" and self.size == 1 and j == self.sizes[layer - 1] and place == ("δ", layer, k):
            return True
        return kind == "new" and source in (Quantity("w", layer, k, j), Quantity("∇", layer, k, j))

    # The matrices

    @cached_property
    def folds(self) -> list[Fold]:
        layers = range(1, self.depth + 1)
        return [
            self._in_rows("sample", _("Sample")),
            *map(self._forward, layers),
            self._in_rows("loss", _("Loss")),
            *map(self._backward, reversed(layers)),
            *map(self._update, layers),
        ]

    def _in_rows(self, phase: str, title: str) -> Fold:
        rows = [row for section in self.story.of_phase(phase) for row in section.rows]
        gist = ",  ".join(
            f"{row.left} {row.result or row.body}" for row in rows if row.left in ("[y]", "[L]")
        )
        return Fold(phase, title, gist, rows, [])

    def _whole(self, letter: str, layer: int) -> str:
        return "[x]" if layer == 0 else f"[{letter}]" + f"[^({layer})]" * (self.depth > 1)

    def _block(self, caption: str, layer: int, rows: list[list[Quantity]], *, is_cut: bool = False) -> Block:
        """Its rows are the neurons of `layer`."""
        entries = [[Entry(each, number(self.value(each))) for each in row] for row in rows]
        names = [subscript_of(self.sizes, layer, k) for k in self.shown[layer]] * self._is_cut(layer)
        return Block(caption, entries, names, is_cut)

    def _is_cut(self, layer: int) -> bool:
        return len(self.shown[layer]) < self.sizes[layer]

    def _vector(self, kind: str, layer: int, caption: str = "") -> Block:
        rows = [[Quantity(kind, layer, k)] for k in self.shown[layer]]
        return self._block(caption or self._whole(kind, layer), layer, rows)

    def _weights(self, kind: str, layer: int, letter: str, caption: str = "", sample: int = 0) -> Block:
        """Of a layer's W, or of its b."""
        sources = self.shown[layer - 1] if letter == "W" else [self.sizes[layer - 1]]
        rows = [[Quantity(kind, layer, k, j, sample) for j in sources] for k in self.shown[layer]]
        caption = caption or "[∇]" * (kind == "∇") + self._whole(letter, layer)
        return self._block(caption, layer, rows, is_cut=letter == "W" and self._is_cut(layer - 1))

    def _forward(self, layer: int) -> Fold:
        W, b = (self._weights("w", layer, letter) for letter in "Wb")
        below, z = self._vector("a", layer - 1), self._vector("z", layer)
        output = self.network.activation_of(layer).formula.in_numbers({"z": "[z]"})
        if layer == self.depth and self.network.net.softmax:
            output = _("softmax") + "([z])"
        a = self._vector("a", layer, f"{self._whole('a', layer)} = {output}")
        return Fold(
            f"forward-{layer}",
            _("Forward {number}").format(number=layer),
            f"{z.caption} = {W.caption}{below.caption} + {b.caption},  {a.caption}",
            [],
            [[W, below, "+", b, "=", z], ["→", _result(a)]],
        )

    def _backward(self, layer: int) -> Fold:
        net, slope = self.network.net, self._vector("slope", layer, "∂[a]/∂[z]")
        if layer < self.depth:
            rows = [
                [Quantity("w", layer + 1, k, j) for k in self.shown[layer + 1]] for j in self.shown[layer]
            ]
            caption = self._whole("W", layer + 1) + "[^T]"
            turned = self._block(caption, layer, rows, is_cut=self._is_cut(layer + 1))
            blame: Equation = [turned, self._vector("δ", layer + 1), "⊙", slope]
        else:
            blame = [self._vector("a", layer), "−", self._vector("y", layer, "[y]")]
            has_slope = net.squared and self.network.output is not LINEAR
            if has_slope or self.story.is_doubled:
                blame = ["2·(" if self.story.is_doubled else "(", *blame, ")"]
            blame += ["⊙", slope] if has_slope else []
        delta = _result(self._vector("δ", layer))
        equations = [[*blame, "=", delta]]
        if self.size > 1:
            equations += [self._over_batch(layer, letter) for letter in self._learning]
        gist = " ".join(part if isinstance(part, str) else part.caption for part in blame)
        title = _("Back {number}").format(number=layer)
        return Fold(f"backward-{layer}", title, f"{delta.caption} = {gist}", [], equations)

    @property
    def _learning(self) -> str:
        return "Wb" if self.network.net.learns_bias else "W"

    def _over_batch(self, layer: int, letter: str) -> Equation:
        terms: Equation = ["…"] * (len(self._samples) < self.size)
        for sample in self._samples:
            terms += ["+"] * bool(terms)
            terms.append(self._weights("∇", layer, letter, self._sample_title(sample), sample))
        combined = terms if self._sums else ["(", *terms, f") / {self.size}"]
        return [*combined, "=", _result(self._weights("∇", layer, letter))]

    def _update(self, layer: int) -> Fold:
        how, equations = self.network.net.descent, list[Equation]()
        # With its bias, one sample's plain step would not fit a line. The old weights stand further up.
        is_brief = self.size == 1 and how.is_plain and self.network.net.learns_bias
        for letter in self._learning:
            name, by = self._whole(letter, layer), self._whole("δ", layer)
            old, gradient = (self._weights(kind, layer, letter) for kind in ("w", "∇"))
            new = _result(self._weights("new", layer, letter, _("new {symbol}").format(symbol=name)))
            if self.size == 1:
                source = f"\u2009{self._whole('a', layer - 1)}[^T]" * (letter == "W")
                gradient = gradient._replace(caption=f"{gradient.caption} = {by}{source}")
            if not how.is_plain:
                equations.append([old, ",", gradient, "→", new])
            elif not is_brief:
                equations.append([old, f"− {factor(how.rate)}·", gradient, "=", new])
            elif letter == "W":
                equations.append([gradient, "→", new._replace(caption=f"{name} − [η]·[∇]{name}")])
            else:
                equations.append([",", new._replace(caption=f"{name} − [η]·{by}")])
        rule, name = self.story.change.formulas("[∇]"), self._whole("W", layer)
        gist = f"{name} ← {name} − [η]·[∇]{name}" if how.is_plain else f"{rule[-1].left} {rule[-1].body}"
        rows = rule if layer == 1 and not how.is_plain else []
        return Fold("update", _("Update {number}").format(number=layer), gist, rows, equations)


def _result(block: Block) -> Block:
    return block._replace(is_result=True)
