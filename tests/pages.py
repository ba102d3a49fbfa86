"""Reads a web page back, as its script does."""

import base64
import json
import re
import zlib
from itertools import accumulate
from operator import or_

import numpy as np


def unpacked(html):
    content = re.search(r'<script id="content"[^>]*>([^<]*)<', html)[1]
    film = json.loads(zlib.decompress(base64.b64decode(content)))
    for holder in (film, *film["planes"]) if "frames" in film else ():
        holder["frames"] = list(accumulate(holder["frames"], or_))
    return film


def scale_of(axis):
    """The slope and the intercept from units to values, by the ticks' own labels."""
    spots, labels = zip(*axis["ticks"], strict=True)
    return np.polyfit(spots, [float(label.replace("−", "-")) for label in labels], 1)


def values(units, axes):
    """What a reader would take these places for."""
    across, up = np.reshape(units, (-1, 2)).T
    return np.column_stack(
        [np.polyval(scale_of(axes["across"]), across), np.polyval(scale_of(axes["up"]), up)]
    )


def units(places, axes):
    slopes, intercepts = np.transpose([scale_of(axes["across"]), scale_of(axes["up"])])
    return (np.asarray(places) - intercepts) / slopes
