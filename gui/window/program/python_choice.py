"""Which Python runs the user's programs: the one that has their packages."""

import shutil
from pathlib import Path

from neuronscope.engine.i18n import _
from neuronscope.gui.state.program import Program
from neuronscope.gui.views.base.asking import ask_open_path
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls

BESIDE = [f"{folder}/{file}" for folder in (".venv", "venv") for file in ("bin/python", "Scripts/python.exe")]


class PythonChoice(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._program = self.document.shared(Program)
        self._shown: object = None
        self.picker = controls.Picker(_("The Python that runs it"))
        self.picker.picked.connect(self._choose)
        self.setLayout(controls.row(controls.label("Python"), controls.Grows(self.picker)))

    def refresh(self) -> None:
        program = self._program
        if (program.path, program.python) == self._shown:
            return
        self._shown = program.path, program.python
        beside = [str(program.path.parent / each) for each in BESIDE] if program.path else []
        found = [shutil.which(each) for each in (*beside, "python3", "python")]
        paths = dict.fromkeys(filter(None, [program.python, *found]))
        titled = [(path, _short(Path(path))) for path in paths]
        self.picker.set_options([("", _("Neuronscope's own")), *titled, (None, _("Another…"))])
        self.picker.show_value(program.python)
        hint = _("Choose the one that you run the program with, so that its packages are there.")
        self.picker.setToolTip(controls.tip(f"{program.python} {hint}".strip()))

    def _choose(self, python: str | None) -> None:
        if python is None:
            path = ask_open_path(self.context, _("The Python that runs it"))
            python = str(path) if path else None
        self._shown = None
        if python is not None:
            self._program.choose_python(python)
        self.refresh()


def _short(path: Path) -> str:
    """Its environment's name comes first, as that is what tells one from another."""
    folder = path.parent.parent if path.parent.name in ("bin", "Scripts") else path.parent
    return f"{folder.name} · {path.name}"
