"""A clicker has two keys. They move whatever is finest on screen: a phase, a layer, a step or a page."""

from neuronscope.gui.state.lesson_switch import LessonSwitch
from neuronscope.gui.views.base.phased import PhasedView
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.window.lessons.course import NO_PREDICTION, Course
from neuronscope.gui.window.stage.sight import views_in_sight

MOST_CLICKS = 12  # steps of a lesson's task that are worth a click each


def advance(context: Context) -> None:
    _click(context, 1)


def retreat(context: Context) -> None:
    _click(context, -1)


def _click(context: Context, direction: int) -> None:
    context.player.pause()
    course = Course.of(context) if context.document.shared(LessonSwitch).is_on else None
    if not context.memory.get("presenting"):
        context.document.move_by(direction)
    elif course is None or course.lesson is None:
        _walk(context, direction)
    elif course.worked or course.fault:
        (_go_on if direction > 0 else _go_back)(context, course)


def _go_on(context: Context, course: Course) -> None:
    """Through a page: its question, its task, its answer, and then the next page."""
    document, view = context.document, _phased(context)
    if course.awaits_prediction:
        course.predict(NO_PREDICTION)
    elif view and view.phase and view.phase != view.phases[-1]:
        _walk(context, 1)
    elif course.worked and course.awaits_task and not course.fault:
        goal = course.worked.moments["goal"]
        if goal.experiment == document.experiment and 0 < goal.step - document.goal <= MOST_CLICKS:
            _walk(context, 1)
        else:
            course.solve()
    else:
        course.turn_to(course.index + 1)


def _go_back(context: Context, course: Course) -> None:
    start = course.worked.moments["start"].step if course.worked else 0
    if course.awaits_task and 0 < context.document.goal - start <= MOST_CLICKS:
        _walk(context, -1)
    else:
        course.turn_to(max(course.index - 1, 0))


def _phased(context: Context) -> PhasedView | None:
    views = views_in_sight(context).values()
    return next((view for view in views if isinstance(view, PhasedView) and view.phases), None)


def _walk(context: Context, direction: int) -> None:
    """After a step's last phase comes the next step's first. A step that shows whole has been seen."""
    document, view = context.document, _phased(context)
    if view is None:
        document.move_by(direction)
        return
    phases = list(view.phases)
    place = phases.index(view.phase) + direction if view.phase else -1
    if 0 <= place < len(phases):
        view.show_phase(phases[place])
        return
    step = document.goal + direction
    document.go_to(step)
    view.show_phase(phases[0 if direction > 0 else -1] if 0 < step <= document.run.end else "")
