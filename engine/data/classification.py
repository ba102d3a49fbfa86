"""The task of telling classes apart. A label is a place among the chosen classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neuronscope.engine.arrays import Floats, Indices, Mask, Matrix
from neuronscope.engine.data.dataset import REST, Dataset
from neuronscope.engine.data.task import Code, Labels, Response, Score, Task
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import N_, _, ngettext
from neuronscope.engine.notation import THE_REST, as_shown, class_title, percent


class ClassScore(Score):
    @property
    def accuracy(self) -> float:
        return self.merit

    @property
    def correct(self) -> int:
        return round(self.merit * self.rows)

    def merit_text(self) -> str:
        return percent(self.accuracy)

    def in_words(self, *, brief: bool = False) -> str:
        text = _("{correct:,} of {rows:,}") if brief else _("{correct:,} of {rows:,} correct")
        return text.format(correct=self.correct, rows=self.rows)


@dataclass(frozen=True)
class Classification(Task):
    chosen: tuple[int, ...]  # among the dataset's classes
    names: tuple[str, ...]

    score_type = ClassScore
    merit_name, merit_title = N_("accuracy"), N_("Accuracy")
    merit_hint = N_("The share of points that are predicted rightly")
    code = Code(
        columns="the features, then the class's number",
        labels="{table}[:, -1].astype(int)",
        report='right = model.predict({X}) == {y}\nprint("{title} accuracy:", right.mean())',
        answer="[CLASSES[number] for number in {predicted}]",
    )

    @classmethod
    def of(cls, data: Dataset, chosen: tuple[int, ...]) -> "Classification":
        if len(chosen) < 2 or len(set(chosen) & {REST, *range(len(data.classes))}) < len(chosen):
            raise InputError(_("Choose two different classes."))
        return cls(chosen, tuple(THE_REST if label == REST else data.classes[label] for label in chosen))

    def labels(self, data: Dataset, notes: list[str]) -> tuple[Labels, Indices]:
        place = np.full(len(data.classes), self.chosen.index(REST) if REST in self.chosen else -1)
        for number, label in enumerate(self.chosen):
            if label != REST:
                place[label] = number
        if others := int(data.class_counts[place < 0].sum()):
            message = ngettext(
                "{count:,} row of another class is left out.",
                "{count:,} rows of other classes are left out.",
                others,
            )
            notes.append(message.format(count=others))
        y = place[data.y]
        return y, np.flatnonzero(y >= 0)

    def strata(self, y: Labels) -> Labels:
        return y

    @property
    def outputs(self) -> int:
        """A lone output stands for the second class. Otherwise each class has its own."""
        return len(self.names) if len(self.names) > 2 else 1

    def blank(self, rows: int) -> Labels:
        return np.zeros(rows, np.int64)

    def targets(self, y: Labels, outputs: int, low: float = 0.0) -> Matrix:
        return (np.eye(outputs) if outputs > 1 else np.array([[low], [1.0]])).take(y, axis=0)

    def decide(self, z: Floats, a: Floats, cutoff: float = 0.0) -> Labels:
        return (z[:, 0] >= cutoff).astype(np.int64) if z.shape[1] == 1 else z.argmax(axis=1)

    def respond(self, z: Floats, a: Floats, loss: Floats) -> Response:
        """The confidence is how far the largest share is ahead of the next."""
        predicted = self.decide(z, a)
        if z.shape[1] == 1:
            return Response(z[:, 0], a[:, 0], predicted, np.abs(2 * a[:, 0] - 1), loss)
        if z.shape[1] == 2:
            return Response(z[:, 1] - z[:, 0], a[:, 1], predicted, np.abs(a[:, 1] - a[:, 0]), loss)
        chosen, ranked = (np.arange(len(z)), predicted), np.sort(a, axis=1)
        return Response(z[chosen], a[chosen], predicted, ranked[:, -1] - ranked[:, -2], loss)

    def wrong(self, predicted: Labels, y: Labels) -> Mask:
        return np.asarray(predicted != y)

    def merit(self, predicted: Labels, y: Labels) -> float:
        return int(np.count_nonzero(predicted == y)) / len(y)

    def baseline(self, y: Labels) -> tuple[float, str]:
        counts = np.bincount(y, minlength=1)
        share = int(counts.max()) / max(len(y), 1)
        text = _("This is no better than always guessing “{name}” ({share}).")
        return share, text.format(name=as_shown(self.names[counts.argmax()]), share=percent(share))

    def title(self, label: Any, beside: str = "") -> str:
        return "" if self.names[label] == beside else class_title(self.names[label])

    def output_names(self, outputs: int) -> tuple[str, ...]:
        return self.names[-outputs:]

    def described(self) -> dict[str, list[str]]:
        return {"classes": list(self.names)}

    def summary(self) -> str:
        if len(self.names) > 2:
            return _("Classes: {names}.").format(names=", ".join(self.names))
        return _("First class: {}. Second class: {}.").format(*self.names)

    def special_case(self, y: Labels, sample_X: Matrix, sample_y: Labels) -> str:
        if len(y) == 1:
            return _("There is only one point, so almost any line gets it right.")
        if (y == y[0]).all():
            text = _("Every point is of class “{name}”, so there is nothing to separate yet.")
            return text.format(name=as_shown(self.names[y[0]]))
        places = list(map(np.ndarray.tobytes, sample_X + 0.0))  # adding 0 turns −0 into 0
        if len(set(zip(places, sample_y.tolist(), strict=True))) > len(set(places)):
            return _("Points of different classes share one place, so no model can get them all right.")
        return ""
