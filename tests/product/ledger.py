"""Keeps its own account of the points and pins that a user has made, to hold the crash copies against."""

from neuronscope.engine.i18n import _
from neuronscope.engine.runs import saving
from neuronscope.engine.teaching.homework.submission import as_bytes, from_bytes
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.keeper import Keeper
from neuronscope.gui.state.pins import Pins
from neuronscope.gui.state.preferences import home
from neuronscope.gui.state.unsaved_work import UnsavedWork
from neuronscope.gui.window.lessons.course import Course
from neuronscope.gui.window.lessons.staging import Staging
from neuronscope.gui.window.lessons.taking import shelf
from neuronscope.gui.window.lessons.taking.sitting import Sitting


def points_of(experiment):
    return "points", experiment.data.X.tobytes(), experiment.data.y.tobytes()


def pin_of(experiment):
    return "pin", points_of(experiment), experiment.settings


def contents(*experiments):
    """A pinned run that has become the live one is not lost, nor are points that only a pin holds."""
    return {key(experiment) for experiment in experiments for key in (points_of, pin_of)}


class Ledger:
    """`owed` grows with what the user makes, and shrinks only by the user's own edits and answers."""

    def __init__(self, user, monkeypatch):
        self.user, self.document = user, user.document
        self.made, self.owed, self.saved = set(), set(), set()
        self.checked = 0
        self._comparing = set()  # the titles of such edits, in any language
        for kind, method, note in (
            (Document, "edit_points", self._edited),
            (Document, "_travel", self._travelled),
            (Pins, "pin_live", self._pinned),
            (Pins, "swap", self._pinned),
            (Pins, "remove", self._wished),
            (Pins, "_refuse", self._wished),  # pinned before it was found that it cannot run
            (Pins, "compare", lambda _old, _new: self._comparing.add(_("compare runs"))),
            (UnsavedWork, "open", self._opened),
            (Staging, "excuse_data", self._did_a_task),
        ):
            monkeypatch.setattr(kind, method, self._noting(getattr(kind, method), note))
        mark_saved = UnsavedWork.mark_saved

        def noting_the_file(work, state, path, stamp):  # the window may have moved on while it was written
            self.note_file(path)
            mark_saved(work, state, path, stamp)

        monkeypatch.setattr(UnsavedWork, "mark_saved", noting_the_file)

    def _noting(self, method, note):
        def noted(*arguments, **options):
            old = self.document.state
            method(*arguments, **options)
            note(old, self.document.state)

        return noted

    @staticmethod
    def _on_screen(state):
        pins = [pin.experiment for pin in state.pins if not pin.ready_made]
        return {points_of(state.experiment), *map(pin_of, pins), *map(points_of, pins)}

    def _wished(self, old, new):
        self.owed -= self._on_screen(old) - self._on_screen(new)
        self.owed |= (self._on_screen(new) - self._on_screen(old)) & self.made

    def _edited(self, old, new):
        if len(new.experiment.data) and points_of(new.experiment) != points_of(old.experiment):
            self.made.add(points_of(new.experiment))
        self.owed.discard(points_of(old.experiment) if new is not old else None)
        self._wished(old, new)

    def _pinned(self, old, new):
        self.made |= {pin_of(pin.experiment) for pin in new.pins if pin not in old.pins}
        self._wished(old, new)

    def _travelled(self, old, new):
        stack = self.document.undo_stack
        is_redo = bool(stack.past) and stack.past[-1].state is old
        redid_a_race = is_redo and stack.past[-1].title in self._comparing
        if old.source is new.source and old.experiment.origin == new.experiment.origin and not redid_a_race:
            self._wished(old, new)

    def _opened(self, _old, new):
        if new.source.path:
            self.saved |= contents(*new.source.holds)

    def _did_a_task(self, _old, new):
        """A lesson asked for these points, or homework keeps them."""
        if new.experiment.data in self.document.stock:
            self.owed.discard(points_of(new.experiment))
            self.made.discard(points_of(new.experiment))

    def note_file(self, path):
        if path:
            file = saving.load(path, [])
            self.saved |= contents(file.experiment, *file.pins)

    def let_go(self):
        self.owed.clear()
        self.made.clear()  # a page may bring the same points, as its own

    def check_the_questions(self):
        unsaved = self.user.window.work.unsaved
        self._check_against([run for each in unsaved for run in each.state.experiments], "quitting")

    def check_the_copies(self):
        self.user.qtbot.waitUntil(lambda: self.user.window.work.recovery.is_current, timeout=30_000)
        copies = [saving.load(path, []) for path in (home() / "unsaved").glob("*.nscope")]
        self._check_against([run for copy in copies for run in (copy.experiment, *copy.pins)], "a kill")

    def check_the_homework(self):
        keeper, course = self.document.shared(Keeper), self.user.window.findChild(Course)
        self.user.qtbot.waitUntil(lambda: not keeper.is_busy, timeout=30_000)
        activity = course and course.activity
        if isinstance(activity, Sitting) and activity.work and not activity.mark_trial:
            on_disk = shelf.kept_work(keeper, activity.lesson, activity.work.id)
            assert on_disk.answers == from_bytes(as_bytes(activity.work), "").answers

    def _check_against(self, kept, event):
        lost = [kind for kind, *_rest in self.owed - self.saved - contents(*kept)]
        assert not lost, f"{event} would lose {lost}"
        self.checked += len(self.owed - self.saved)
