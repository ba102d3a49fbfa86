"""All that can be found, read from the window's own tables."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple, cast

from PySide6.QtWidgets import QMenu

from neuronscope.engine.data.builtins import BUILTINS
from neuronscope.engine.i18n import N_, _, in_every_language
from neuronscope.engine.models.catalogue import MODELS
from neuronscope.engine.models.settings import SETTINGS
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets.keys import key_title
from neuronscope.gui.window.actions import COMMANDS, MENUS
from neuronscope.gui.window.data_panel import load_builtin
from neuronscope.gui.window.dialogs.lessons import begin_lesson, open_example
from neuronscope.gui.window.finder.matching import fit
from neuronscope.gui.window.finder.revealing import reveal_setting
from neuronscope.gui.window.lessons.course import examples, shelf
from neuronscope.gui.window.lessons.vocabulary import FIELDS
from neuronscope.gui.window.model_panel import choose_model
from neuronscope.gui.window.settings_panel import DATA_FIELDS
from neuronscope.gui.window.stage.scenes import SCENES
from neuronscope.gui.window.view_table import TABS

SET_IN_VIEWS = {"threshold": "results", "features": "features"}  # settings that the sidebar does not hold


class Entry(NamedTuple):
    title: str
    detail: str
    names: tuple[str, ...]  # in every language
    run: Callable[[], object] | None  # None: it does not apply now
    hints: tuple[str, ...] = ()  # other words for it, which count for less

    def fit(self, typed: str) -> float:
        by_hint = (0.4 * fit(typed, hint, forgiving=False) for hint in self.hints)
        return max([*(fit(typed, name) for name in self.names), *by_hint])


def found(listed: list[Entry], typed: str) -> list[Entry]:
    """The best first. What does not apply gives way to an equal that does."""
    if not typed.strip():
        return [entry for entry in listed if entry.run]
    fits = [(entry.fit(typed) * (1 if entry.run else 0.8), entry) for entry in listed]
    return [entry for share, entry in sorted(fits, key=lambda pair: -pair[0]) if share]


def entries(context: Context) -> list[Entry]:
    kinds = _views, _commands, _models, _settings, _datasets, _lessons, _examples
    return [entry for kind in kinds for entry in kind(context)]


def _entry(
    kind: str, key: str, title: str, run: Callable[[], object], applies: object = True, *hints: str
) -> Entry:
    """From untranslated words. The kind and the title may be typed together, as in “iris data”."""
    names = in_every_language(title)
    kinds = [f"{name} {word}" for name in names for word in in_every_language(kind)]
    others = [word for hint in hints if hint for word in in_every_language(hint)]
    return Entry(
        _(title), _(kind), (*names, key.replace("_", " ")), run if applies else None, (*kinds, *others)
    )


def _views(context: Context) -> Iterator[Entry]:
    for key, tab in TABS.items():
        suits = tab.suits(context.document.run.experiment)
        yield _entry(N_("View"), key, tab.title, partial(context.show_tab, key), suits, tab.line)


def _commands(context: Context) -> Iterator[Entry]:
    menus = {name: title for title, groups in MENUS.items() for group in groups for name in group}
    for name, command in COMMANDS.items():
        action, scene = context.actions[name], SCENES.get(name.removeprefix("scene-"))
        scene = scene if name.startswith("scene-") else None
        if name == "find" or (name in TABS and TABS[name].title == command.title):
            continue
        run = partial(_open_menu, context, name) if command.is_submenu else action.trigger
        kind, purpose = (N_("Scene"), scene.purpose) if scene else (N_("Command"), menus[name].strip("&"))
        entry = _entry(kind, name, command.title, run, action.isEnabled(), purpose)
        detail = "  ·  ".join(filter(None, [key_title(action.shortcut()), entry.detail]))
        yield entry._replace(title=action.text(), detail=detail, names=(*entry.names, action.text()))


def _open_menu(context: Context, name: str) -> None:
    frame = context.frame
    cast(QMenu, context.actions[name].menu()).popup(frame.mapToGlobal(frame.rect().center() / 2))


def _models(context: Context) -> Iterator[Entry]:

    for name, kind in MODELS.items():
        yield _entry(
            N_("Model"), name, kind.title, partial(choose_model, context.document, name), True, kind.summary
        )


def _settings(context: Context) -> Iterator[Entry]:
    experiment = context.document.experiment
    fields = [field for name, field in FIELDS.items() if name not in ("model", "data")]
    for field in (*fields, *(field for field in DATA_FIELDS if not field.name)):
        hints: Iterable[str] = (field.hint, *(title for _value, title in field.options))
        longer = SETTINGS[field.name].title if field.name in SETTINGS else field.title
        run = partial(reveal_setting, context, _(field.title))
        entry = _entry(N_("Setting"), field.name, field.title, run, field.applies(experiment), *hints)
        yield entry._replace(names=(*entry.names, *in_every_language(longer)))
    for name, view in SET_IN_VIEWS.items():
        applies = experiment.uses(name) and TABS[view].suits(experiment)
        yield _entry(N_("Setting"), name, SETTINGS[name].title, partial(context.show_tab, view), applies)


def _datasets(context: Context) -> Iterator[Entry]:
    for name, builtin in BUILTINS.items():
        run = partial(load_builtin, context.document, name)
        yield _entry(N_("Dataset"), name, builtin.title, run, True, builtin.summary)


def _lessons(context: Context) -> Iterator[Entry]:
    """Once they have been read."""
    for number, lesson in enumerate(shelf() if shelf.cache_info().currsize else (), 1):
        titles, kinds = lesson.title.versions.values(), in_every_language(N_("Lesson"))
        hints = [f"{kind} {number} {title}" for kind in kinds for title in titles]
        run = partial(begin_lesson, context, lesson)
        summaries = lesson.summary.versions.values()
        yield Entry(f"{number}. {lesson.title}", _("Lesson"), tuple(titles), run, (*hints, *summaries))


def _examples(context: Context) -> Iterator[Entry]:
    for index, page in enumerate(examples().pages):
        titles, kinds = page.title.versions.values(), in_every_language(N_("Example"))
        hints = *(f"{kind} {title}" for kind in kinds for title in titles), *page.source.versions.values()
        yield Entry(
            str(page.title), _("Example"), tuple(titles), partial(open_example, context, index), hints
        )
