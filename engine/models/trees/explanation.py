"""Writes out a tree's split, and a forest's new tree and vote."""

import numpy as np

from neuronscope.engine.arrays import Floats
from neuronscope.engine.i18n import _
from neuronscope.engine.models.arithmetic import listed
from neuronscope.engine.models.learner import Step
from neuronscope.engine.models.trees.growing import GrowingForest, GrowingTree, Trees
from neuronscope.engine.models.trees.nodes import Tree, gini
from neuronscope.engine.notation import Explanation, Row, Section, feature_title, number, percent


def question(learner: Trees, tree: Tree, node: int) -> str:
    """Plain text, as it holds a feature's name."""
    name = feature_title(learner.problem.features[tree.feature[node]])
    return f"{name} ≤ {learner.threshold_text(tree, node)}"


def _impurity(counts: Floats, symbol: str) -> list[Row]:
    rows = int(counts.sum())
    squares = " − ".join(f"({int(count)}/{rows})[^2]" for count in counts if count)
    by_class = " + ".join(f"{int(count)}" for count in counts)
    return [
        Row("[n]", f"= {by_class}", f"= {rows}", _("rows by class")),
        Row(symbol, f"= 1 − {squares}", f"= {number(gini(counts))}"),
    ]


def _impurity_after(tree: Tree, node: int) -> float:
    sides = tree.counts[[tree.left[node], tree.right[node]]]
    return float(sum(side.sum() * gini(side) for side in sides) / sides.sum())


def _gain(tree: Tree, node: int) -> float:
    return max(round(gini(tree.counts[node]) - _impurity_after(tree, node), 14), 0.0)


def split_sections(learner: Trees, tree: Tree, node: int) -> list[Section]:
    """The impurity of a node and, unless it is a leaf, of its two sides."""
    counts = tree.counts[node]
    sections = [Section("node", _("Node"), _impurity(counts, "[G]"))]
    if tree.left[node] < 0:
        name = learner.task.title(counts.argmax())
        return [*sections, Section("prediction", _("Predict"), [Row("[ŷ]", "", remark=name)])]
    yes, no = tree.counts[tree.left[node]], tree.counts[tree.right[node]]
    rows, total = int(counts.sum()), int(tree.counts[0].sum())
    after, gain = _impurity_after(tree, node), _gain(tree, node)
    mean = " + ".join(f"{int(side.sum())}/{rows}·{number(gini(side))}" for side in (yes, no))
    gains = [
        Row("[G]′", f"= {mean}", f"= {number(after)}"),
        Row("Δ[G]", f"= [G] − [G]′ = {number(gini(counts))} − {number(after)}", f"= {number(gain)}"),
        Row(
            "", f"{rows}/{total}·{number(gain)}", f"= {number(rows / total * gain)}", _("for the whole tree")
        ),
    ]
    return [
        *sections,
        Section("split", _("Split"), [Row("", "", remark=question(learner, tree, node))]),
        Section("yes", _("Yes"), _impurity(yes, "[G]")),
        Section("no", _("No"), _impurity(no, "[G]")),
        Section("gain", _("Gain"), gains),
    ]


def of_split(learner: GrowingTree, step: Step) -> Explanation:
    tree, node = learner.grown, learner.node_of(step.number)
    summary = _("Of all the questions that any leaf could ask, “{question}” lowers the impurity most.")
    if _gain(tree, node) == 0:
        summary = _("No question lowers the impurity yet, but after “{question}” a later one may.")
    return Explanation(
        split_sections(learner, tree, node), summary.format(question=question(learner, tree, node))
    )


def of_tree(learner: GrowingForest, step: Step, row: int) -> Explanation:
    """The step's tree, and the forest's vote on one training row."""
    problem, count = learner.problem, step.number
    tree, draws = learner.grown[count - 1], learner.draws[count - 1]
    rows, distinct = len(draws), int(np.count_nonzero(draws))
    sample = [
        Row("[n]", _("rows drawn, with replacement"), f"= {rows}"),
        Row("", _("different rows among them"), f"= {distinct}", percent(distinct / rows)),
        Row("", _("rows that this tree never sees"), f"= {rows - distinct}"),
    ]
    grown = [Row("", _("splits"), f"= {tree.splits}"), Row("", _("depth"), f"= {tree.fitted.max_depth}")]
    if tree.splits:
        grown.append(Row("", _("first question:"), remark=question(learner, tree, 0)))
    votes = learner.votes(count, row)
    totals, label = votes.sum(axis=0), int(problem.train.y[row])
    place = problem.train.rows[row : row + 1]
    vote = [
        Row("[x]", f"= {listed(problem.points(place)[0])}", remark=_("row {row:,}").format(row=place[0] + 1))
    ]
    vote.append(Row("[p]", _("= (earlier trees + this tree) / trees")))
    for k in np.flatnonzero(totals).tolist():
        body = f"= ({number(votes[:-1, k].sum())} + {number(votes[-1, k])}) / {count}"
        vote.append(Row("[p]", body, f"= {number(totals[k] / count)}", learner.task.title(k)))
    predicted = int((totals / count).argmax())
    verdict = _("right") if predicted == label else _("wrong")
    vote.append(Row("[ŷ]", "", remark=f"{learner.task.title(predicted)}, {verdict}"))
    summary = _("Tree {count:,} learns from its own random sample of the rows, and joins the vote.")
    sections = [
        Section("sample", _("Sample"), sample),
        Section("tree", _("Tree"), grown),
        Section("vote", _("Vote"), vote),
    ]
    return Explanation(sections, summary.format(count=count))
