"""Which steps to film, and frames into an animated GIF."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from neuronscope.engine.arrays import Floats
from neuronscope.engine.files import replacing
from neuronscope.engine.progress import report
from neuronscope.engine.runs.timeline import Timeline

MOST_FRAMES = 120
PROBES = 200
EVEN_SHARE = 0.15  # of the frames go by the clock, so that a quiet stretch is still seen to pass
HUGE = 1e150
LAST_FRAME_MILLISECONDS = 1500


def steps_to_film(run: Timeline, first: int, last: int) -> list[int]:
    """Every step of a short stretch. In a long one, about as much changes between any two frames."""
    last = run.at(last).step
    first = min(first, last)
    if last - first < MOST_FRAMES:
        return _kept(run, range(first, last + 1))
    span = last - first  # most runs change fastest at first, so probes crowd there as well
    offsets = np.r_[np.linspace(0, span, PROBES), np.geomspace(1, span, PROBES)]
    probes = first + np.unique(np.rint(offsets).astype(np.int64))
    shares = EVEN_SHARE * (probes - first) / span + (1 - EVEN_SHARE) * _progress(run, probes.tolist())
    wanted = np.rint(np.interp(np.linspace(0, shares[-1], MOST_FRAMES), shares, probes)).astype(np.int64)
    # Frames that fall on one step are spread over the next ones.
    places = np.arange(MOST_FRAMES)
    steps: list[int] = (
        np.minimum(np.maximum.accumulate(wanted - places), last - places[-1]) + places
    ).tolist()
    return _kept(run, steps)


def _kept(run: Timeline, steps: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(run.nearest(step, -1) for step in steps))


def _progress(run: Timeline, steps: list[int]) -> Floats:
    """From 0 to 1, by how the model's outputs move.

    Half is the way that they travel. Jitter swells that, so the other half is how near to their end they get.
    """
    part, outputs = run.learner.problem.train.sample, []
    for done, step in enumerate(steps):
        report(done / len(steps))
        outputs.append(np.nan_to_num(run.at(step).model.respond_to(part).output).clip(-HUGE, HUGE))
    travelled = np.cumsum([0.0, *map(_distance, outputs, outputs[1:])])
    left = np.minimum.accumulate([_distance(each, outputs[-1]) for each in outputs])
    progress: Floats = (travelled / (travelled[-1] or 1) + (left[0] - left) / (left[0] or 1)) / 2
    return progress


def _distance(first: Floats, second: Floats) -> float:
    """Relative to their size, or a run that diverges would spend every frame on its last steps."""
    return float(np.abs(first - second).sum() / (np.abs(first).sum() + np.abs(second).sum() or 1))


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
