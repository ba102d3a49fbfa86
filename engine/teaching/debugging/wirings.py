"""Every way in which a program's variables could be the layers of a model."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice, product
from typing import NamedTuple

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Mask
from neuronscope.engine.teaching.debugging.stretches import Stretch, weights_of
from neuronscope.engine.teaching.debugging.trace import Variable

NONE = -1  # as the place of a bias
MOST_LAYERS, MOST_WIRINGS, MOST_LOOSE = 5, 4000, 7


class Piece(NamedTuple):
    places: Indices  # among all the numbers, in the shape that the program keeps them in
    parts: frozenset[int]  # a number for each row or scalar that it takes up


@dataclass(frozen=True, eq=False)
class Wiring:
    variables: list[Variable]  # whose numbers, side by side, the places count through
    shapes: list[tuple[int, ...]]
    layers: tuple[Indices, ...]  # a row for each neuron: the places of its weights, then of its bias
    bias_input: float = 1.0  # −1 where the program keeps a threshold

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return self.layers[0].shape[1] - 1, *(len(layer) for layer in self.layers)

    @cached_property
    def places(self) -> Indices:
        return np.concatenate([layer.ravel() for layer in self.layers])

    @cached_property
    def is_bias(self) -> Mask:
        return np.concatenate(
            [(np.indices(each.shape)[1] == each.shape[1] - 1).ravel() for each in self.layers]
        )

    @cached_property
    def signs(self) -> Floats:
        return np.where(self.is_bias, self.bias_input, 1.0)

    @cached_property
    def _starts(self) -> Indices:
        return np.cumsum([0, *(int(np.prod(shape)) for shape in self.shapes)])

    @cached_property
    def used(self) -> list[Variable]:
        owners = np.searchsorted(self._starts, self.places[self.places != NONE], side="right") - 1
        return [self.variables[owner] for owner in dict.fromkeys(owners.tolist())]

    @property
    def has_spare_neuron(self) -> bool:
        """Whether the program keeps weights for one more hidden neuron, whose output it sets to 1."""
        return sum(each.values[0].size for each in self.used) > int((self.places != NONE).sum())

    @property
    def title(self) -> str:
        return ", ".join(dict.fromkeys(re.sub(r"\[\d+\](?=[.\[])", "[…]", each.name) for each in self.used))

    def at(self, looks: Indices) -> Floats:
        return weights_of(self.variables, looks)[:, self.places] * self.signs

    def owner(self, parameter: int) -> tuple[Variable, str]:
        """And the number's name in the program, such as w[1]."""
        place = int(self.places[parameter])
        if place == NONE:
            return self.used[0], "b"
        owner = int(np.searchsorted(self._starts, place, side="right")) - 1
        variable, shape = self.variables[owner], self.shapes[owner]
        index = np.unravel_index(place - self._starts[owner], shape) if np.prod(shape) > 1 else ()
        return variable, variable.name + "".join(f"[{each}]" for each in index)


def wirings(stretch: Stretch, more: list[Variable]) -> list[list[Wiring]]:
    """Of what moves and `more`, in tiers: first those with the most learners, and the least else."""
    both = np.concatenate([stretch.looks - 1, stretch.looks])
    variables = [each for each in stretch.movers + stretch.changers[:8] + more if each.is_steady(both)]
    shapes = [each.values[int(each.versions(stretch.looks[0]))].shape for each in variables]
    starts = np.cumsum([0, *(int(np.prod(shape)) for shape in shapes)])
    whole = [np.arange(starts[k], starts[k + 1]).reshape(shape).squeeze() for k, shape in enumerate(shapes)]
    moving = {k for k, each in enumerate(variables) if each not in stretch.idlers}
    learners = [each for each in stretch.learners if each in stretch.movers] or stretch.learners
    learners = learners + stretch.overwritten
    learning = {k for k, each in enumerate(variables) if each in learners} or moving
    levels: dict[tuple[int, ...], list[Wiring]] = defaultdict(list)
    seen, pieces = set(), _pieces(variables, whole)
    trimmed = list(_without_spare_neuron(stretch, variables, whole))
    found = (
        *_loose(stretch, variables, whole),
        *islice(_chains(pieces, ()), MOST_WIRINGS),
        *(each for _k, piece in trimmed for each in islice(_chains(pieces, (), piece), MOST_WIRINGS)),
    )
    for layers in found:
        places = np.concatenate([layer.ravel() for layer in layers])
        counts = np.bincount(np.searchsorted(starts, places[places != NONE], side="right") - 1)
        owners = set(np.flatnonzero(counts).tolist())
        key = places.tobytes(), tuple(layer.shape for layer in layers)
        spare = {k for k, piece in trimmed if len(layers) > 1 and layers[0][0, 0] in piece.parts}
        if key not in seen and owners & moving and all(counts[k] == whole[k].size for k in owners - spare):
            seen.add(key)
            firsts = np.searchsorted(starts, [layer[0, 0] for layer in layers], side="right") - 1
            has_idle_layer = len(layers) > 1 and not set(firsts.tolist()) <= moving
            has_bias = any(layer[0, -1] != NONE for layer in layers)
            for sign in (1.0, -1.0)[: 1 + has_bias]:
                levels[len(owners & learning), -has_idle_layer, -len(owners & moving - learning)].append(
                    Wiring(variables, shapes, layers, sign)
                )
    for level in levels.values():
        level.sort(
            key=lambda each: (
                len(set(each.used) & set(more)),
                len(each.layers),
                each.sizes[-1],
                NONE in each.places,
                -each.bias_input,
            )
        )
    return [levels[key] for key in sorted(levels, reverse=True)]


def idle_weights(stretch: Stretch) -> list[Variable]:
    """Constants that stand where a weight or a bias would: perhaps their update is missing."""
    moving = {stretch.symbol(each) for each in stretch.movers + stretch.changers}
    symbols = stretch.source.multiplied(stretch.statements) | {s for s in moving if s.startswith(".")}
    symbols |= {".weight", ".bias"} if symbols & {".weight", ".bias"} else set()
    added = set()
    for terms in stretch.source.sums(stretch.statements):
        if any(moving & set(term.symbols) for term in terms if not term.is_bare):
            others = [term for term in terms if term.is_added and not moving & set(term.symbols)]
            added |= {symbol for term in others for symbol in term.symbols}
    lists = {each.name.rpartition("[")[0] for each in stretch.movers if re.search(r"\[\d+\]$", each.name)}
    values = {each: each.values[int(each.versions(stretch.first))] for each in stretch.idlers}
    idle = [
        each
        for each, value in values.items()
        if "()." not in each.name
        and value.size <= 100_000
        and (".params[" not in each.name or each.name.rpartition("[")[0] in lists)
        and (
            stretch.symbol(each) in added
            or each.name.rpartition("[")[0] in lists
            or (stretch.symbol(each) in symbols and value.ndim)
        )
    ]
    return list({(values[each].tobytes(), stretch.symbol(each)): each for each in idle}.values())[:8]


def _pieces(variables: list[Variable], whole: list[Indices]) -> list[Piece]:
    """Each variable; neurons' own vectors, stacked into a layer; and layers that one array holds."""
    found = list(whole)
    siblings = defaultdict(list)
    for variable, places in zip(variables, whole, strict=True):
        siblings[re.sub(r"\[\d+\](?!.*\[\d+\])", "[]", variable.name), places.shape].append(places)
    found += [np.array(rows) for rows in siblings.values() if len(rows) > 1 and rows[0].ndim < 2]
    numbered: dict[object, list[Indices]] = defaultdict(list)
    for variable, places in sorted(zip(variables, whole, strict=True), key=lambda each: each[0].name):
        numbered[re.sub(r"\d+$", "", variable.name), places.shape] += [places] * (places.ndim == 1)
    found += [np.array(rows[:count]) for rows in numbered.values() for count in range(2, len(rows) + 1)]
    found += [part for each in whole if each.ndim > 1 and len(each) <= 3 and len(whole) > 1 for part in each]
    return [Piece(each, frozenset(each.ravel().tolist())) for each in found if each.ndim <= 2]


def _without_spare_neuron(
    stretch: Stretch, variables: list[Variable], whole: list[Indices]
) -> Iterator[tuple[int, Piece]]:
    """A hidden neuron's output may be set to 1, for the next layer's bias. Its weights then do nothing."""
    ends = np.array([stretch.looks[0] - 1, stretch.looks[-1]])
    pinned = {each.pinned[1] for each in stretch.pins if each.pinned}
    for k, (variable, places) in enumerate(zip(variables, whole, strict=True)):
        if places.ndim == 2 and variable in stretch.movers and len(variables) > 1:
            is_still = np.equal(*variable.series(ends)).reshape(places.shape)
            for axis, end in product((0, 1), (-1, 0)):
                stands = is_still.take(end, axis).all() and is_still.sum() == places.shape[1 - axis]
                if stands or (end in pinned and places.shape[axis] > 2):
                    yield k, Piece(np.delete(places, end, axis), frozenset(places.ravel().tolist()))


def _chains(
    pieces: list[Piece], below: tuple[Indices, ...], first: Piece | None = None
) -> Iterator[tuple[Indices, ...]]:
    for piece in [first] if first else pieces:
        rest = [other for other in pieces if other.parts.isdisjoint(piece.parts)]
        matrix = np.atleast_2d(piece.places)
        for weights in (matrix, matrix.T)[: 1 + (matrix.size > 1)]:
            neurons, width = weights.shape
            ways = [
                (
                    np.column_stack([weights, other.places.ravel()]),
                    [p for p in rest if p.parts.isdisjoint(other.parts)],
                )
                for other in rest
                if other.places.ndim < 2 and other.places.size == neurons
            ]
            ways += [(np.roll(weights, -1, axis=1), rest), (weights, rest)] if width > 1 else []
            ways.append((np.column_stack([weights, np.full(neurons, NONE)]), rest))
            for layer, left in ways:
                if not below or layer.shape[1] - 1 == len(below[-1]):
                    yield (*below, layer)
                    if len(below) + 1 < MOST_LAYERS and neurons > 1:
                        yield from _chains(left, (*below, layer))


def _loose(
    stretch: Stretch, variables: list[Variable], whole: list[Indices]
) -> Iterator[tuple[Indices, ...]]:
    """Weights that are each a variable, in the order of the sums that they stand in, or of their names."""
    scalars = {
        each.name: int(places) for each, places in zip(variables, whole, strict=True) if not places.ndim
    }
    by_symbol = {stretch.symbol(each): scalars[each.name] for each in variables if each.name in scalars}
    neurons = []
    for terms in stretch.source.sums(stretch.statements):
        places = (
            [scalars[each] for each in term.attributes if each in scalars]
            or [by_symbol[each] for each in term.symbols if each in by_symbol]
            for term in terms
        )
        known = [
            (each[0], term.is_bare) for each, term in zip(places, terms, strict=True) if len({*each}) == 1
        ]
        weights = list(dict.fromkeys(place for place, is_bare in known if not is_bare))
        neuron = [*weights, next((place for place, is_bare in known if is_bare), NONE)]
        if weights and len(terms) > 1 and len(set(neuron)) == len(neuron) and neuron not in neurons:
            neurons.append(neuron)
            yield (np.array([neuron]),)
    neurons = [each for each in neurons if len(each) > 2 or each[-1] != NONE]
    for count in range(2, len(neurons)):
        hidden = neurons[:count]
        for outputs in (neurons[count : count + 1], neurons[count : count + 2]):
            if len(set(map(len, hidden))) == 1 and set(map(len, outputs)) == {count + 1}:
                yield np.array(hidden), np.array(outputs)
    named = [scalars[name] for name in sorted(scalars)][:MOST_LOOSE]
    for count in range(len(named), max(len(named) - 3, 1), -1):
        for chosen in combinations(named, count):
            yield (np.array([[*chosen, NONE]]),)
            for bias in chosen:
                yield (np.array([[*(place for place in chosen if place != bias), bias]]),)
