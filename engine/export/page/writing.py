"""Packs a page's frames with the style and the script that draw them."""

import base64
import hashlib
import html
import json
import tomllib
import zlib
from importlib.resources import files
from pathlib import Path
from string import Template

import numpy as np

from neuronscope.engine import VERSION, looks
from neuronscope.engine.analysis import comparison
from neuronscope.engine.errors import InputError
from neuronscope.engine.export.page.canvas import CLASS_COLOURS, SIDE, Json, class_colour
from neuronscope.engine.export.page.frames import film
from neuronscope.engine.export.page.picture import FIRST_LETTER
from neuronscope.engine.export.page.subject import Page, Panel
from neuronscope.engine.files import write_bytes
from neuronscope.engine.i18n import N_, _, language
from neuronscope.engine.notation import MARK, SYMBOLS, column_title, feature_title

ENDINGS = ".html", ".htm"
RESOURCES = files("neuronscope.resources")
SPEEDS = 0.5, 1, 2, 5, 10, 20, 50  # frames a second
FRAME_HEIGHT = 660
MOST_NAMES, LONGEST_SETTING = 8, 60
WORDS = {
    "play": N_("Play"),
    "pause": N_("Pause"),
    "step": N_("Step"),
    "step_back": N_("Step back"),
    "epoch": N_("Next epoch"),
    "epoch_back": N_("Previous epoch"),
    "reset": N_("Reset to the start"),
    "end": N_("Jump to the end"),
    "speed": N_("Speed"),
    "timeline": N_("Timeline"),
    "this_step": N_("This step"),
    "arithmetic": N_("The arithmetic of this step"),
    "plane": N_("Data plane"),
    "chart": N_("Loss plot"),
    "light": N_("Light theme"),
    "dark": N_("Dark theme"),
    "source": N_("Your program"),
    "no_script": N_("This page needs JavaScript, in a browser from 2023 or later."),
}


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in ENDINGS:
        raise InputError(
            _("The name of a web page must end in .html, which {path} does not.").format(path=path)
        )


def export_page(page: Page, path: Path) -> None:
    check_ending(path)
    write_bytes(path, as_html(page).encode(errors="replace"))


def what_it_shows(page: Page) -> str:
    """For whoever is about to pass it on."""
    problem = page.run.learner.problem
    names = [
        *map(feature_title, problem.features[:MOST_NAMES]),
        *["…"] * (len(problem.features) > MOST_NAMES),
    ]
    names += map(column_title, problem.data.targets or [problem.data.label])
    text = _("The page shows the data to whoever gets it: {columns}. Other columns are left out.")
    if page.panel and page.panel.source:
        text = _("The page shows the program's source, and the data that it trained on, to whoever gets it.")
    return text.format(columns=", ".join(names))


def as_frame(page: Page) -> str:
    """For a notebook. In a frame of its own, its style and its keys keep to themselves."""
    return (
        f'<iframe title="{html.escape(_title(page))}" sandbox="allow-scripts" srcdoc="{html.escape(as_html(page))}"'
        f' style="width: 100%; height: {FRAME_HEIGHT}px; border: 0; border-radius: 10px"></iframe>'
    )


def as_html(page: Page) -> str:
    """Users' text travels packed, and the script sets it as text. Only the title is in the markup."""
    with np.errstate(all="ignore"):
        content = film(page)
    content |= {
        "side": SIDE,
        "firstLetter": FIRST_LETTER,
        "formulaMarks": MARK.pattern,
        "symbols": {
            name: (looks.SYMBOL_COLOURS.get(name, "ink"), _(SYMBOLS.get(name, name))) for name in _SYMBOLS
        },
        "speeds": [(speed, _speed_text(speed)) for speed in SPEEDS],
        "settings": _settings(page),
        "panel": page.panel and _panel(page.panel, page.run.end),
    }
    packed = zlib.compress(json.dumps(content, separators=(",", ":"), allow_nan=False).encode(), 4)
    script = "\n".join(_read(f"page/{name}.js") for name in ("plots", "player"))
    icons = tomllib.loads(_read("icons/icons.toml"))
    return Template(_read("page/page.html")).substitute(
        {key: html.escape(_(word)) for key, word in WORDS.items()},
        **{f"icon_{name.replace('-', '_')}": path for kind in icons.values() for name, path in kind.items()},
        language=language(),
        version=VERSION,
        title=html.escape(_title(page)),
        style=Template(_read("page/page.css")).substitute(
            light=_variables(looks.LIGHT),
            dark=_variables(looks.DARK),
            families=", ".join(f'"{family}"' for family in looks.FAMILIES),
        ),
        content=base64.b64encode(packed).decode(),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


_SYMBOLS = sorted({*SYMBOLS, *looks.SYMBOL_COLOURS})


def _read(name: str) -> str:
    return (RESOURCES / name).read_text("utf-8")


def _variables(colours: looks.Colours) -> str:
    named = vars(colours) | {class_colour(place): colours.of_class(place) for place in range(CLASS_COLOURS)}
    return " ".join(f"--{name}: {colour};" for name, colour in named.items())


def _speed_text(speed: float) -> str:
    return _("1 step in 2 s") if speed < 1 else _("{count:,} per second").format(count=speed)


def _title(page: Page) -> str:
    experiment = page.run.experiment
    return f"{page.title or experiment.data.name} · {_(experiment.kind.title)}"


def _settings(page: Page) -> str:
    said = (
        _("{setting} {value}").format(setting=row.title, value=row.cells[0])
        for row in comparison.particulars(page.run.experiment)
    )
    return " · ".join(text if len(text) <= LONGEST_SETTING else text[:LONGEST_SETTING] + "…" for text in said)


def _panel(panel: Panel, end: int) -> Json:
    has_step = panel.step is not None and panel.step <= end
    button = _("Go to step {step:,}").format(step=panel.step) if has_step else ""
    return panel._asdict() | {"button": button}
