"""The window as the tables of a page, and those tables as something to put in the window."""

from collections.abc import Callable
from functools import partial
from typing import Any

from neuronscope.engine.teaching.lessons import setups
from neuronscope.engine.teaching.lessons.capturing import changes, setup_of
from neuronscope.engine.teaching.lessons.lesson import Lesson
from neuronscope.engine.teaching.lessons.reading import parse
from neuronscope.engine.teaching.lessons.writing import lesson_text
from neuronscope.gui.state.snapshot import State
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.lessons.staging import USUAL, Staging
from neuronscope.gui.window.lessons.vocabulary import VOCABULARY, stageable
from neuronscope.gui.window.lessons.writing.draft import Table
from neuronscope.gui.window.stage.scenes import scene_of

STAGE_KEYS = ("setup", "show", "runs", "compare")


def window_tables(context: Context, staging: Staging) -> Callable[[], dict[str, Any]]:
    """The window is read now. The slow part is left to a job."""
    document, views = context.document, stageable(staging.views)
    show: dict[str, Any] = {name: value for name, value in views.items() if value != USUAL.get(name)}
    show.pop("tab", None)
    show["scene"] = scene_of(context.memory.get("scene"), document.experiment) or context.memory["scene"]
    if not document.run.learner.problem.validates:
        show.pop("test", None)
    return partial(_tables, document.state, min(document.goal, document.run.end), show)


def _tables(state: State, step: int, show: Table) -> dict[str, Any]:
    live, *pins = state.experiments
    runs = {f"pin{place}": changes(live, pin) for place, pin in enumerate(pins, 1) if pin.data is live.data}
    compared = {"runs": runs, "compare": list(runs)} if runs else {}
    return {"setup": setup_of(live, step), "show": show, **compared}


def merged_runs(page: Table, captured: Table) -> dict[str, Any] | None:
    """The new pins take the place of the old. Runs that the text may quote stay."""
    kept = {name: run for name, run in page.get("runs", {}).items() if not name.startswith("pin")}
    return kept | captured.get("runs", {}) or None


def window_solution(context: Context, heading: Table, page: Table) -> Callable[[], dict[str, Any]]:
    document = context.document
    now, is_at_end = document.experiment, document.goal >= document.run.end
    at = setups.END if is_at_end else document.goal
    return lambda: changes(setups.set_up(stage_of(heading, page).pages[0].setup), now) | {"at": at}


def alone(heading: Table, page: Table) -> Lesson:
    """A lesson of this one page."""
    return parse(lesson_text({**heading, "title": "–", "page": [page]}), "", "", VOCABULARY)


def stage_of(heading: Table, page: Table) -> Lesson:
    """Without its words, which may be half written."""
    return alone(
        heading, {"title": "–", "text": "–", **{key: page[key] for key in STAGE_KEYS if key in page}}
    )
