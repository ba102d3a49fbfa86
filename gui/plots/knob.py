"""One parameter to set by hand: a slider, a box to type in, and the loss along it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from neuronscope.engine.arrays import Matrix
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.engine.ticks import round_up
from neuronscope.gui.plots.curves import Curve, CurvesPlot
from neuronscope.gui.widgets import bare, controls, theme
from neuronscope.gui.widgets.spare import Spare

SLIDER_PLACES = 400
AXIS_WIDTH = 50
ROOM_FOR_SLIDERS = 340  # without them, the dot is dragged along its curve


class Knob(QWidget):
    moved = Signal(int, float, object)  # the parameter, its new value, and the gesture
    typed = Signal(int, str)
    picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.index, self.reach = 0, 0.0
        self._curve: Matrix | None = None
        self.name = controls.label(role="strong")
        self.picker = controls.Picker(_("Weight to set"))
        for title in (self.name, self.picker):
            title.setMaximumWidth(theme.px(260))
        self.picker.setMinimumWidth(theme.px(132))
        bare.keep(self.picker)
        self.picker.picked.connect(self._pick)
        self.slider = controls.Slider("", SLIDER_PLACES)
        self.slider.moved.connect(self._slide)
        self.entry = controls.Entry("", 84)
        self.entry.entered.connect(self._type)
        self.plot = CurvesPlot("")
        self.plot.up.setWidth(theme.px(AXIS_WIDTH))
        self.plot.set_titles("", _("loss"))
        self.plot.dragged.connect(self._drag)
        self._naming = controls.column(
            controls.STRETCH, self.name, self.picker, self.entry, controls.STRETCH, gap=3
        )
        under_axis = controls.row(self.slider, margins=(AXIS_WIDTH - 7, 0, 1, 0))  # its handle under the dot
        slider = Spare(controls.holder(under_axis), ROOM_FOR_SLIDERS)
        self._whole = controls.row(
            self._naming, controls.Grows(controls.column(self.plot, slider, gap=0)), gap=2
        )
        self.setLayout(self._whole)

    def set_wide(self, wide: bool) -> None:
        """A feature's name needs a row of its own; a symbol fits beside the plot."""
        down, across = QBoxLayout.Direction.TopToBottom, QBoxLayout.Direction.LeftToRight
        self._whole.setDirection(down if wide else across)
        self._naming.setDirection(across if wide else down)
        for title in (self.name, self.picker):
            self._naming.setStretchFactor(title, 100 * wide)

    def stand_for(self, index: int, symbol: str, natural_size: float, choices: list[tuple[int, str]]) -> None:
        """With `choices`, the user may turn it to another weight."""
        self.index, self.reach = index, round_up(natural_size)
        self.name.setText(symbol)
        self.name.setVisible(not choices)
        self.picker.setVisible(bool(choices))
        self.picker.set_options(choices)
        self.picker.show_value(index)
        self.entry.setAccessibleName(symbol)
        self.slider.setAccessibleName(symbol)
        self.plot.setAccessibleName(_("The loss as {parameter} changes").format(parameter=symbol))
        self.show_curve(None)

    @property
    def is_held(self) -> bool:
        return self.slider.isSliderDown() or self.plot.gesture is not None

    def show_value(self, value: float, loss: float) -> None:
        if abs(value) > self.reach and not self.is_held:
            self.reach = round_up(1.2 * abs(value))
        self.slider.show_value(round((value / self.reach + 1) / 2 * SLIDER_PLACES))
        self.entry.show_text(number(value))
        self.plot.show_points([(value, loss)], theme.colours.weight)

    def show_curve(self, curve: Matrix | None) -> None:
        if curve is None or curve is not self._curve:
            self._curve = curve
            highest, top = 1.0 if curve is None else float(curve[:, 1].max()) or 1.0, self.plot.frame.top
            if not highest < top < 4 * highest:
                top = 1.08 * round_up(highest)
            curves = [] if curve is None else [Curve(curve, theme.colours.loss)]
            self.plot.show_curves(curves, (-self.reach, self.reach, -0.06 * top, top))

    def _slide(self, place: int) -> None:
        value = float(f"{(2 * place - SLIDER_PLACES) / SLIDER_PLACES * self.reach:.6g}")
        self.moved.emit(self.index, value, self.slider.gesture)

    def _drag(self, across: float, _up: float) -> None:
        self.moved.emit(self.index, across, self.plot.gesture)

    def _type(self, text: str) -> None:
        self.typed.emit(self.index, text)

    def _pick(self, index: int) -> None:
        self.index = index
        self.picked.emit()
