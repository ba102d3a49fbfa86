"""Results for numbers: the mean squared error, its root and R² of each part, and one part's residuals."""

from functools import partial

from neuronscope.engine.data.problem import PART_TITLES
from neuronscope.engine.data.regression import RegressionScore
from neuronscope.engine.data.task import Score
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import column_title, number
from neuronscope.gui.plots.residual_plot import ResidualPlot
from neuronscope.gui.plots.score_table import ScoreTable
from neuronscope.gui.views.base.view import Context, View
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.fit_tools import shown_target
from neuronscope.gui.widgets.readout import Readout

ROW = 23


class ResidualsPage(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table, self.plot = ScoreTable(), ResidualPlot()
        self.plot.chosen.connect(self.document.select)
        titles = {name: _(title) for name, title in PART_TITLES.items()}
        self.sets = controls.tabs(self, titles, partial(self.keep, "results-set"))
        self.note = Readout(theme.font(11.5))
        choice = controls.row(*self.sets.by_key.values(), 8, self.note, gap=2)
        self.setLayout(controls.column(self.table, choice, controls.Grows(self.plot), gap=4))

    def refresh(self) -> None:
        document, model = self.document, self.document.moment.model
        parts, scores = document.scored_parts, document.part_scores
        targets = model.learner.problem.data.targets
        if not (targets and parts):
            return
        rows = [[_(PART_TITLES[name]), *_figures(scores[name])] for name in parts]
        self.table.show_rows([["", _("MSE"), _("RMSE"), "R²"], *rows])
        self.table.setFixedHeight(theme.px(ROW) * (len(rows) + 1))
        self.table.setToolTip(
            controls.tip(_("The mean squared error, its root, and R²: 1 is a perfect fit."))
        )
        chosen = self.kept("results-set", parts)
        self.sets.offer(parts)
        self.sets.show_choice(chosen)
        part, target = parts[chosen].sample, shown_target(self.memory, targets)
        predicted = model.respond_to(part).predicted[:, target]
        self.plot.show_residuals(part.rows, predicted, part.y[:, target] - predicted, document.selection)
        across = _("{name}, predicted").format(name=column_title(targets[target]))
        if len(parts) > 1:  # a figure and a lecture have no tabs to say which
            across += f" · {_(PART_TITLES[chosen])}"
        self.plot.set_titles(across, _("residual"))
        if part is not parts[chosen]:
            self.note.show_text(_("a sample of {count:,} rows").format(count=len(part)), "muted")
        else:
            self.note.show_text(
                "" if len(model.learner.problem.parts) > 1 else _("nothing is held out"), "muted"
            )


def _figures(score: Score) -> list[str]:
    assert isinstance(score, RegressionScore)
    return [number(score.loss), number(score.rmse), score.merit_figure()]
