"""Holds each printed row against the step on paper. A row that it cannot read is a failure."""

import operator
import re
from collections import ChainMap
from typing import NamedTuple

import numpy as np

from tests.product.shown.expressions import ABSOLUTE, agrees, evaluate, unmarked
from tests.product.shown.paper import read_question

COMPARISONS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
NAMING_REMARKS = {
    "",
    "momentum",
    "Adam",
    "softmax",
    "found from z",
    "these predict",
    "y = ±1",
    "information gain",
}


class Line(NamedTuple):
    subject: str  # the symbol that it begins with
    text: str
    verdict: str
    remark: str

    @classmethod
    def of(cls, row):
        verdict = row.result if row.result in ("right", "wrong") else ""
        result = f"= {row.result.removeprefix('= ')}" if row.result and not verdict else ""
        text = unmarked(" ".join(filter(None, (row.left, row.body, result))))
        subject = re.match(r"\{([^}]+)\}", text)
        return cls(subject[1] if subject else "", text, verdict, row.remark)


class Proofreader:
    """Reads one page from top to bottom, as a later row may lean on an earlier one."""

    def __init__(self, paper):
        self.paper = paper
        self.truth = None  # of the last statement, which a row may continue
        self.terms = []  # of a sum that is set out as a column
        self.updated = []  # the parameters whose update has been shown

    def read(self, page):
        for section in page:
            lines, self.assigned = [Line.of(row) for row in section.rows], {}
            for place, line in enumerate(lines):
                self.line = line
                scopes = self.paper.scope(section, line), self._parameter(section, lines[place:])
                self.values = ChainMap({}, self.assigned, *scopes, self.paper.values)
                try:
                    self._check(section, line)
                except Exception as error:
                    raise AssertionError(
                        f"“{line.text}” ({line.verdict} {line.remark}): {error!r}"
                    ) from error

    def _parameter(self, section, lines):
        """g, m, v and ∇ belong to the next parameter that is named, or else to every weight."""
        paper = self.paper
        if not paper.names:
            return {}
        if section.phase == "gradient":
            return paper.of_parameters(paper.is_trained)
        subject = next((each.subject for each in lines if each.subject in ("w", *paper.names)), "w")
        scope = paper.of_parameters(paper.is_weight if subject == "w" else paper.names.index(subject))
        return scope | {"m": scope["new m"]} if section.phase == "chain" else scope

    def _check(self, section, line):
        paper = self.paper
        if line.verdict:
            assert (line.verdict == "right") == (paper.predicted == paper.label)
        if section.phase == "sample" and re.fullmatch(r"x_\d+", line.subject):
            self._take_term(line)
        if line.subject in paper.names and section.phase == "update" and "←" in line.text:
            self.updated.append(paper.names.index(line.subject))
        if smaller := re.fullmatch(r"(\d+) smaller terms?", line.remark):
            assert int(smaller[1]) == len(paper.x) - len(self.terms)
            self._equal(line.text.removeprefix("= "), paper.z[0] - paper.old[-1] - sum(self.terms))
        elif line.remark in paper.values:
            for part in line.text.split(" = "):
                self._equal(f"({part})", paper.values[line.remark])
        else:
            for statement in filter(None, re.split(r", {2,}", line.text)):
                self._statement(section, statement)
            assert self._is_true_remark(line), "the remark is false"
            if section.phase == "sum" and re.match(r"w_\d", line.subject):
                self.terms.append(self.truth)
        if line.subject == "w":  # the rule in symbols ends here
            self.assigned.clear()

    def _take_term(self, line):
        """A feature map's term is made from the point in the user's units."""
        paper = self.paper
        self.values |= {f"x_{j}": x for j, x in enumerate(paper.told.points[paper.row], 1)}
        assert (line.remark == "before scaling") == (paper.settings.scale != "none")
        if line.remark:
            formula, column = line.text.split(" = ")[1], paper.told.X[:, int(line.subject[2:]) - 1]
            made = evaluate(formula, {f"x_{j}": x for j, x in enumerate(paper.told.points.T, 1)})
            if paper.settings.scale == "standard":
                assert np.allclose(made - made.mean(), column * made.std())
            else:  # one range for all the inputs
                assert np.allclose(
                    (made - made.min()) * np.ptp(column), (column - column.min()) * np.ptp(made)
                )
            self.values[line.subject] = made[paper.row]

    def _statement(self, section, text):
        paper = self.paper
        if chosen := re.fullmatch(r"\{ŷ\} is the class of \{z_(\d+).*\}, (the largest|first in a tie)", text):
            assert int(chosen[1]) == paper.predicted
            is_tied = np.sum(paper.sums > paper.sums.max() - ABSOLUTE) > 1
            if chosen[2] == "first in a tie":
                assert is_tied
            else:  # unless rounding has broken the tie
                assert paper.told.old.any()
        elif loss := re.fullmatch(r"of (.+?)(?:; then (.+)|, before any penalty or optimiser)", text):
            self._is_descended(loss[1])
            if loss[2]:
                self._equation(loss[2])
        elif compared := re.fullmatch(r"(?:since )?(?:(\S+) = )?(\S+) ([<≤>≥]) (\S+)(?: (= \S+))?", text):
            self._comparison(section, *compared.groups())
        elif section.phase == "gradient":
            self._gradient(text)
        elif text == "first question:":
            column, edge = read_question(self.line.remark)
            inputs, points = np.sort(paper.told.X[:, column]), np.sort(paper.told.points[:, column])
            assert column == paper.tree.feature[0]
            assert abs(edge - np.interp(paper.tree.threshold[0], inputs, points)) < 1e-4
        elif text != "{ŷ}":  # whose class is in the remark
            self._equation(re.sub(r"(earlier trees|this tree(?=\))|trees$)", r"{\1}", text))

    def _equation(self, text):
        subject, *parts = re.split(r"(?:^| )[=←≈] ", text)
        name = re.sub("[{}]", "", subject)
        if "←" in text:
            self.truth = self.values[f"new {name}"]
        elif subject:
            self.truth = self.values[name] if name in self.values else evaluate(subject, self.values)
        assert parts
        for part in parts:
            self._equal(part, self.truth)
        if "←" in text and name in ("m", "v") and "{" in parts[0]:
            self.assigned[name] = self.truth

    def _equal(self, text, truth):
        if re.fullmatch(r"\([^()]+, [^()]+\)", text):
            shown = text[1:-1].removesuffix(", …").split(", ")
            assert (len(shown) < len(truth)) == ("…" in text)
            for each, value in zip(shown, truth[: len(shown)], strict=True):
                self._equal(each, value)
        else:
            values = (
                ChainMap(self.paper.batch, self.values) if re.search(r"(mean|Σ)\(", text) else self.values
            )
            assert agrees(evaluate(text, values), truth), f"{text} is not {truth}"

    def _comparison(self, section, symbol, left, sign, right, result):
        """It must hold of the very digits that are printed."""
        paper, values = self.paper, self.values
        assert COMPARISONS[sign](evaluate(left, {}).value, evaluate(right, {}).value)
        if section.phase == "prediction":
            truths = values[symbol[1:-1]], getattr(paper, "threshold", 0)
            assert (sign in ">≥") == paper.predicted
        elif section.phase == "pocket":
            truths = values["mistakes of the new weights"], values["mistakes of the pocket's"]
        else:
            truths = values["y"] * values["z"], float(paper.settings.model == "svm")
            self._equation(result)
        self._equal(left, truths[0])
        self._equal(right, truths[1])

    def _gradient(self, text):
        """It lists the weights whose update was shown, and then any bias."""
        paper, (formula, _equals, listed) = self.paper, text.rpartition(" = ")
        self._equation(formula)
        truths = [paper.gradient[j] for j in self.updated]
        assert ("…" in listed) == (len(truths) < paper.is_trained.sum())
        for each, truth in zip(listed[1:-1].replace(", …", "").split(", "), truths, strict=True):
            self._equal(each, truth)

    def _is_descended(self, loss):
        paper = self.paper
        if paper.settings.model != "perceptron":
            assert re.sub("[{}]", "", loss) == paper.descended
            return
        formula, y = loss.removesuffix(", {y} = ±1"), 2 * paper.label - 1
        z = paper.z[0] or (-y if paper.e[0] else y)  # on the kink, either side's slope will do
        high, low = (evaluate(formula, {"y": y, "z": z * share}) for share in (1.5, 0.5))
        assert agrees((high - low) / z, -paper.e[0])

    def _is_true_remark(self, line):
        paper, remark = self.paper, line.remark
        if line.subject == "x" and paper.names and "{y}" not in line.text:
            place = "last" if hasattr(paper, "layers") else "first"
            said = ["scaled"] * (paper.settings.scale != "none")
            return remark == ", ".join(said + [f"{place} of {paper.size}"] * (paper.size > 1))
        if named := re.fullmatch(r"class (\d)(?:, (right|wrong))?", remark):
            if line.subject == "ŷ":
                verdict = "right" if paper.predicted == paper.label else "wrong"
                return int(named[1]) == paper.predicted and named[2] in (None, verdict)
            if line.subject.startswith("a_"):
                return int(named[1]) == int(line.subject[2])
            return line.subject == "p" or int(named[1]) == paper.label
        if smaller := re.fullmatch(r"(\d+) smaller changes?", remark):
            is_listed = paper.is_weight | hasattr(paper, "layers")
            hidden = [j for j in np.flatnonzero(is_listed) if j not in self.updated]
            sizes = np.abs(paper.new - paper.old)
            held = sum(not paper.is_trained[j] for j in hidden)
            are_smaller = sizes[hidden].max() <= sizes[self.updated].min(initial=np.inf) + 1e-9
            return len(hidden) - held <= int(smaller[1]) <= len(hidden) and are_smaller
        if more := re.fullmatch(r"(\d+) more terms?", remark):
            return int(more[1]) == len(paper.x) - paper.told.points.shape[1] - 5
        if remark.endswith("%"):
            return abs(float(remark[:-1]) - 100 * self.truth / len(paper.told.X)) <= 0.05001
        claims = {
            f"last of {paper.size}": lambda: paper.size > 1,
            "held at 0": lambda: not paper.settings.bias,
            "before scaling": lambda: paper.settings.scale != "none",
            "the step descends half of it": lambda: paper.is_squared and paper.settings.half,
            "frozen": lambda: paper.settings.freeze_bias,
            "the pocket takes the new weights": lambda: paper.is_pocketed,
            "the pocket keeps its own": lambda: not paper.is_pocketed,
            "rows by class": lambda: line.text.split(" = ")[1] == " + ".join(map(str, self.values["counts"])),
        }
        if target := re.fullmatch(r"y([1-9])", remark):
            return int(target[1]) == int(line.subject[2])
        if remark.startswith("row "):
            return remark == f"row {paper.told.places[paper.row] + 1}"
        is_named = remark in NAMING_REMARKS or " ≤ " in remark  # questions are followed on paper
        return is_named or self._is_input_name(line) or claims[remark]()

    def _is_input_name(self, line):
        """The term that this weight belongs to, such as x₁²·x₂."""
        paper = self.paper
        if not re.fullmatch(r"w_\d+", line.subject):
            return False
        formula = re.sub("x([₁-₉])", lambda match: f"{{{ord(match[1]) - ord('₀')}}}", line.remark)
        made = evaluate(formula, {str(j): x for j, x in enumerate(paper.told.points.T, 1)})
        column = paper.told.X[:, int(line.subject[2:]) - 1]
        if paper.settings.scale != "none":
            made = (made - made.mean()) / (made.std() or 1)
        if paper.settings.scale == "unit":  # its one range depends on the other inputs
            column = (column - column.mean()) / (column.std() or 1)
        return np.allclose(made, column)
