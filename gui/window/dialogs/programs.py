"""Opening the user's own program, which does not run it; and saving a starter for one."""

from collections.abc import Callable
from pathlib import Path

from neuronscope.engine.i18n import _
from neuronscope.engine.launching.source import Source, read_source
from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.state.preferences import add_recent
from neuronscope.gui.state.program import Program
from neuronscope.gui.views.base.asking import ask_open_path, ask_save_path, in_background, warn
from neuronscope.gui.views.base.exporting import may_write
from neuronscope.gui.views.base.view import Context


def debug_program(context: Context) -> None:
    if path := ask_open_path(context, _("Debug my program"), [_("Python programs") + " (*.py *.ipynb)"]):
        open_program(context, path)


def open_program(context: Context, path: Path) -> None:
    program = context.document.shared(Program)
    if program.is_watching and program.path == path.absolute():
        program.run()
    else:
        _offer(context, _("Opening…"), lambda: read_source(path.absolute()))


def write_starter(context: Context) -> None:
    from neuronscope.engine.export.code import starter

    experiment = context.document.experiment
    if not starter.has_starter(experiment):
        warn(context.frame, _("A starter needs some points, and a perceptron, a regression or a network."))
        return
    formats = {".py": _("Python script"), ".ipynb": _("Jupyter notebook")}
    title = _("Save a starter, which runs here whenever you save it")
    path = ask_save_path(context, title, f"my_{experiment.settings.model}", formats)
    if path is None or not may_write(context, path):
        return

    def write() -> Source:
        starter.write_starter(experiment, path)
        return read_source(path.absolute())

    _offer(context, _("Writing {name}…").format(name=path.name), write, is_starter=True)


def _offer(context: Context, title: str, read: Callable[[], Source], *, is_starter: bool = False) -> None:
    program = context.document.shared(Program)

    def show(source: Source) -> None:
        context.player.pause()
        context.work.recalled.emit()
        context.document.shared(LessonSwitch).turn(False)
        context.memory.update({"sidebar-hidden": False, "filled": ""})
        context.remember("scene", "")  # which for a recording is “My program”
        program.offer(source)
        if is_starter:
            program.watch()
        add_recent(source.path)

    in_background(context, title, read, show, writes=is_starter)
