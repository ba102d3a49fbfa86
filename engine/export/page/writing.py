"""Packs a page's frames with the style and the script that draw them."""

import base64
import hashlib
import html
import tomllib
from importlib.resources import files
from pathlib import Path
from string import Template

import numpy as np

from neuronscope.engine import VERSION, looks
from neuronscope.engine.analysis import comparison
from neuronscope.engine.export.page import check_ending
from neuronscope.engine.export.page.canvas import CLASS_COLOURS, SIDE, Json, class_colour
from neuronscope.engine.export.page.frames import packed, packed_film
from neuronscope.engine.export.page.picture import FIRST_LETTER
from neuronscope.engine.export.page.subject import Page, Panel
from neuronscope.engine.files import write_bytes
from neuronscope.engine.i18n import N_, _, language
from neuronscope.engine.notation import MARK, SYMBOLS, column_title, feature_title
from neuronscope.engine.runs.experiment import Experiment

RESOURCES = files("neuronscope.resources")
SPEEDS = 0.5, 1, 2, 5, 10, 20, 50  # frames a second
FRAME_HEIGHT = 660
MOST_NAMES, LONGEST_SETTING = 8, 40
SHOWS_PROGRAM = N_(
    "The page shows the program's source, and the data that it trained on, to whoever gets it."
)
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
    "compare": N_("Compare"),
    "light": N_("Light theme"),
    "dark": N_("Dark theme"),
    "source": N_("Your program"),
    "no_script": N_("This page needs JavaScript, in a browser from 2024 or later."),
}


def export_page(page: Page | Panel, path: Path) -> None:
    check_ending(path)
    write_bytes(path, as_html(page).encode(errors="replace"))


def what_it_shows(page: Page | Panel) -> str:
    """For whoever is about to pass it on."""
    if isinstance(page, Panel) or (page.verdict and page.verdict.source):
        return _(SHOWS_PROGRAM)
    return columns_shown(page.run.experiment)


def columns_shown(experiment: Experiment) -> str:
    data, columns = experiment.data, experiment.features
    names = [feature_title(data.features[column]) for column in columns[:MOST_NAMES]]
    names += [*["…"] * (len(columns) > MOST_NAMES), *map(column_title, data.targets or [data.label])]
    text = _("The page shows the data to whoever gets it: {columns}. Other columns are left out.")
    return text.format(columns=", ".join(names))


def as_frame(page: Page | Panel) -> str:
    """For a notebook. In a frame of its own, its style and its keys keep to themselves."""
    title, whole = html.escape(_title(page)), html.escape(as_html(page))
    style = f"width: 100%; height: {FRAME_HEIGHT}px; border: 0; border-radius: 10px"
    return f'<iframe title="{title}" sandbox="allow-scripts" style="{style}" srcdoc="{whole}"></iframe>'


def as_html(page: Page | Panel) -> str:
    """Users' text travels packed, and the script sets it as text. Only the title is in the markup."""
    content: Json = {
        "side": SIDE,
        "firstLetter": FIRST_LETTER,
        "formulaMarks": MARK.pattern,
        "symbols": {
            name: (looks.SYMBOL_COLOURS.get(name, "ink"), name in SYMBOLS and _(SYMBOLS[name]))
            for name in SYMBOLS | looks.SYMBOL_COLOURS
        },
        "speeds": [(speed, _speed_text(speed)) for speed in SPEEDS],
    }
    with np.errstate(all="ignore"):
        if isinstance(page, Panel):
            film = packed(content | {"verdict": page._asdict()})
        else:
            film = packed_film(page, content | _beside_the_plots(page))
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
        content=base64.b64encode(film).decode(),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _beside_the_plots(page: Page) -> Json:
    content: Json = {"settings": _settings(page), "comparison": page.comparison}
    if verdict := page.verdict:
        has_step = verdict.step is not None and page.run.at(verdict.step).step == verdict.step
        button = _("Go to step {step:,}").format(step=verdict.step) if has_step else ""
        content["verdict"] = verdict._asdict() | {"button": button}
    return content


def _read(name: str) -> str:
    return (RESOURCES / name).read_text("utf-8")


def _variables(colours: looks.Colours) -> str:
    named = vars(colours) | {class_colour(place): colours.of_class(place) for place in range(CLASS_COLOURS)}
    return " ".join(f"--{name}: {colour};" for name, colour in named.items())


def _speed_text(speed: float) -> str:
    return _("1 step in 2 s") if speed < 1 else _("{count:,} per second").format(count=speed)


def _title(page: Page | Panel) -> str:
    if isinstance(page, Panel):
        return page.title
    experiment = page.run.experiment
    return f"{page.title or experiment.data.name} · {_(experiment.kind.title)}"


def _settings(page: Page) -> str:
    said = (
        _("{setting} {value}").format(setting=row.title, value=row.cells[0])
        for row in comparison.particulars(page.run.experiment)
    )
    return " · ".join(text if len(text) <= LONGEST_SETTING else text[:LONGEST_SETTING] + "…" for text in said)
