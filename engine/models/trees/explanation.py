"""Writes out a tree's split, and a forest's new tree and its answer."""

from collections import Counter

import numpy as np

from neuronscope.engine.arrays import Floats, Indices
from neuronscope.engine.i18n import _, ngettext
from neuronscope.engine.models.arithmetic import listed
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.trees.growing import GrowingForest, GrowingTree, Trees
from neuronscope.engine.models.trees.nodes import LEAF, Tree
from neuronscope.engine.models.trees.questions import Candidate
from neuronscope.engine.notation import Explanation, Row, Section, column_title, factor, number, percent

LISTED_QUESTIONS, MOST_QUESTIONS = 10, 300
MOST_WEIGHED = 100_000  # rows × features, which are sorted within a frame or two
MOST_WEIGHED_IN_FULL = 5_000  # past it, even the full list has only each feature's best


class Node:
    """A node's arithmetic, from the rows that reach it. A row counts as often as its tree drew it."""

    def __init__(self, learner: Trees, tree: Tree, node: int) -> None:
        self.learner, self.tree, self.node = learner, tree, node
        self.criterion, self.questions = learner.criterion, learner.questions
        self.rows = self._rows_at(node)
        self.y = learner.problem.train.y[self.rows]
        self.impurity = self.criterion.of(self.y)
        sides = self.questions.sides(tree, node) if tree.left[node] != LEAF else ()
        self.sides = [learner.problem.train.y[self._rows_at(side)] for side in sides]
        self.after = sum(len(side) / len(self.y) * self.criterion.of(side) for side in self.sides)
        self.gain = self._without_dust(self.impurity - self.after)

    def _rows_at(self, node: int) -> Indices:
        return self.tree.rows_at(node, self.questions.inputs)

    def _without_dust(self, gain: float) -> float:
        return gain if gain > 1e-13 * self.impurity else 0.0

    def sections(self, *, in_full: bool = False) -> list[Section]:
        own = Section("node", _("Node"), self.criterion.working(self.y))
        if not self.sides:
            name = self.learner.task.title(self.learner.decide(self.tree.answers[[self.node]])[0])
            return [own, Section("prediction", _("Predict"), [Row("[ŷ]", "", remark=name)])]
        # A forest's trees may choose among only some of the features.
        rivals = self._rivals(in_full) if self.learner.able(GrowingTree) else []
        return [
            own,
            Section("split", _("Split"), [Row("", "", remark=self.questions.at(self.tree, self.node))]),
            Section("yes", _("Yes"), self.criterion.working(self.sides[0])),
            Section("no", _("No"), self.criterion.working(self.sides[1])),
            Section("gain", _("Gain"), self._gains()),
            *rivals,
        ]

    def _gains(self) -> list[Row]:
        rows, total, symbol = len(self.y), len(self.learner.problem.train), self.criterion.symbol
        mean = " + ".join(f"{len(side)}/{rows}·{factor(self.criterion.of(side))}" for side in self.sides)
        less = f"= {symbol} − {symbol}′ = {number(self.impurity)} − {factor(self.after)}"
        whole = f"{rows}/{total}·{factor(self.gain)}", f"= {number(rows / total * self.gain)}"
        return [
            Row(f"{symbol}′", f"= {mean}", f"= {number(self.after)}"),
            Row(f"Δ{symbol}", less, f"= {number(self.gain)}", _("information gain") * (symbol == "[H]")),
            Row("", *whole, _("for the whole tree")),
        ]

    def _rivals(self, in_full: bool) -> list[Section]:
        """The gain of each question, best first; then that of whole text columns."""
        values = len(self.rows) * len(self.learner.problem.features)
        if values > MOST_WEIGHED:
            rows = [Row("", "", remark=_("too many rows here to list the other questions"))]
            return [Section("rivals", _("Rivals"), rows)]
        best_only = not in_full or values > MOST_WEIGHED_IN_FULL
        ranked = self._ranked(list(self.questions.candidates(self.rows, best_only=best_only)), best_only)
        shown = ranked[: MOST_QUESTIONS if in_full else LISTED_QUESTIONS]
        rows = [self._gain_row(each.gain, self.questions.worded(*each[1:])) for each in shown]
        rows[0] = rows[0]._replace(remark=_("{question} (chosen)").format(question=rows[0].remark))
        if more := len(ranked) - len(shown):
            text = ngettext("{count:,} more question", "{count:,} more questions", more)
            rows.append(Row("", "", remark=text.format(count=more)))
        columns = [
            self._gain_row(
                gain, _("{column}, with a branch for each value").format(column=column_title(name))
            )
            for name, gain in self.questions.column_gains(self.rows).items()
        ]
        sections = [Section("rivals", _("Rivals"), rows), Section("columns", "ID3", columns)]
        return [section for section in sections if section.rows]

    def _ranked(self, found: list[Candidate], best_only: bool) -> list[Candidate]:
        """The chosen one, then the others. Of a text with two values here, one question stands for both."""
        tree, texts = self.tree, self.questions.texts
        chosen = Candidate(self.gain, int(tree.feature[self.node]), float(tree.threshold[self.node]))
        values = Counter(texts[each.feature][0] for each in found if each.feature in texts)
        others = [
            each
            for each in found
            if each.feature != chosen.feature or not (best_only or each.threshold == chosen.threshold)
        ]
        distinct: dict[object, Candidate] = {}
        for each in [chosen, *sorted(others, key=lambda each: -each.gain)]:
            column = texts.get(each.feature, ("", ""))[0]
            distinct.setdefault(column if values[column] == 2 else each, each)
        return list(distinct.values())

    def _gain_row(self, gain: float, question: str) -> Row:
        return Row(f"Δ{self.criterion.symbol}", "", f"= {number(self._without_dust(gain))}", question)


def of_split(learner: GrowingTree, step: Step, *, in_full: bool) -> Explanation:
    node = Node(learner, learner.grown, learner.node_of(step.number))
    summary = _("Of all the questions that any leaf could ask, “{question}” lowers the impurity most.")
    if not learner.classes:
        summary = _("Of all the questions that any leaf could ask, “{question}” lowers the error most.")
    if node.gain == 0:
        summary = _("No question lowers the impurity yet, but after “{question}” a later one may.")
    question = learner.questions.at(node.tree, node.node)
    return Explanation(node.sections(in_full=in_full), summary.format(question=question), abridged=True)


def of_tree(learner: GrowingForest, step: Step, row: int) -> Explanation:
    """The step's tree, and the forest's answer for one training row."""
    problem, count = learner.problem, step.number
    tree, rows, distinct = learner.grown[count - 1], len(problem.train), len(step.rows)
    sample = [
        Row("[n]", _("rows drawn, with replacement"), f"= {rows}"),
        Row("", _("different rows among them"), f"= {distinct}", percent(distinct / rows)),
        Row("", _("rows that this tree never sees"), f"= {rows - distinct}"),
    ]
    grown = [Row("", _("splits"), f"= {tree.splits}"), Row("", _("depth"), f"= {tree.fitted.max_depth}")]
    if tree.splits:
        grown.append(Row("", _("first question:"), remark=learner.questions.at(tree, 0)))
    place, votes = problem.train.rows[row : row + 1], learner.votes(count, row)
    point = Row("[x]", f"= {listed(problem.points(place)[0])}", "", _("row {row:,}").format(row=place[0] + 1))
    if learner.classes:
        summary = _("Tree {count:,} learns from its own random sample of the rows, and joins the vote.")
        answer = Section("vote", _("Vote"), [point, *_vote(learner, votes, row)])
    else:
        summary = _("Tree {count:,} learns from its own random sample of the rows, and joins the mean.")
        answer = Section("vote", _("Mean"), [point, *_mean(learner, votes, row)])
    sections = [Section("sample", _("Sample"), sample), Section("tree", _("Tree"), grown), answer]
    return Explanation(sections, summary.format(count=count))


def _averaged(votes: Floats) -> tuple[str, str]:
    body = f"= ({number(votes[:-1].sum())} + {factor(votes[-1])}) / {len(votes)}"
    return body, f"= {number(votes.mean())}"


def _vote(learner: GrowingForest, votes: Floats, row: int) -> list[Row]:
    totals, title = votes.sum(axis=0), learner.task.title
    predicted = int((totals / len(votes)).argmax())
    verdict = _("right") if predicted == learner.problem.train.y[row] else _("wrong")
    return [
        Row("[p]", _("= (earlier trees + this tree) / trees")),
        *(Row("[p]", *_averaged(votes[:, k]), title(k)) for k in np.flatnonzero(totals).tolist()),
        Row("[ŷ]", "", remark=f"{title(predicted)}, {verdict}"),
    ]


def _mean(learner: GrowingForest, votes: Floats, row: int) -> list[Row]:
    y, mean = float(learner.problem.train.y[row, 0]), float(votes.mean())
    error = 0.0 if abs(y - mean) <= 1e-13 * abs(y) else y - mean
    return [
        Row("[ŷ]", _("= (earlier trees + this tree) / trees")),
        Row("", *_averaged(votes[:, 0])),
        Row("[e]", f"= [y] − [ŷ] = {number(y)} − {factor(mean)}", f"= {number(error)}"),
    ]
