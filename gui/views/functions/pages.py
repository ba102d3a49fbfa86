"""The pages of Functions. Each shows this sample as a dot, and one marker on all of its curves."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from neuronscope.engine.analysis import functions
from neuronscope.engine.analysis.functions import Sample
from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.looks import FURTHER_CLASSES
from neuronscope.engine.models.activations import sigmoid
from neuronscope.engine.notation import digits_to_tell_apart, number, plain
from neuronscope.gui.plots import drawing
from neuronscope.gui.plots.canvas import FormulaLines
from neuronscope.gui.plots.curves import Curve, CurvesPlot, Place
from neuronscope.gui.plots.legend import Key, Stroke
from neuronscope.gui.widgets import controls, theme

REACH = 6.0  # of z


def _around_zero(reach: float) -> Floats:
    """With points on both sides of 0, so that a jump there is upright."""
    half = np.linspace(1e-9, reach, 80)
    return np.append(-half[::-1], half)


def _probability_text(z: float) -> str:
    p = sigmoid(z)
    return number(p, digits_to_tell_apart(p, 1.0, most=4))


class Page(QWidget):
    title: ClassVar[str]
    caption: ClassVar[str]
    symbol: ClassVar[str] = "z"  # what the marker is a value of
    reach: ClassVar[float] = REACH

    marked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.plots: list[CurvesPlot] = []
        self.texts: list[FormulaLines] = []

    def value_of(self, sample: Sample) -> float:
        return sample.z

    def show_values(self, sample: Sample | None, marker: float | None, model: str) -> None:
        """The numbers are the marker's if there is one, and otherwise the sample's."""
        own = None if sample is None else self.value_of(sample)
        value = marker if marker is not None else own or 0.0
        for index, (plot, text) in enumerate(zip(self.plots, self.texts, strict=True)):
            dots = [] if own is None else self.places(index, own)
            plot.show_points(dots, theme.colours.sample, [] if marker is None else self.places(index, marker))
            text.show_lines(*self.lines(index, value))

    def places(self, index: int, value: float) -> list[Place]:
        raise NotImplementedError

    def lines(self, index: int, value: float) -> list[str]:
        raise NotImplementedError

    def add_plot(self, name: str, lines: int, *, of_probability: bool = False) -> QLayout:
        plot, text = CurvesPlot(name), FormulaLines(name, lines)
        plot.dragged.connect(self._mark_probability if of_probability else self._mark)
        self.plots.append(plot)
        self.texts.append(text)
        return controls.column(text, plot, gap=0)

    def _mark(self, across: float, _up: float) -> None:
        self.marked.emit(across)

    def _mark_probability(self, across: float, _up: float) -> None:
        self.marked.emit(functions.logit(min(max(across, 0.005), 0.995)))


class Activations(Page):
    title = N_("Activations")
    caption = N_(
        "Solid is the function of z and dashed is its slope: where the slope is 0, no error can pass back."
    )

    def __init__(self) -> None:
        super().__init__()
        self._activations = functions.activations()
        grid, across = QGridLayout(self), _around_zero(REACH)
        grid.setContentsMargins(0, 0, 0, 0)
        heights = ((-0.15, 1.15), (-0.15, 1.15), (-1.2, 1.2), (-0.6, 6.2))
        for index, (each, height) in enumerate(zip(self._activations, heights, strict=True)):
            grid.addLayout(self.add_plot(_(each.title), 2), *divmod(index, 2))
            curves = [
                Curve.of(each.value, across, theme.colours.ink),
                Curve.of(each.slope, across, theme.colours.error, drawing.DASHED, 1.5),
            ]
            self.plots[-1].show_curves(curves, (-REACH, REACH, *height))

    def places(self, index: int, value: float) -> list[Place]:
        each = self._activations[index]
        return [(value, each.slope(value)), (value, each.value(value))]

    def lines(self, index: int, value: float) -> list[str]:
        each = self._activations[index]
        slope = (
            _("no slope at 0")
            if each.breaks_at_zero and not value
            else _("slope {value}").format(value=number(each.slope(value)))
        )
        return [f"{_(each.title)}([z]) = {number(each.value(value))}", slope]


class Odds(Page):
    title = N_("Odds and logit")
    caption = N_("One chance, written three ways: the logit undoes the sigmoid, so it is z again.")

    def __init__(self) -> None:
        super().__init__()
        ink, z = theme.colours.ink, _around_zero(REACH + 1)
        self.setLayout(
            controls.row(
                self.add_plot(_("probability"), 3),
                self.add_plot(_("odds"), 3, of_probability=True),
                self.add_plot(_("logit"), 3, of_probability=True),
                gap=0,
            )
        )
        for index, limits in enumerate(
            ((-REACH, REACH, -0.03, 1.03), (0, 1, -0.3, 10.3), (0, 1, -REACH, REACH))
        ):
            places = np.array([self.places(index, value)[0] for value in z.tolist()])
            self.plots[index].show_curves([Curve(places, ink)], limits)
            self.plots[index].set_titles("p" if index else "z", "")
        self.plots[0].across.setTicks([[(z, number(z)) for z in (-4, 0, 4)]])

    def places(self, index: int, value: float) -> list[Place]:
        p, odds = sigmoid(value), functions.odds(value)
        return [((value, p), (p, 1e300 if odds is None else odds), (p, value))[index]]

    def lines(self, index: int, value: float) -> list[str]:
        odds = functions.odds(value)
        return (
            [_("probability"), "[p] = [σ]([z])", f"= {_probability_text(value)}"],
            [
                _("odds"),
                "[p] / (1 − [p])",
                f"= exp({number(value)})" if odds is None else f"= {number(odds)}",
            ],
            [_("logit"), "ln([p] / (1 − [p]))", f"= {number(value)}"],
        )[index]


class LogLoss(Page):
    title = N_("Log loss")
    caption = N_(
        "Cross-entropy is the curve of the true class: 0 when sure and right, endless when sure and wrong."
    )

    def __init__(self) -> None:
        super().__init__()
        self.setLayout(self.add_plot(_("Log loss"), 2, of_probability=True))
        places = np.array([self.places(0, z) for z in _around_zero(REACH + 2).tolist()])
        plot, colours = self.plots[0], theme.colours
        plot.show_curves(
            [Curve(places[:, label], colours.of_class(label)) for label in (0, 1)], (0, 1, -0.15, 5.2)
        )
        plot.set_titles("a = σ(z)", "")
        plot.legend.show_keys(
            [
                (Stroke(colours.positive), _("−ln a, when y = 1")),
                (Stroke(colours.negative), _("−ln(1 − a), when y = 0")),
            ]
        )

    def show_values(self, sample: Sample | None, marker: float | None, model: str) -> None:
        super().show_values(sample, marker, model)
        if sample:  # only the curve of its own class is its loss
            plot = self.plots[0]
            plot.show_points([plot.dots[sample.label]], theme.colours.sample, plot.marker)

    def places(self, index: int, value: float) -> list[Place]:
        return [(sigmoid(value), functions.log_loss(label, value)) for label in (0, 1)]

    def lines(self, index: int, value: float) -> list[str]:
        (_a, first), (_a, second) = self.places(index, value)
        return [
            f"[a] = {_probability_text(value)}",
            f"−ln [a] = [+{number(second)}]      −ln(1 − [a]) = [-{number(first)}]",
        ]


class Margins(Page):
    title = N_("Margin")
    caption = N_("The margin is how far a sample is on its own side: each rule charges differently for it.")
    symbol, reach = "m", 3.0

    def __init__(self) -> None:
        super().__init__()
        self._losses, self._model = functions.margin_losses(), "?"
        self.setLayout(self.add_plot(_("Losses against the margin"), (len(self._losses) + 1) // 2))
        self.plots[0].set_titles(_("margin m = y·z, with y = ±1"), "")

    def value_of(self, sample: Sample) -> float:
        return sample.margin

    def show_values(self, sample: Sample | None, marker: float | None, model: str) -> None:
        if model != self._model:
            self._model, across = model, _around_zero(self.reach)
            colours = (theme.colours.muted, *FURTHER_CLASSES[:2], *FURTHER_CLASSES[3:])
            curves, keys = [], list[Key]()
            for (name, loss), colour in zip(self._losses.items(), colours, strict=False):
                style = drawing.SOLID if name else drawing.DASHED
                curves.append(Curve.of(loss.value, across, colour, style, 3.4 if name == model else 1.5))
                keys.append((Stroke(colour, style), f"{_(loss.title)}: {plain(loss.formula)}"))
            self.plots[0].show_curves(curves, (-self.reach, self.reach, -0.15, 4.2))
            self.plots[0].legend.show_keys(keys)
        super().show_values(sample, marker, model)

    def places(self, index: int, value: float) -> list[Place]:
        return [(value, loss.value(value)) for loss in self._losses.values()]

    def lines(self, index: int, value: float) -> list[str]:
        said = [f"{_(loss.title)} {number(loss.value(value))}" for loss in self._losses.values()]
        return ["      ".join(said[first : first + 2]) for first in range(0, len(said), 2)]


PAGES: dict[str, type[Page]] = {
    "activations": Activations,
    "odds": Odds,
    "log-loss": LogLoss,
    "margin": Margins,
}
