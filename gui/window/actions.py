"""Every command of the window, in one table: its menu, title, keys, icon, and when it applies."""

import pkgutil
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtGui import QKeySequence

from neuronscope.engine.i18n import LANGUAGES, N_, _

if TYPE_CHECKING:
    from neuronscope.gui.window.main_window import Window

Standard = QKeySequence.StandardKey
Run = Callable[["Window"], object]
Test = Callable[["Window"], object]


class Command(NamedTuple):
    title: str
    run: Run | None  # None: a view connects to it
    keys: tuple[str | Standard, ...] = ()
    icon: str = ""
    enabled: Test | None = None
    checked: Test | None = None
    retitled: Callable[["Window"], str] | None = None
    submenu: Callable[["Window"], Any] | None = (
        None  # gives (title, what to do) for each entry, when it opens
    )


def lazy(target: str) -> Run:
    """module:function, imported on first use so that it costs the launch nothing."""
    return lambda window: pkgutil.resolve_name(target)(window)


def paused(move: Run) -> Run:
    def run(window: "Window") -> None:
        window.player.pause()
        move(window)

    return run


def choice(title: str, key: str, value: str) -> Command:
    return Command(
        title, lambda w: w.remember(key, value), checked=lambda w: w.memory.get(key, "system") == value
    )


def can_go_back(window: "Window") -> bool:
    return window.document.goal > 0


def can_go_on(window: "Window") -> bool:
    return window.document.goal < window.document.run.end


def undo_title(window: "Window") -> str:
    past = window.document.undo_stack.past
    return _("Undo: {edit}").format(edit=past[-1].title) if past else _("Undo")


def redo_title(window: "Window") -> str:
    future = window.document.undo_stack.future
    return _("Redo: {edit}").format(edit=future[-1].title) if future else _("Redo")


# A menu is a list of groups, with a rule between them.
MENUS: dict[str, list[dict[str, Command]]] = {
    N_("&File"): [
        {
            "open": Command(
                N_("Open…"),
                lazy("neuronscope.gui.window.dialogs.opening:open_file"),
                (Standard.Open,),
                "open",
            ),
            "recent": Command(
                N_("Open recent"), None, submenu=lazy("neuronscope.gui.window.dialogs.recent:recent_entries")
            ),
            "open-weights": Command(
                N_("Try exported weights on this data…"),
                lazy("neuronscope.gui.window.dialogs.opening:open_weights"),
            ),
            "restore": Command(
                N_("Restore unsaved work"),
                lazy("neuronscope.gui.window.dialogs.experiments:restore"),
                enabled=lambda w: w.work.recovery.offers or w.work.left_behind,
            ),
        },
        {
            "save": Command(N_("Save"), lazy("neuronscope.gui.window.dialogs.saving:save"), (Standard.Save,)),
            "save-as": Command(
                N_("Save as…"), lazy("neuronscope.gui.window.dialogs.saving:save_as"), ("Ctrl+Shift+S",)
            ),
        },
        {
            "export": Command(
                N_("Export weights…"),
                lazy("neuronscope.gui.window.dialogs.export:export_weights"),
                ("Ctrl+E",),
                "export",
            ),
            "export-trace": Command(
                N_("Export the trace of every step…"),
                lazy("neuronscope.gui.window.dialogs.export:export_steps"),
            ),
            "export-points": Command(
                N_("Export the points…"), lazy("neuronscope.gui.window.dialogs.export:export_bare_points")
            ),
            "export-figures": Command(
                N_("Export the points with z, a and L…"),
                lazy("neuronscope.gui.window.dialogs.export:export_judged_points"),
            ),
        },
        {
            "export-plot": Command(
                N_("Export a plot"),
                None,
                submenu=lazy("neuronscope.gui.window.dialogs.pictures:export_entries"),
            ),
            "export-animation": Command(
                N_("Export an animation…"),
                lazy("neuronscope.gui.window.dialogs.animation:export_animation"),
                enabled=lambda w: w.document.run.end,
            ),
            "export-step-table": Command(
                N_("Export the steps as a table…"),
                lazy("neuronscope.gui.window.dialogs.step_table:export_step_table"),
                enabled=lambda w: w.document.run.end,
            ),
        },
        {"quit": Command(N_("Quit"), lambda w: w.close(), ("Ctrl+Q",))},
    ],
    N_("&Edit"): [
        {
            "undo": Command(
                N_("Undo"),
                lambda w: w.document.undo(),
                (Standard.Undo,),
                "undo",
                lambda w: w.document.undo_stack.past,
                retitled=undo_title,
            ),
            "redo": Command(
                N_("Redo"),
                lambda w: w.document.redo(),
                (Standard.Redo, "Ctrl+Y"),
                "redo",
                lambda w: w.document.undo_stack.future,
                retitled=redo_title,
            ),
        },
        {
            "copy-plot": Command(
                N_("Copy a plot"), None, submenu=lazy("neuronscope.gui.window.dialogs.pictures:copy_entries")
            ),
            "paste": Command(
                N_("Paste a table"), lazy("neuronscope.gui.window.dialogs.opening:paste"), (Standard.Paste,)
            ),
            "delete": Command(
                N_("Delete selected points"),
                lambda w: w.document.delete_selection(),
                (Standard.Delete,),
                enabled=lambda w: w.document.selection,
            ),
            "clear": Command(
                N_("Clear all points"),
                lambda w: w.document.clear(),
                icon="clear",
                enabled=lambda w: len(w.document.experiment.data),
            ),
            "snap": Command(
                N_("Snap to the grid"),
                lambda w: w.remember("snap", not w.memory.get("snap")),
                ("G",),
                "snap",
                checked=lambda w: w.memory.get("snap"),
            ),
        },
    ],
    N_("&View"): [
        {
            "fit": Command(N_("Fit the points in view"), None, ("F",), "fit"),
            "zoom-in": Command(N_("Zoom in"), None, (Standard.ZoomIn, "Ctrl+=")),
            "zoom-out": Command(N_("Zoom out"), None, (Standard.ZoomOut,)),
        },
        {
            "sidebar": Command(
                N_("Sidebar"),
                lambda w: w.remember("sidebar-hidden", not w.memory.get("sidebar-hidden")),
                ("Ctrl+B",),
                checked=lambda w: not w.memory.get("sidebar-hidden"),
            ),
            "present": Command(
                N_("Presentation mode"),
                lambda w: w.present(not w.memory.get("presenting")),
                ("F5",),
                checked=lambda w: w.memory.get("presenting"),
            ),
        },
        {
            "language-system": choice(N_("Language of the system"), "language", "system"),
            **{f"language-{code}": choice(name, "language", code) for code, name in LANGUAGES.items()},
        },
        {
            "theme-system": choice(N_("Theme of the system"), "theme", "system"),
            "theme-light": choice(N_("Light theme"), "theme", "light"),
            "theme-dark": choice(N_("Dark theme"), "theme", "dark"),
        },
    ],
    N_("&Train"): [
        {
            "play": Command(
                N_("Play"),
                lambda w: w.player.toggle(),
                ("Space",),
                "play",
                lambda w: w.document.run.end,
                retitled=lambda w: _("Pause") if w.player.playing else _("Play"),
            ),
            "faster": Command(N_("Faster"), lambda w: w.player.set_level(w.player.level + 1), ("]",)),
            "slower": Command(N_("Slower"), lambda w: w.player.set_level(w.player.level - 1), ("[",)),
            "stop": Command(N_("Stop"), lambda w: w.stop(), ("Esc",)),
        },
        {
            "step": Command(
                N_("Step"), paused(lambda w: w.document.move_by(1)), ("Right", "PgDown"), "step", can_go_on
            ),
            "step-back": Command(
                N_("Step back"),
                paused(lambda w: w.document.move_by(-1)),
                ("Left", "PgUp"),
                "step-back",
                can_go_back,
            ),
            "epoch": Command(
                N_("Next epoch"),
                paused(lambda w: w.document.move_by_epoch(1)),
                ("Shift+Right",),
                "epoch",
                can_go_on,
            ),
            "epoch-back": Command(
                N_("Previous epoch"),
                paused(lambda w: w.document.move_by_epoch(-1)),
                ("Shift+Left",),
                "epoch-back",
                can_go_back,
            ),
            "next-update": Command(
                N_("Run to the next update"),
                paused(lambda w: w.document.go_to_next_update()),
                ("N",),
                "next-update",
                can_go_on,
            ),
        },
        {
            "reset": Command(
                N_("Reset to the start"),
                paused(lambda w: w.document.go_to(0)),
                ("Home",),
                "reset",
                can_go_back,
            ),
            "end": Command(
                N_("Jump to the end"),
                paused(lambda w: w.document.go_to(w.document.run.end)),
                ("End",),
                "end",
                can_go_on,
            ),
            "go-to": Command(
                N_("Go to a step…"),
                paused(lazy("neuronscope.gui.window.dialogs.go_to:go_to_step")),
                ("Ctrl+G",),
                enabled=lambda w: w.document.run.end,
            ),
        },
        {
            "train-on": Command(
                N_("Train on, for as long again"),
                lambda w: w.player.train_on(),
                enabled=lambda w: w.document.can_train_on,
            ),
            "start-here": Command(
                N_("Start from these weights"),
                paused(lambda w: w.document.start_here()),
                enabled=lambda w: can_go_back(w) and "init" in w.document.experiment.kind.settings,
            ),
        },
    ],
    N_("&Learn"): [
        {
            "lessons": Command(
                N_("Lessons"), lazy("neuronscope.gui.window.dialogs.lessons:show_lessons"), ("Ctrl+L",)
            ),
            "open-lesson": Command(
                N_("Open a lesson file…"), lazy("neuronscope.gui.window.dialogs.lessons:open_lesson")
            ),
        },
        {
            "practice": Command(N_("Practice"), lambda w: w.workspace.tabs.show_tab("practice")),
            "check": Command(N_("Check my code"), lambda w: w.workspace.tabs.show_tab("check")),
            "worksheets": Command(
                N_("Make worksheets…"), lazy("neuronscope.gui.window.dialogs.worksheets:make_worksheets")
            ),
        },
    ],
    N_("&Help"): [
        {
            "help": Command(
                N_("Keys and symbols"), lazy("neuronscope.gui.window.dialogs.help:show_help"), ("F1",)
            )
        },
        {"about": Command(N_("About Neuronscope"), lazy("neuronscope.gui.window.dialogs.about:show_about"))},
    ],
}
COMMANDS = {name: command for groups in MENUS.values() for group in groups for name, command in group.items()}
