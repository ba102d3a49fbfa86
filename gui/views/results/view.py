"""Results: the confusion matrix, the scores, the ROC curve, and the threshold that moves them."""

from functools import partial

from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy

from neuronscope.engine.analysis.functions import gives_probability, logit
from neuronscope.engine.analysis.results import Results, threshold_of, usual_positive
from neuronscope.engine.data.problem import PART_TITLES, SHORT_TITLES
from neuronscope.engine.i18n import _
from neuronscope.engine.models.activations import sigmoid
from neuronscope.engine.models.parsing import parse_number, parse_share
from neuronscope.engine.notation import class_title, number, percent
from neuronscope.gui.plots.confusion import Cell, ConfusionMatrix
from neuronscope.gui.plots.roc import RocPlot, SumsPlot
from neuronscope.gui.plots.score_table import ScoreTable
from neuronscope.gui.state.worker import Worker
from neuronscope.gui.views.base.captioned import CaptionedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.views.results.residuals import ResidualsPage
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.breaking_row import BreakingRow
from neuronscope.gui.widgets.readout import Readout
from neuronscope.gui.widgets.spare import Spare

SLIDER_PLACES = 200
ROOM_FOR_SCORES, ROOM_FOR_A_SET = 205, 85
UNDEFINED = "–"


class ResultsView(CaptionedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._results: dict[str, Results] = {}  # of each part that is scored
        self._shown: object = None
        self._cell: Cell | None = None
        self._lit: frozenset[int] = frozenset()
        self._exact: Worker[dict[str, Results]] = Worker(self.document.jobs, self)
        self._exact.answered.connect(self.refresh_if_shown)

        self.sets = controls.tabs(
            self, {name: _(title) for name, title in PART_TITLES.items()}, partial(self.keep, "results-set")
        )
        self.positive = controls.Picker(_("Positive class"))
        self.positive.setSizeAdjustPolicy(self.positive.SizeAdjustPolicy.AdjustToContents)
        self.positive.setMinimumWidth(theme.px(90))
        self.positive.setMaximumWidth(theme.px(190))
        self.positive.setToolTip(controls.tip(_("The class that is looked for. Training does not change.")))
        self.positive.picked.connect(self._choose_positive)
        self.note = Readout(theme.font(11.5))
        self.matrix, self.table = ConfusionMatrix(), ScoreTable()
        self.matrix.chosen.connect(self._choose_cell)
        self.roc, self.sums = RocPlot(), SumsPlot()
        self.roc.dragged.connect(self._drag_on_curve)
        self.sums.dragged.connect(self._drag_among_sums)
        self.slider = controls.Slider(_("Threshold"), SLIDER_PLACES)
        self.slider.moved.connect(self._slide)
        self.entry = controls.Entry(_("Threshold on z"), 62)
        self.entry.entered.connect(self._type)
        self.chance = controls.Entry(
            _("Threshold on the probability"),
            52,
            hint=_("The same threshold as a probability of the positive class"),
        )
        self.chance.entered.connect(self._type_chance)
        self.chance_name = controls.label()
        self._chance_box = controls.holder(controls.row(self.chance_name, self.chance))
        self._chance_box.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.reset = controls.icon_button("undo", _("Reset"), partial(self._set_threshold, None))

        self._counts = controls.row(controls.Grows(self.matrix, 11), controls.Grows(self.table, 10), gap=14)
        self._threshold_row = controls.holder(
            controls.row(
                controls.label(_("Threshold on z")), self.slider, self.entry, self._chance_box, self.reset
            )
        )
        self._curves = controls.holder(controls.row(self.roc, self.sums, gap=4))
        top = BreakingRow(
            controls.row(*self.sets.by_key.values(), controls.STRETCH, gap=2),
            controls.row(self.positive, self.note, controls.STRETCH),
        )
        self._room_for_curves = Spare(self._curves, 330)
        self._column = controls.column(
            top, controls.Grows(self._counts, 2), self._room_for_curves, self._threshold_row, gap=4
        )
        self._for_classes, self.residuals = controls.holder(self._column), ResidualsPage(context)
        self.residuals.hide()
        self.set_body(controls.column(self._for_classes, self.residuals))

    def refresh(self) -> None:
        if not self.has_points():
            return
        is_fit = bool(self.document.run.experiment.data.targets)
        self._for_classes.setVisible(not is_fit)
        self.residuals.setVisible(is_fit)
        if is_fit:
            self.say(_("A good fit leaves a level band about 0. Click a residual to light its point."))
            return
        self._gather()
        chosen = self.kept("results-set", self._results)
        results = self._results[chosen]
        self.sets.show_choice(chosen)
        self._show_note(results, chosen)
        self._light(results)
        problem = self.document.run.learner.problem
        for name, button in self.sets.by_key.items():
            button.setVisible(name in problem.parts)
            button.setEnabled(name in self._results)  # a covered test set is there, but not to be seen
        lit = self._cell or results.cell_of(self.document.selection)
        counted = _(SHORT_TITLES[chosen]) if len(self._results) > 1 else ""
        self.matrix.show_matrix(results.matrix, problem.classes, results.positive, lit, counted)
        is_pair, movable = results.classes == 2, self._has_threshold
        self._counts.setDirection(
            QBoxLayout.Direction.LeftToRight if is_pair else QBoxLayout.Direction.TopToBottom
        )
        self._curves.setVisible(is_pair)
        self._column.setStretchFactor(self._room_for_curves, 3 * is_pair)
        self._threshold_row.setVisible(movable)
        self.sums.setVisible(movable)
        self.positive.setVisible(is_pair)
        if is_pair:
            self.positive.set_options(
                enumerate(_("positive: {name}").format(name=class_title(name)) for name in problem.classes)
            )
            self.positive.show_value(results.positive)
            self.table.show_rows(self._pair_scores(chosen))
            self.roc.show_results(results)
        else:
            self.table.show_rows(_class_scores(results, problem.classes))
        if movable:
            self._show_threshold(results)
            self.say(
                _("The diagonal counts right answers: click a cell to see its points, or drag the threshold.")
            )
        elif is_pair:
            self.say(_("The diagonal counts right answers: click a cell to light its points."))
        else:
            self.say(_("Click a cell to light its points; threshold and ROC curve are for two classes."))

    @property
    def _has_threshold(self) -> bool:
        return (
            self._results["train"].classes == 2 and "threshold" in self.document.run.experiment.kind.settings
        )

    def _gather(self) -> None:
        """On samples at once, and on large sets in the background when things stand still."""
        model = self.document.moment.model
        parts = self.document.scored_parts
        positive = self._positive_place
        if (shown := (model, positive, *parts)) != self._shown:
            self._shown = shown
            self._exact.forget()
            self._results = {name: Results.of(model, part.sample, positive) for name, part in parts.items()}
        if self._exact.answer:
            self._results = self._exact.answer
        elif self.document.settled and self.document.run.is_sampled:
            self._exact.ask(
                model,
                lambda: {
                    name: Results.of(model, part, positive).worked_out() for name, part in parts.items()
                },
            )

    def _show_note(self, results: Results, chosen: str) -> None:
        problem = self.document.run.learner.problem
        if len(results.part) < len(getattr(problem, chosen)):
            note = _("a sample of {count:,} rows").format(count=len(results.part))
        elif results.classes == 2:
            note = ""
        else:
            note = _("accuracy {share}").format(share=_percent(results.accuracy))
        if len(problem.parts) < 2 and not problem.folds:
            note = _("{note} · nothing is held out").format(note=note) if note else _("nothing is held out")
        self.note.show_text(note, "muted")
        self.note.make_room()

    def _pair_scores(self, chosen: str) -> list[list[str]]:
        """Of every set, or of the chosen one where they have no room."""
        has_room = self.width() >= theme.px(ROOM_FOR_SCORES + ROOM_FOR_A_SET * len(self._results))
        columns = [["", _("Accuracy"), _("Precision"), _("Recall"), _("F1"), _("ROC area")]]
        for name in self._results if has_room else [chosen]:
            results = self._results[name]
            area = f"{results.roc.area:.3f}" if results.roc else UNDEFINED
            shares = map(_percent, (results.accuracy, *results.scores(results.positive)))
            columns.append([_(SHORT_TITLES[name]), *shares, area])
        return [list(row) for row in zip(*columns, strict=True)]

    # The positive class

    @property
    def _positive_place(self) -> int:
        """A choice holds for that class of that data, wherever the class stands."""
        experiment = self.document.run.experiment
        choices, chosen = self._positive_choices, self.memory.get("results-positive")
        return choices.index(chosen) if chosen in choices else usual_positive(experiment)

    @property
    def _positive_choices(self) -> list[str]:
        problem = self.document.run.learner.problem
        return [f"{problem.data.name}: {name}" for name in problem.classes if len(problem.classes) == 2]

    def _choose_positive(self, place: int) -> None:
        self.keep("results-positive", self._positive_choices[place])

    @property
    def _side(self) -> int:
        """The sign of z that speaks for the positive class."""
        return 1 if self._results["train"].positive else -1

    # A cell's points

    def _choose_cell(self, actual: int, predicted: int) -> None:
        self._cell = None if self._cell == (actual, predicted) else (actual, predicted)
        self._lit = frozenset()
        self.document.select(())
        self.refresh()

    def _light(self, results: Results) -> None:
        """The lit points follow their cell as the model changes, until something else is selected."""
        if self.document.selection != self._lit:
            self._cell = None
        if self._cell:
            self._lit = frozenset(results.rows_in(*self._cell).tolist())
            self.document.select(self._lit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh_if_shown()

    def hideEvent(self, event: QHideEvent) -> None:
        self._exact.cancel()
        if self._cell and self.document.selection == self._lit and not event.spontaneous():
            self._cell = None
            self.document.select(())

    # The threshold

    def _show_threshold(self, results: Results) -> None:
        threshold = threshold_of(self.document.moment.model)
        held = bool(self.sums.gesture or self.roc.gesture) or self.slider.isSliderDown()
        self.sums.show_results(results, threshold, hold_range=held)
        frame = self.sums.frame
        self.slider.show_value(round((threshold - frame.left) / (frame.right - frame.left) * SLIDER_PLACES))
        self.entry.show_text(number(threshold))
        self._chance_box.setVisible(gives_probability(self.document.run.learner))
        self.chance_name.setText("p =" if results.positive else "1 − p =")
        self.chance.show_text(f"{sigmoid(self._side * threshold):.3g}")
        self.reset.setEnabled(self.document.experiment.settings.threshold is not None)

    def _set_threshold(self, threshold: float | None, gesture: object = None) -> None:
        self.document.set(_("move the threshold"), threshold=threshold, gesture=gesture)

    def _drag_on_curve(self, across: float, up: float) -> None:
        if self._has_threshold and (threshold := self.roc.threshold_near(across, up)) is not None:
            self._set_threshold(threshold, self.roc.gesture)

    def _drag_among_sums(self, across: float, _up: float) -> None:
        self._set_threshold(across, self.sums.gesture)

    def _slide(self, place: int) -> None:
        frame = self.sums.frame
        self._set_threshold(
            frame.left + (frame.right - frame.left) * place / SLIDER_PLACES, self.slider.gesture
        )

    def _type(self, text: str) -> None:
        self.document.edit(
            _("move the threshold"), lambda experiment: experiment.with_settings(threshold=parse_number(text))
        )

    def _type_chance(self, text: str) -> None:
        self.document.edit(
            _("move the threshold"),
            lambda experiment: experiment.with_settings(
                threshold=self._side * logit(parse_share(text)) + 0.0
            ),
        )


def _percent(share: float | None) -> str:
    return UNDEFINED if share is None else percent(share)


def _class_scores(results: Results, classes: tuple[str, ...]) -> list[list[str]]:
    rows = [[class_title(name), *map(_percent, results.scores(place))] for place, name in enumerate(classes)]
    return [["", _("Precision"), _("Recall"), _("F1")], *rows]
