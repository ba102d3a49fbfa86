"""Marks one student's answer to one page, by working it out again from the instructor's file."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import number
from neuronscope.engine.runs.experiment import Experiment
from neuronscope.engine.teaching.hand_steps import EARNS, Cell, mark_steps, steps_after
from neuronscope.engine.teaching.homework.programs import judge_program
from neuronscope.engine.teaching.homework.submission import Answer
from neuronscope.engine.teaching.lessons import setups
from neuronscope.engine.teaching.lessons.lesson import PLACEHOLDER, Name, Page, Part, Text, Vocabulary
from neuronscope.engine.teaching.lessons.working import NOW, Scene, write
from neuronscope.engine.teaching.practice import readings_of


class Slip(NamedTuple):
    """Students made the same one where the name is the same."""

    name: str
    text: str
    experiment: Experiment
    step: int


class Marked(NamedTuple):
    """One part of a page."""

    share: float | None  # of its points. None is not marked
    given: str = ""
    right: str = ""
    remark: str = ""
    cells: tuple[Cell, ...] = ()
    slips: tuple[Slip, ...] = ()
    needs_a_look: bool = False  # the instructor's gradebook repeats the remark


class Marker:
    """It keeps the runs that it makes, so one serves every student who has the same numbers."""

    def __init__(self, page: Page, vocabulary: Vocabulary) -> None:
        self.page, self._scene, self._vocabulary = page, Scene.of(page), vocabulary

    def mark(self, part: Part, answer: Answer, *, run: bool) -> Marked:
        try:
            marked = self._marked(part, answer, run=run)
        except InputError as error:
            return self._unmarkable(part, answer, error)
        return marked if answer.has(part) else marked._replace(share=0.0, remark=_("Not answered."), slips=())

    def _marked(self, part: Part, answer: Answer, *, run: bool = False) -> Marked:
        if part == "program":
            return self._program(answer, run=run)
        ways = {"choice": self._choice, "number": self._number, "by_hand": self._by_hand, "task": self._task}
        return ways[part](answer)

    def _unmarkable(self, part: Part, answer: Answer, error: InputError) -> Marked:
        """The fault is the page's only if it is there without the student's answer."""
        try:
            self._marked(part, Answer())
        except InputError as fault:
            if not answer.has(part):
                remark = _("With these numbers the page has no answer, and none was given. {reason}")
                return Marked(0.0, remark=remark.format(reason=fault), needs_a_look=True)
            remark = _("With these numbers the page has no answer, so it counts as right. {reason}")
            return Marked(1.0, remark=remark.format(reason=fault), needs_a_look=True)
        remark = _("This answer cannot be worked through: {reason}").format(reason=error)
        return Marked(0.0, remark=remark, needs_a_look=True)

    def filled(self, text: Text) -> str:
        """With its figures. `now` is the solution's state."""
        scene = self._scene.solved if any(name.subject == NOW for name in text.names) else self._scene
        figures: dict[Name, str] = {}
        with suppress(InputError):
            figures = scene.written([text])

        def word(name: Name) -> str:
            is_control = name.subject in self._vocabulary.controls
            return self._vocabulary.title(name) if is_control else figures.get(name, "–")

        return PLACEHOLDER.sub(lambda found: word(Name.of(found[1])), str(text))

    def _slip(self, name: str, text: str, step: int | None = None) -> Slip:
        start = self._scene.moments["start"]
        return Slip(name, text, start.experiment, start.step if step is None else step)

    def _slip_at(self, asked: Text, name: str, text: str) -> Slip:
        """With what was asked, which a class no longer has in mind a week later."""
        return self._slip(name, " ".join([*self.filled(asked).split(), text]))

    def _choice(self, answer: Answer) -> Marked:
        texts, right = [self.filled(choice.text) for choice in self.page.choices], self._scene.right_choice()
        given = "" if answer.choice is None else texts[answer.choice]
        if answer.choice == right:
            return Marked(1.0, given, given)
        text = _("“{given}” was chosen, and “{right}” is right.").format(given=given, right=texts[right])
        return Marked(
            0.0,
            given,
            texts[right],
            slips=(self._slip_at(self.page.question, f"choice-{answer.choice}", text),),
        )

    def _number(self, answer: Answer) -> Marked:
        key, right, tolerance = self.page.number, self._scene.right_number(), self.page.tolerance
        assert tolerance
        readings = readings_of(answer.number)
        if self.page.is_percent:
            readings += [each / 100 for each in readings if abs(each) > 1]
            if not tolerance.is_share and tolerance.amount >= 0.5:  # in per cent too, or anything would pass
                tolerance = tolerance._replace(amount=tolerance.amount / 100)
        elif isinstance(key, float) and abs(key) > 1:  # "75%" answers "How many per cent?"
            readings += readings_of(answer.number.rstrip("%％ "))
        written = f"{number(right, 2)} ± {tolerance}"
        if any(tolerance.covers(each, right) for each in readings):
            return Marked(1.0, answer.number, written)
        if not readings:
            return Marked(0.0, answer.number, written, _("This is not a number."))
        text = _("The answer is {right}.").format(right=number(right, 2))
        slip = self._slip_at(self.page.question, "number", text)
        if isinstance(key, Name) and key.subject in self._scene.moments:
            moment = self._scene.moments[key.subject]
            slip = slip._replace(experiment=moment.experiment, step=moment.step)
        return Marked(0.0, answer.number, written, slips=(slip,))

    def _by_hand(self, answer: Answer) -> Marked:
        cells = mark_steps(steps_after(self._scene.moments["start"], self.page.by_hand), answer.by_hand)
        unnamed = _("{symbol} is not right, and none of the usual slips gives that number.")
        slips = tuple(
            self._slip(*(cell.cause or (cell.name, unnamed.format(symbol=cell.name))), cell.step)
            for cell in cells
            if cell.mark == "wrong"
        )
        return Marked(
            sum(EARNS.get(cell.mark, 0) for cell in cells) / len(cells), cells=tuple(cells), slips=slips
        )

    def _task(self, answer: Answer) -> Marked:
        start, reached, remark = self._scene.moments["start"], answer.task, ""
        if reached and (names := reached.forbidden(self.page)):
            remark = _("The page does not allow a change to: {names}.").format(names=", ".join(names))
        elif reached:
            now = setups.reach(reached.experiment(start.experiment), reached.step)
            if not (remark := _shortfall(replace(self._scene, views=reached.views, now=now))):
                return Marked(1.0)
        self._scene.check_solution()
        slip = self._slip_at(self.page.task, "task", _("The task was tried, but not done."))
        return Marked(0.0, remark=remark, slips=(slip,))

    def _program(self, answer: Answer, *, run: bool) -> Marked:
        if not (run and answer.has("program")):
            return Marked(None, remark=_("The program was not run."), needs_a_look=answer.has("program"))
        start = self._scene.moments["start"].experiment
        try:
            verdict = judge_program(answer, start, self.page.program)
        except InputError as error:
            return Marked(None, remark=str(error), needs_a_look=True)
        if verdict.word == "unsure":
            remark = _("The program is not marked, as it could not be judged.")
            return Marked(None, remark=f"{remark} {verdict.explanation}", needs_a_look=True)
        if verdict.word == "right":
            return Marked(1.0, remark=verdict.explanation)
        name, text = verdict.cause or ("program", _("None of the usual slips gives these numbers."))
        theirs = (verdict.training and verdict.training.experiment) or start
        slip = Slip(name, text, theirs, verdict.difference.step if verdict.difference else 0)
        return Marked(0.0, remark=verdict.explanation, slips=(slip,))


def _shortfall(scene: Scene) -> str:
    """Why the task is not done; empty if it is."""
    for condition in scene.unmet(scene.page.done):
        left, comparison, right = condition
        own, needed = scene.value_of(left), scene.value_of(right) if isinstance(right, Name) else right
        yours, goal = ("–" if value is None else write(left, value) for value in (own, needed))
        text = _("The task is not done: it needs “{condition}”, and yours is {value}.")
        return text.format(condition=f"{left.item.replace('_', ' ')} {comparison} {goal}", value=yours)
    return ""
