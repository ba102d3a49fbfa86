"""The growing tree with each split's impurity; for a forest, the step's tree, its sample and the vote."""

from functools import partial
from itertools import repeat

import numpy as np
from PySide6.QtGui import QResizeEvent

from neuronscope.engine.i18n import _
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.trees import explanation
from neuronscope.engine.models.trees.growing import Trees
from neuronscope.engine.models.trees.learner import DecisionTree, Forest
from neuronscope.engine.models.trees.nodes import LEAF, Tree
from neuronscope.gui.plots.cells import Cells
from neuronscope.gui.plots.tree import Scene, TreeDiagram, colours_of
from neuronscope.gui.views.base.captioned import CaptionedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.arithmetic import Arithmetic
from neuronscope.gui.widgets.spare import Spare
from neuronscope.gui.widgets.toolbar import Toolbar

MOST_CELLS = 600
WIDE = 860  # from this width on, the other questions stand beside the arithmetic


class TreeView(CaptionedView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: object = None
        self._chosen: tuple[object, int | None] = None, None  # a node, for as long as this step shows
        self.diagram = TreeDiagram()
        self.diagram.chosen.connect(self.choose)
        self.moves = {
            way: controls.tool_button(title, partial(self._move, way), role="tab", hint=hint)
            for way, title, hint in (
                ("parent", _("Parent"), _("Go to the node above")),
                ("yes", _("Yes"), _("Go to the left node, where the answer is yes")),
                ("no", _("No"), _("Go to the right node, where the answer is no")),
            )
        }
        self.key = controls.label(role="muted", size=12)
        self.sample, self.votes = Cells(_("The tree's sample")), Cells(_("The trees' votes"), outlined=True)
        self.votes.chosen.connect(self._go_to_tree)
        self.text = Arithmetic(_("The arithmetic of this node or vote"))
        moves = Toolbar(self.key, controls.STRETCH, *self.moves.values(), spare=[self.key], gap=0)
        self.rivals = Arithmetic(_("The gain of each question"))
        self.texts = controls.holder(controls.row(self.text, self.rivals))
        self._room_for_texts = Spare(self.texts, 300)
        diagram, texts = controls.Grows(self.diagram, 2), controls.Grows(self._room_for_texts)
        self.set_body(controls.column(diagram, moves, Spare(self.sample, 400), self.votes, texts, gap=2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._shown = None
        self.refresh_if_shown()

    def choose(self, node: int | None) -> None:
        self._chosen = self.document.moment, node
        self.refresh()

    def _move(self, way: str) -> None:
        if scene := self.diagram.scene:
            learner, tree, node = scene.learner, scene.tree, scene.node or 0
            yes, no = learner.questions.sides(tree, node)
            self.choose({"parent": int(tree.parent[node]), "yes": yes, "no": no}[way])

    def _go_to_tree(self, index: int) -> None:
        self.context.player.pause()
        self.document.go_to(index + 1)

    def refresh(self) -> None:
        moment = self.document.moment
        learner = moment.model.learner.able(Trees)
        if learner is None:
            self.say(_("This view is for a tree or a forest. Choose one under More models."), applies=False)
        if learner is None or not self.has_points():
            self._shown = None
            return
        node = self._chosen[1] if self._chosen[0] is moment else None
        if (moment, node, self.document.selection) == self._shown:
            return
        self._shown = moment, node, self.document.selection
        forest, single = learner.able(Forest), learner.able(DecisionTree)
        is_vote = forest is not None and moment.shown is not None
        for cells in (self.sample, self.votes):
            cells.setVisible(is_vote)
        self._room_for_texts.setMaximumHeight(theme.px(98 if is_vote else 280))
        if learner.classes:
            self.key.setText(_("Bars show classes. Yes is to the left."))
        else:
            self.key.setText(_("Boxes show means. Yes is to the left."))
        if forest and moment.shown:
            summary = self._show_forest(forest, moment.shown, node)
        elif single and moment.shown:
            summary = moment.shown.explain().summary
            tree = single.grown.after(moment.shown.number)
            self._show_node(learner, tree, single.node_of(moment.shown.number) if node is None else node)
        else:
            summary = _("There is nothing to split, so every point gets the commonest class.")
            if not learner.classes:
                summary = _("There is nothing to split, so every point gets the mean.")
            self._show_node(learner, learner.root, 0)
        is_preview = moment.last is None and moment.shown is not None
        self.say(_("Preview of step 1. {summary}").format(summary=summary) if is_preview else summary)

    def _show_node(self, learner: Trees, tree: Tree, node: int | None) -> None:
        self.diagram.show_scene(Scene(learner, tree, node))
        self.moves["parent"].setEnabled(bool(node))
        for way in ("yes", "no"):
            self.moves[way].setEnabled(bool(tree.left[node or 0] != LEAF))
        sections = [] if node is None else explanation.Node(learner, tree, node).sections()
        is_wide = self.width() >= theme.px(WIDE)
        beside = [section for section in sections if is_wide and section.phase in ("rivals", "columns")]
        self.rivals.setVisible(bool(beside))
        self.rivals.show_sections(beside)
        if sections:
            self.text.show_sections(sections[: len(sections) - len(beside)])

    def _show_forest(self, forest: Forest, step: Step, node: int | None) -> str:
        train, colours = forest.problem.train, theme.colours
        selected = np.flatnonzero(np.isin(train.rows, list(self.document.selection)))
        row = int(selected[0]) if len(selected) else forest.unseen_row(step.number)
        story = explanation.of_tree(forest, step, row)
        self._show_node(forest, forest.grown[step.number - 1], node)
        if node is None:
            self.text.show_sections(story.sections[-1:])
        draws = forest.grown[step.number - 1].draws
        # A number's own colour is pale or strong already, which would read as how often it was drawn.
        inks = colours_of(forest, train.y[:MOST_CELLS]) if forest.classes else repeat(theme.named("sample"))
        cells = zip(draws[:MOST_CELLS].tolist(), inks, strict=False)
        title = (
            _("Its sample: {drawn:,} of {rows:,} rows. Grey was not drawn; stronger, more often.")
            if len(draws) <= MOST_CELLS
            else _("Its sample: {drawn:,} of {rows:,} rows. Of the first {shown}, grey was not drawn.")
        )
        self.sample.show_cells(
            title.format(drawn=len(step.rows), rows=len(draws), shown=MOST_CELLS),
            [
                theme.colour(colour.name(), min(0.2 + 0.3 * times, 1.0))
                if times
                else theme.colour(colours.border)
                for times, colour in cells
            ],
        )
        title = (
            _("Each tree's vote on row {row:,}. Select a point to ask about it.")
            if forest.classes
            else _("Each tree's prediction for row {row:,}. Select a point to ask about it.")
        )
        self.votes.show_cells(
            title.format(row=train.rows[row] + 1),
            colours_of(forest, forest.decide(forest.votes(step.number, row))),
        )
        return story.summary
