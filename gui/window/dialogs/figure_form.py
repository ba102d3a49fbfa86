"""What a figure and an animation both ask: what to show, at which size, and under which title."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.parsing import parse_whole
from neuronscope.gui.plots import posing
from neuronscope.gui.plots.canvas import Canvas
from neuronscope.gui.plots.plot import Plot
from neuronscope.gui.plots.rendering import Figure
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls
from neuronscope.gui.widgets.arithmetic import Arithmetic
from neuronscope.gui.window.stage.sight import views_in_sight

SHAPES = {
    N_("Whole slide, 16:9"): (1920, 1080),
    N_("Whole slide, 4:3"): (1440, 1080),
    N_("Half a slide"): (960, 1080),
    N_("Square"): (1080, 1080),
    N_("Small, 16:9"): (960, 540),
}
SMALLEST_SIDE, MOST_OBLONG = 200, 4


def subjects(context: Context) -> list[tuple[QWidget, str]]:
    """Each view in sight, and then by itself each picture that shares a view."""
    found: list[tuple[QWidget, str]] = []
    for title, view in views_in_sight(context).items():
        found.append((view, title))
        found += [
            (part, f"{title} ▸ {part.accessibleName()}")
            for part in posing.parts(view)
            if isinstance(part, Plot | Arithmetic) or (isinstance(part, Canvas) and part.is_figure)
        ]
    return found


@contextmanager
def cursor_marked(context: Context, marked: bool) -> Iterator[None]:
    def mark(wanted: bool) -> None:
        for view in views_in_sight(context).values():
            plots = [plot for plot in view.findChildren(Plot) if plot.marks_cursor != wanted]
            for plot in plots:
                plot.marks_cursor = wanted
            if plots:
                view.refresh()

    mark(marked)
    try:
        yield
    finally:
        mark(True)


class FigureForm(QObject):
    """Its size is remembered under `key`."""

    changed = Signal()

    def __init__(
        self, dialog: QWidget, context: Context, key: str, usual: tuple[int, int], longest: int
    ) -> None:
        super().__init__(dialog)
        self._memory, self._key, self._longest = context.memory, key, longest
        self.subject = controls.Picker(_("Show"), subjects(context))
        self.shape = controls.Picker(_("Size"), [(size, _(title)) for title, size in SHAPES.items()])
        self.shape.setPlaceholderText(_("As typed"))
        self.sides = controls.Entry(_("Width in pixels"), 64), controls.Entry(_("Height in pixels"), 64)
        self.title = QLineEdit(placeholderText=_("No title"))
        self.marks = QCheckBox(_("Mark this step and its sample"))
        self._show_size(self._memory.get(key, usual))
        self.shape.picked.connect(self._show_size)
        for side in self.sides:
            side.textEdited.connect(self._show_shape)
        for signal in (self.subject.picked, self.title.textChanged, self.marks.toggled):
            signal.connect(self.changed)
        width, height = self.sides
        size = controls.row(self.shape, width, controls.label("×", "muted"), height)
        size.setStretch(0, 1)
        self.rows: dict[str, QWidget] = {
            _("Show"): self.subject,
            _("Size"): controls.holder(size),
            _("Title"): self.title,
            "": self.marks,
        }

    def _show_size(self, size: tuple[int, int]) -> None:
        for side, pixels in zip(self.sides, size, strict=False):
            side.setText(str(pixels))
        self._show_shape()

    def _show_shape(self) -> None:
        typed = [side.text() for side in self.sides]
        self.shape.show_value(next((size for size in SHAPES.values() if list(map(str, size)) == typed), None))
        self.changed.emit()

    def figure(self) -> Figure:
        size = [parse_whole(side.text()) for side in self.sides]
        if not SMALLEST_SIDE <= min(size) <= max(size) <= self._longest:
            raise InputError(
                _("Each side must be from {least:,} to {most:,} pixels.").format(
                    least=SMALLEST_SIDE, most=self._longest
                )
            )
        if max(size) > MOST_OBLONG * min(size):
            raise InputError(_("One side may be at most {times} times the other.").format(times=MOST_OBLONG))
        self._memory[self._key] = size
        return Figure(self.subject.value, QSize(*size), " ".join(self.title.text().split()))
