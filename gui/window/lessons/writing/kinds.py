"""The kinds of question that the form offers, by the keys that each has in a lesson file."""

from typing import Any, NamedTuple

from neuronscope.engine.i18n import N_, _
from neuronscope.engine.teaching.lessons.setups import END
from neuronscope.gui.window.lessons.vocabulary import FIELDS
from neuronscope.gui.window.lessons.writing.draft import Draft, DraftPage, Table, shown


class Kind(NamedTuple):
    title: str
    begins_with: Table  # its first key tells the kind
    others: tuple[str, ...] = ()

    @property
    def keys(self) -> tuple[str, ...]:
        return *self.begins_with, *self.others


SCORING = ("points", "vary", "answer")
KINDS = {
    "choice": Kind(N_("A choice"), {"choices": [{"en": ""}, {"en": ""}], "question": ""}),
    "number": Kind(N_("A number"), {"number": "", "question": "", "tolerance": 0.01, "vary": True}),
    "by_hand": Kind(N_("Steps by hand"), {"by_hand": 2, "vary": True}, ("question",)),
    "program": Kind(N_("A program to write"), {"program": ["model", "rate"]}, ("question", "starter")),
    "task": Kind(N_("A task in the window"), {"task": ""}, ("done", "solution", "controls", "allow")),
    "none": Kind(N_("Nothing: only to read"), {}),
}
USUAL = "choice"
NEEDED = {
    "title": N_("Title"),
    "text": N_("Text"),
    "question": N_("Question"),
    "number": N_("Right answer"),
    "task": N_("Task"),
}


def kinds_of(page: Table) -> list[str]:
    """A page that was written by hand may have a question and a task."""
    return [name for name, kind in KINDS.items() if kind.keys and kind.keys[0] in page] or ["none"]


def as_kind(page: DraftPage, name: str, draft: Draft) -> DraftPage:
    """What the old kind held is put by, in case it is chosen again."""
    old, new = kinds_of(page.table)[0], KINDS[name]
    if name == old:
        return page
    leaving = {key: page.table[key] for key in (*KINDS[old].keys, *SCORING) if key in page.table}
    spare = {**page.spare, **leaving}
    table = {key: value for key, value in page.table.items() if key not in leaving}
    if new.keys:
        spared = {
            key: spare[key] for key in (*new.keys, "points", "answer") if spare.get(key) and key != "vary"
        }
        points = {"points": 1} if draft.is_homework else {}
        table = {**table, **new.begins_with, **points, **spared, **table}
        if not str(table.get("number") or "end")[0].isalpha():  # one typed number is not everyone's
            table["vary"] = False
    return page._replace(table=table, spare=spare)


def missing(page: Table, *, is_homework: bool = True) -> list[str]:
    names = [_(title) for key, title in NEEDED.items() if key in page and not shown(page[key]).strip()]
    if choices := page.get("choices"):
        names += [_("Choices")] * (len(choices) < 2 or not all(words_of(each).strip() for each in choices))
        names += [_("Right answer")] * (not any(each.get("right") for each in choices))
    if "task" in page:
        names += [_("Your solution")] * ("solution" not in page)
        names += [_("It is done when")] * (not page.get("done"))
    is_unexplained = kinds_of(page) != ["none"] and not (is_homework or shown(page.get("answer", "")).strip())
    return names + [_("Explanation")] * is_unexplained


def words_of(choice: Table) -> str:
    return shown({code: text for code, text in choice.items() if code != "right"})


def as_the_solution(solution: Table) -> list[str]:
    """The conditions under which the student has done just the same."""
    figures = {"loss": "loss_function", "add": "points", "rows": "points"}
    named = [
        figures.get(key, key) for key in solution if key not in ("at", "show", "size", "noise", "data_seed")
    ]
    has_ended = solution.get("at") == END
    return [
        *(f"now.{name} == goal.{name}" for name in named),
        f"now.step {'>=' if has_ended else '=='} goal.step",
    ]


def solved(page: Table, solution: Table) -> dict[str, Any]:
    """The keys that follow from a new solution.

    One that changes something may be one of many, so the instructor must say what counts.
    """
    offered = [name for name in solution if name in FIELDS]
    done, was_the_same = page.get("done"), page.get("done") == as_the_solution(page.get("solution", {}))
    is_only_a_step = solution.keys() == {"at"}
    return {
        "solution": solution,
        "controls": list(dict.fromkeys([*page.get("controls", []), *offered])) or None,
        "done": as_the_solution(solution) if was_the_same or (is_only_a_step and not done) else done,
    }
