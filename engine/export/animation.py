"""Frames into an animated GIF."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from neuronscope.engine.files import replacing
from neuronscope.engine.progress import report

MOST_FRAMES = 120
LAST_FRAME_MILLISECONDS = 1500


def steps_to_film(first: int, last: int) -> list[int]:
    """
    >>> steps_to_film(3, 6), len(steps_to_film(0, 10**8))
    ([3, 4, 5, 6], 120)
    """
    return [round(step) for step in np.linspace(first, last, min(last - first + 1, MOST_FRAMES)).tolist()]


class Film:
    def __init__(self, frames_per_second: int) -> None:
        self._milliseconds = 1000 // frames_per_second
        self._frames: list[Image.Image] = []

    def __len__(self) -> int:
        return len(self._frames)

    def add(self, pixels: NDArray[np.uint8]) -> None:
        self._frames.append(Image.fromarray(pixels))

    def write(self, path: Path) -> None:
        palette = self._palette()

        def frames() -> Iterator[Image.Image]:
            for index, frame in enumerate(self._frames):
                report(index / len(self))
                yield frame.quantize(palette=palette, dither=Image.Dither.NONE)

        rest = frames()
        durations = [self._milliseconds] * (len(self) - 1) + [LAST_FRAME_MILLISECONDS]
        with replacing(path) as file:
            next(rest).save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)

    def _palette(self) -> Image.Image:
        """One palette for all, or still parts would flicker."""
        some = [self._frames[index] for index in np.linspace(0, len(self) - 1, 4).astype(int)]
        sheet = Image.fromarray(np.vstack([np.asarray(frame)[::2, ::2] for frame in some]))
        return sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
