"""Choosing a model: the error on training and validation rows, for each value of one setting."""

from functools import partial

from PySide6.QtGui import QHideEvent

from neuronscope.engine.analysis.sweep import (
    AXES,
    Point,
    Sweep,
    axes_of,
    error_text,
    quantities_of,
    value_text,
)
from neuronscope.engine.i18n import N_, _
from neuronscope.engine.models.settings import LONGEST_RUN, USUAL_FOLDS, USUAL_VALIDATION
from neuronscope.gui.plots.sweep import Chart, SweepPlot
from neuronscope.gui.state.worker import STILL_MILLISECONDS, Worker
from neuronscope.gui.views.base.captioned import CaptionedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme

QUANTITIES = {"wrong": N_("% wrong"), "loss": N_("Loss")}


class ValidationView(CaptionedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.sweep: Sweep | None = None
        self.points: dict[float, Point] = {}
        self._worker: Worker[Point] = Worker(self.document.jobs, self)
        self._worker.stopped.connect(self._show_stopped)
        self._shown: object = None

        self.setting = controls.Picker(_("The setting to vary"))
        self.setting.picked.connect(partial(self._remember, "validation-setting"))
        self.fold = controls.Picker(
            _("Fold"), hint=_("Pick a fold to see its rows, and step through its run")
        )
        self.fold.picked.connect(lambda fold: self.document.set(_("pick a fold"), fold=fold))
        for picker in (self.setting, self.fold):
            picker.setSizeAdjustPolicy(picker.SizeAdjustPolicy.AdjustToContents)
            picker.setMinimumWidth(theme.px(70))
        titles = {key: _(title) for key, title in QUANTITIES.items()}
        self.quantities = controls.tabs(self, titles, partial(self._remember, "validation-quantity"))
        self.scale = controls.push_button(
            _("Scale the inputs"),
            lambda: self.document.set(_("apply the remedy"), scale="standard"),
            hint=_("Some runs diverge, which large inputs often cause"),
        )
        self.go_on = controls.push_button(_("Go on"), self._go_on)
        self.plot = SweepPlot()
        self.plot.chosen.connect(self._open)
        header = controls.row(
            self.setting,
            self.fold,
            self.scale,
            self.go_on,
            controls.STRETCH,
            *self.quantities.by_key.values(),
            gap=4,
        )
        self._chart = controls.holder(controls.column(header, self.plot, gap=0))

        share = _("Hold out {share:.0%}").format(share=USUAL_VALIDATION)
        self.hold_out = controls.push_button(share, partial(self._validate, validation_size=USUAL_VALIDATION))
        folds = _("Use {count} folds").format(count=USUAL_FOLDS)
        self.use_folds = controls.push_button(folds, partial(self._validate, folds=USUAL_FOLDS))
        buttons = controls.row(self.hold_out, self.use_folds, controls.STRETCH)
        self._offer = controls.holder(controls.column(2, buttons, controls.STRETCH))
        self.set_body(controls.column(self._chart, self._offer))

    def _remember(self, key: str, value: str) -> None:
        self._shown = None
        self.keep(key, value)

    def _validate(self, **settings: float) -> None:
        self.document.set(_("hold out validation rows"), **settings)

    def _open(self, value: float) -> None:
        if not (sweep := self.sweep) or not sweep.holds(self.document.experiment):
            return
        if (point := self.points.get(value)) and point.refusal:
            self.document.complain(point.refusal)
            return
        self.context.player.pause()
        title = _("change “{setting}”").format(setting=_(sweep.axis.title))
        self.document.restart(title, sweep.with_value(self.document.experiment, value), LONGEST_RUN)

    def refresh(self) -> None:
        run = self.document.run
        if run is self._shown:
            return
        self._shown, problem = run, run.learner.problem
        self.narrates = not problem.validates  # two bare buttons would not explain themselves
        self._chart.setVisible(problem.validates)
        self._offer.setVisible(not problem.validates)
        if not self.has_points() or not problem.validates:
            self._worker.cancel()
            self.sweep = None
            if len(problem.train):
                self.say(self._why_no_chart())
            return
        names = axes_of(run.experiment)
        name = self.kept("validation-setting", names)
        self.setting.set_options((each, _(AXES[each].title)) for each in names)
        self.setting.show_value(name)
        self._show_folds(len(problem.folds))
        is_edit = self.sweep is not None and self.sweep.name == name
        if self.sweep and is_edit and self.sweep.holds(run.experiment):
            self.sweep.include(run.experiment)
        else:
            self._worker.cancel()
            self.sweep, self.points = Sweep(run.experiment, problem, name), {}
        self._go_on(STILL_MILLISECONDS if is_edit else 0)

    def _why_no_chart(self) -> str:
        settings = self.document.run.experiment.settings
        if settings.validation_size or settings.folds:
            return _("There are too few rows to hold any out for validation. Add points, or use fewer folds.")
        return _("A model is chosen on rows that it never trains on. Hold some out to compare settings.")

    def _show_folds(self, count: int) -> None:
        self.fold.setVisible(count > 0)
        titles = (
            (fold, _("Fold {fold} of {count}").format(fold=fold, count=count)) for fold in range(1, count + 1)
        )
        self.fold.set_options([(None, _("No fold picked")), *titles])
        self.fold.show_value(self.document.run.experiment.settings.fold)

    def _go_on(self, delay: int = 0) -> None:
        """Show what is known, and have the next point worked out."""
        if not (sweep := self.sweep):
            return
        left = [value for value in sweep.values if value not in self.points]
        if left and not self._worker.is_busy:
            self._worker.start(partial(sweep.point, left[0]), self._take, _("Fitting…"), delay=delay)
        self.go_on.hide()
        experiment = self.document.run.experiment
        offered = quantities_of(experiment)
        quantity = self.kept("validation-quantity", offered)
        self.quantities.offer(offered if len(offered) > 1 else ())
        self.quantities.show_choice(quantity)
        points = [self.points[value] for value in sweep.values if value in self.points]
        best = None if left else sweep.best(points, quantity)
        title = _(self.document.run.learner.loss_name if quantity == "loss" else QUANTITIES[quantity])
        diverges = any(point.failed and point.fits for point in points)
        self.scale.setVisible(diverges and experiment.settings.scale == "none")
        self.plot.show_chart(
            Chart(sweep.axis, sweep.values, points, quantity, title, sweep.value_in(experiment), best)
        )
        if left:
            text = _("Training one model after another: {done} of {count}…")
            self.say(text.format(done=len(points), count=len(sweep.values)))
        elif best:
            text = _("The validation error is lowest at {value}: {error}. Click a point to open that run.")
            if len(best.fits) > 1:
                text = _(
                    "The folds' mean error is lowest at {value}: {error}. Click a point to open that run."
                )
            error = error_text(best.error("validation", quantity), quantity)
            value = f"{_(sweep.axis.title)} = {value_text(best.value)}"
            self.say(text.format(value=value, error=error))
        else:
            self.say(points[0].refusal or _("Every run diverged. Try a lower rate, or scale the features."))

    def _show_stopped(self) -> None:
        self.say(_("The fitting was stopped."))
        self.go_on.show()

    def _take(self, point: Point) -> None:
        self.points[point.value] = point
        self._go_on()

    def hideEvent(self, event: QHideEvent) -> None:
        self._worker.cancel()
        self._shown = None
