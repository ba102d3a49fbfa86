"""Places in a network, and their symbols. Layers count from 1, as layer 0 is the inputs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

LONGEST_SUBSCRIPT = 10


class Sizes(tuple[int, ...]):
    """Of each layer, the inputs first. Where each output is a class's, it also holds their subscripts."""

    classes: tuple[str, ...] = ()

    def of_classes(self, names: Sequence[str]) -> "Sizes":
        """Only letters, digits and signs of a name enter a formula. If those clash, outputs are numbered.

        >>> Sizes((4, 2)).of_classes(["Iris-setosa", "[b]ig_one"]).classes
        ('setosa', 'bigone')
        """
        named, words = Sizes(self), [re.sub(r"[^\w\s.+-]|_", "", name).strip() for name in names]
        last_words = [re.split(r"(?<=\w)[\s-]+", word)[-1] for word in words]
        for choice in (
            (words, last_words) if max(map(len, words)) <= LONGEST_SUBSCRIPT else (last_words, words)
        ):
            marks = tuple(word[:LONGEST_SUBSCRIPT] for word in choice)
            if all(marks) and len(set(marks)) == len(marks) == self[-1]:
                named.classes = marks
                break
        return named


class Weight(NamedTuple):
    """Into `neuron` of `layer`, from `source` in the layer below. The source after the last is the bias."""

    layer: int
    neuron: int
    source: int


def subscript_of(sizes: tuple[int, ...], layer: int, index: int) -> str:
    """A class's name for its output, so that digit 4 has z₄. Any other place counts from 1."""
    classes = sizes.classes if isinstance(sizes, Sizes) and layer == len(sizes) - 1 else ()
    return classes[index] if classes else str(index + 1)


def symbol(sizes: tuple[int, ...], letter: str, layer: int, index: int | str) -> str:
    """
    >>> symbol((2, 4, 1), "a", 1, 0), symbol((2, 4, 1), "a", 0, 1), symbol((2, 3), "z", 1, 2)
    ('[a_1][^(1)]', '[x_2]', '[z_3]')
    """
    below = subscript_of(sizes, layer, index) if isinstance(index, int) else index
    if layer == 0:
        return f"[x_{below}]"
    return f"[{letter}_{below}]" + (f"[^({layer})]" if len(sizes) > 2 else "")


def is_bias(sizes: tuple[int, ...], weight: Weight) -> bool:
    return weight.source == sizes[weight.layer - 1]


def weight_symbol(sizes: tuple[int, ...], weight: Weight) -> str:
    if is_bias(sizes, weight):
        return symbol(sizes, "b", weight.layer, weight.neuron)
    into = subscript_of(sizes, weight.layer, weight.neuron)
    return symbol(sizes, "w", weight.layer, f"{into},{weight.source + 1}")


def every_weight(sizes: tuple[int, ...]) -> list[Weight]:
    """In the order of the parameters."""
    return [
        Weight(layer, neuron, source)
        for layer in range(1, len(sizes))
        for neuron in range(sizes[layer])
        for source in range(sizes[layer - 1] + 1)
    ]


def place_of(sizes: tuple[int, ...], weight: Weight) -> int:
    """Among the parameters."""
    earlier = sum(sizes[layer] * (sizes[layer - 1] + 1) for layer in range(1, weight.layer))
    return earlier + weight.neuron * (sizes[weight.layer - 1] + 1) + weight.source


def weight_at(sizes: tuple[int, ...], place: int) -> Weight:
    """
    >>> weight_at((2, 4, 1), 13) == every_weight((2, 4, 1))[13]
    True
    """
    layer = 1
    while place >= (count := sizes[layer] * (sizes[layer - 1] + 1)):
        layer, place = layer + 1, place - count
    return Weight(layer, *divmod(place, sizes[layer - 1] + 1))
