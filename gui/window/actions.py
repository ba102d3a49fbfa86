"""Every command of the window, in one table: its menu, title, keys, and when it applies."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QKeySequence

from neuronscope.engine.i18n import LANGUAGES, N_, _
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.state.program import Program
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.stage.scenes import FOURTH, SCENES, scene_of

Standard = QKeySequence.StandardKey
Run = Callable[[Context], object]
Test = Callable[[Context], object]


class Command(NamedTuple):
    title: str
    run: Run | None = None  # None: the dialog of its name, in by_command.py
    keys: tuple[str | Standard, ...] = ()
    enabled: Test | None = None
    checked: Test | None = None
    retitled: Callable[[Context], str] | None = None
    is_submenu: bool = False  # its dialog gives (title, what to do) for each entry


def connected(_context: Context) -> None:
    """The window or a view connects to the action."""


def move(title: str, go: Callable[[Document], object], enabled: Test, *keys: str) -> Command:
    def run(context: Context) -> None:
        context.player.pause()
        go(context.document)

    return Command(title, run, keys, enabled)


def choice(title: str, key: str, value: str) -> Command:
    return Command(
        title, lambda c: c.remember(key, value), checked=lambda c: c.memory.get(key, "system") == value
    )


def scene(name: str, key: str) -> Command:
    def run(context: Context) -> None:
        context.memory.update(filled="", tab="")
        context.remember("scene", name)
        context.document.announce()  # a lesson may be waiting for it

    return Command(
        SCENES[name].title,
        run,
        (key,),
        checked=lambda c: scene_of(c.memory.get("scene"), c.document.run.experiment) == name,
    )


def has_steps(context: Context) -> bool:
    return context.document.run.end > 0


def can_replay(context: Context) -> bool:
    """A table of steps holds the arithmetic of each, and a recording holds only their weights."""
    return not context.document.run.experiment.recorded


def has_page(context: Context) -> bool:
    program = context.document.shared(Program)
    return bool(program.debugged) if program.is_shown else has_steps(context)


def can_go_back(context: Context) -> bool:
    return context.document.goal > 0


def can_go_on(context: Context) -> bool:
    return context.document.goal < context.document.run.end


def can_reach_end(context: Context) -> bool:
    return can_go_on(context) or bool(context.document.waiting_for)


def can_start_here(context: Context) -> bool:
    return can_go_back(context) and "init" in context.document.experiment.kind.settings


def undo_title(context: Context) -> str:
    past = context.document.undo_stack.past
    return _("Undo: {edit}").format(edit=past[-1].title) if past else _("Undo")


def redo_title(context: Context) -> str:
    future = context.document.undo_stack.future
    return _("Redo: {edit}").format(edit=future[-1].title) if future else _("Redo")


# A menu is a list of groups, with a rule between them. A command takes the icon of its name, if there is one.
MENUS: dict[str, list[dict[str, Command]]] = {
    N_("&File"): [
        {
            "open": Command(N_("Open…"), keys=(Standard.Open,)),
            "recent": Command(N_("Open recent"), is_submenu=True),
            "open-weights": Command(N_("Try exported weights on this data…")),
            "open-test": Command(N_("Use a test file…")),
            "drop-test": Command(
                N_("Remove the test file"),
                lambda c: c.document.edit(
                    _("remove the test file"), lambda old: old.with_data(old.data.without_test_file())
                ),
                enabled=lambda c: c.document.experiment.data.test_file,
            ),
            "restore": Command(
                N_("Restore unsaved work"), enabled=lambda c: c.work.recovery.offers or c.work.left_behind
            ),
        },
        {
            "save": Command(
                N_("Save"),
                keys=(Standard.Save,),
                retitled=lambda c: (
                    _("Save the homework") if c.document.shared(LessonSwitch).save else _("Save")
                ),
            ),
            "save-as": Command(N_("Save as…"), keys=("Ctrl+Shift+S",)),
        },
        {
            "export": Command(N_("Export weights…"), keys=("Ctrl+E",)),
            "export-trace": Command(N_("Export the trace of every step…"), enabled=can_replay),
            "export-points": Command(N_("Export the points…")),
            "export-figures": Command(N_("Export the points with z, a and L…")),
        },
        {
            "export-plot": Command(N_("Export a figure…"), keys=("Ctrl+Shift+E",)),
            "export-animation": Command(N_("Export an animation…"), enabled=has_steps),
            "export-step-table": Command(
                N_("Export the steps as a table…"), enabled=lambda c: has_steps(c) and can_replay(c)
            ),
            "export-page": Command(N_("Export a web page…"), enabled=has_page),
        },
        {"quit": Command(N_("Quit"), lambda c: c.frame.close(), ("Ctrl+Q",))},
    ],
    N_("&Edit"): [
        {
            "undo": Command(
                N_("Undo"),
                lambda c: c.document.undo(),
                (Standard.Undo,),
                lambda c: c.document.undo_stack.past,
                retitled=undo_title,
            ),
            "redo": Command(
                N_("Redo"),
                lambda c: c.document.redo(),
                (Standard.Redo, "Ctrl+Y"),
                lambda c: c.document.undo_stack.future,
                retitled=redo_title,
            ),
        },
        {
            "copy-plot": Command(N_("Copy a figure"), is_submenu=True),
            "paste": Command(N_("Paste a table"), keys=(Standard.Paste,)),
            "delete": Command(
                N_("Delete selected points"),
                lambda c: c.document.delete_selection(),
                ("Del", "Backspace"),  # the key that a Mac labels “delete” is Backspace
                enabled=lambda c: c.document.selection,
            ),
            "clear": Command(
                N_("Clear all points"),
                lambda c: c.document.clear(),
                enabled=lambda c: len(c.document.experiment.data),
            ),
            "snap": Command(
                N_("Snap to the grid"),
                lambda c: c.remember("snap", not c.memory.get("snap")),
                ("G",),
                checked=lambda c: c.memory.get("snap"),
            ),
        },
    ],
    N_("&View"): [
        {f"scene-{name}": scene(name, f"Ctrl+{number}") for number, name in enumerate(SCENES, 1)},
        {
            "choose-view": Command(N_("Choose a view…"), connected, ("V",)),
            "fill": Command(
                N_("Fill the window with a view"),
                connected,
                ("M", "F11"),
                checked=lambda c: c.memory.get("filled"),
            ),
            "swap": Command(N_("Swap with the main view"), connected, ("X",)),
            "fourth": Command(
                N_("A fourth view, on a wide screen"),
                connected,
                checked=lambda c: len(c.memory.get("in-sight", ())) > FOURTH,
            ),
        },
        {
            "fit": Command(N_("Fit the points in view"), connected, ("F",)),
            "zoom-in": Command(N_("Zoom in"), connected, (Standard.ZoomIn, "Ctrl+=")),
            "zoom-out": Command(N_("Zoom out"), connected, (Standard.ZoomOut,)),
        },
        {
            "sidebar": Command(
                N_("Sidebar"),
                lambda c: c.remember("sidebar-hidden", not c.memory.get("sidebar-hidden")),
                ("Ctrl+B",),
                checked=lambda c: not c.memory.get("sidebar-hidden"),
            ),
            "present": Command(
                N_("Presentation mode"), connected, ("F5",), checked=lambda c: c.memory.get("presenting")
            ),
            "tools": Command(
                N_("Buttons while presenting"),
                lambda c: c.remember("tools", not c.memory.get("tools")),
                ("T",),
                enabled=lambda c: c.memory.get("presenting"),
                checked=lambda c: c.memory.get("presenting") and c.memory.get("tools"),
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
                lambda c: c.player.toggle(),
                ("Space",),
                has_steps,
                retitled=lambda c: _("Pause") if c.player.playing else _("Play"),
            ),
            "faster": Command(N_("Faster"), lambda c: c.player.set_level(c.player.level + 1), ("]",)),
            "slower": Command(N_("Slower"), lambda c: c.player.set_level(c.player.level - 1), ("[",)),
            "stop": Command(N_("Stop"), connected, ("Esc",)),
        },
        {
            "step": move(N_("Step"), lambda d: d.move_by(1), can_go_on, "Right", "Ctrl+Right"),
            "step-back": move(N_("Step back"), lambda d: d.move_by(-1), can_go_back, "Left", "Ctrl+Left"),
            "advance": Command(N_("Go on, as a clicker does"), keys=("PgDown",)),
            "retreat": Command(N_("Go back, as a clicker does"), keys=("PgUp",)),
            "epoch": move(N_("Next epoch"), lambda d: d.move_by_epoch(1), can_go_on, "Shift+Right"),
            "epoch-back": move(
                N_("Previous epoch"), lambda d: d.move_by_epoch(-1), can_go_back, "Shift+Left"
            ),
            "next-update": move(N_("Run to the next update"), Document.go_to_next_update, can_go_on, "N"),
        },
        {
            "reset": move(N_("Reset to the start"), lambda d: d.go_to(0), can_go_back, "Home"),
            "end": move(N_("Jump to the end"), Document.go_to_end, can_reach_end, "End"),
            "go-to": Command(N_("Go to a step…"), keys=("Ctrl+G",), enabled=has_steps),
        },
        {
            "train-on": Command(
                N_("Train on, for as long again"),
                lambda c: c.player.train_on(),
                enabled=lambda c: c.document.can_train_on,
            ),
            "start-here": move(N_("Start from these weights"), Document.start_here, can_start_here),
        },
    ],
    N_("&Learn"): [
        {
            "lessons": Command(N_("Lessons"), keys=("Ctrl+L",)),
            "examples": Command(N_("Examples"), is_submenu=True),
            "open-lesson": Command(N_("Open a lesson or homework…")),
        },
        {
            "debug": Command(N_("Debug my program…"), keys=("Ctrl+D",)),
            "starter": Command(N_("Write it yourself…")),
        },
        {
            "practice": Command(N_("Practice"), lambda c: c.show_tab("practice"), enabled=can_replay),
            "check": Command(N_("Check my code"), lambda c: c.show_tab("check"), enabled=can_replay),
        },
        {
            "add-page": Command(N_("Add this as a page"), keys=("Ctrl+Shift+A",)),
            "drafts": Command(N_("Write homework"), is_submenu=True),
            "worksheets": Command(N_("Make worksheets…")),
            "grade": Command(N_("Grade homework…")),
            "check-logs": Command(N_("Check a folder of logs…")),
        },
    ],
    N_("&Help"): [
        {
            "find": Command(N_("Find anything…"), keys=("Ctrl+K",)),
            "help": Command(N_("Keys and symbols"), keys=("F1",)),
        },
        {"about": Command(N_("About Neuronscope"))},
    ],
}
COMMANDS = {name: command for groups in MENUS.values() for group in groups for name, command in group.items()}
# These act on what the views hold, so they wait while a program's source stands in their place.
ON_THE_VIEWS = {
    *(name for group in MENUS["&Train"] for name in group if name != "stop"),
    *(name for name in COMMANDS if name.startswith(("save", "export", "copy", "scene", "zoom"))),
    *("open-weights", "open-test", "drop-test", "delete", "clear", "choose-view", "fill", "swap", "fit"),
} - {"export-page"}  # a page can hold a program's source alone
