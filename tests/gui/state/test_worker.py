import gc
import threading
import time
import weakref

import pytest
from PySide6.QtCore import QObject

from neuronscope.engine.errors import InputError
from neuronscope.engine.progress import report
from neuronscope.gui.state.jobs import LASTING_OBJECTS, Jobs
from neuronscope.gui.state.worker import Worker


@pytest.fixture
def bench(qtbot):
    bench = QObject()
    bench.jobs, bench.answers, bench.failures = Jobs(bench), [], []
    bench.worker = Worker(bench.jobs, bench, bench.failures.append)
    bench.worker.answered.connect(bench.answers.append)
    bench.wait = lambda: qtbot.waitUntil(lambda: not bench.worker.is_busy and not bench.jobs.running)
    return bench


def endless():
    while True:
        report()
        time.sleep(0.001)


def test_a_new_question_stops_the_old_work_and_a_repeated_one_starts_none(bench):
    assert bench.worker.ask("old", endless)
    assert bench.worker.ask("new", lambda: 2)
    assert not bench.worker.ask("new", endless)
    bench.wait()
    assert bench.answers == [2] and bench.worker.is_current


def test_brief_work_ends_and_then_only_the_newest_is_done(bench):
    for question in range(5):
        bench.worker.ask(question, lambda question=question: question, brief=True)
    bench.wait()
    assert bench.answers == [0, 4]


def test_delayed_work_that_is_replaced_never_begins(bench):
    begun = []
    for number in range(3):
        bench.worker.start(lambda number=number: begun.append(number), print, delay=20)
    bench.wait()
    assert begun == [2]


def test_a_cancelled_question_can_be_asked_again_and_its_work_holds_nothing(bench):
    held, holding = [], threading.Event()

    def hoard():
        treasure = threading.Event()
        held.append(weakref.ref(treasure))
        holding.set()
        endless()

    bench.worker.ask("question", hoard)
    job = bench.worker.job
    assert holding.wait(10)
    bench.worker.cancel()
    assert job.finished.wait(10) and held[0]() is None
    assert bench.worker.ask("question", lambda: 1)
    bench.wait()
    assert bench.answers == [1]


@pytest.mark.parametrize("error", [InputError("refused"), ZeroDivisionError()])
def test_work_goes_on_after_a_failure(bench, qtbot, error):
    def fail():
        raise error

    with qtbot.captureExceptions() as raised:
        bench.worker.ask("bad", fail, brief=True)
        bench.worker.ask("good", lambda: 1)
        bench.wait()
    assert len(bench.failures) == 1 and bench.answers == [1]
    assert [each[1] for each in raised] == ([] if isinstance(error, InputError) else [error])


def test_the_stop_button_frees_the_worker(bench):
    bench.worker.start(endless, print, "Working")
    bench.jobs.cancel_shown()
    assert not bench.worker.is_busy
    bench.wait()


def test_work_stops_when_its_owner_is_deleted(bench):
    owner = QObject(bench)
    Worker(bench.jobs, owner).ask("question", endless)
    owner.deleteLater()
    bench.wait()


@pytest.mark.parametrize(("count", "is_walked"), [(10, True), (2 * LASTING_OBJECTS, False)])
def test_collections_pass_over_the_many_objects_that_a_job_leaves(bench, count, is_walked):
    gc.collect()
    bench.worker.ask("objects", lambda: [[] for _each in range(count)])
    bench.wait()
    assert gc.isenabled()
    assert any(each is bench.worker.answer for each in gc.get_objects()) == is_walked


def test_esc_stops_all_work_with_a_title_but_spares_a_file_that_is_not_shown(bench):
    bench.jobs.start("Writing", endless, writes=True)
    for title in ("", "Fitting", "Loading"):
        bench.jobs.start(title, endless)
    jobs = list(bench.jobs.running)
    bench.jobs.cancel_shown()
    stopped = [job.title for job in jobs if job.cancelled]
    for job in jobs:
        job.cancel()
    bench.wait()
    assert stopped == ["Fitting", "Loading"]


def test_quiet_work_rests_and_then_begins_again(bench):
    may_end = threading.Event()

    def work():
        while not may_end.wait(0.001):
            report()
        return 1

    bench.worker.ask("question", work)
    assert bench.jobs.rest()
    bench.wait()
    assert not bench.jobs.rest() and not bench.worker.ask("question", work) and bench.answers == []
    may_end.set()
    bench.jobs.wake()
    bench.wait()
    assert bench.answers == [1] and bench.worker.is_current


def test_work_that_was_replaced_while_resting_never_begins_again(bench):
    bench.worker.ask("old", endless)
    bench.jobs.rest()
    bench.worker.ask("new", lambda: 2)
    bench.jobs.wake()
    bench.wait()
    assert bench.answers == [2]


@pytest.mark.parametrize("looks_again", [True, False])
def test_a_stopped_file_is_reported_only_if_it_was_written(bench, looks_again):
    stopped = threading.Event()
    bench.jobs.start(
        "Saving", lambda: stopped.wait(10) and looks_again and report(), bench.answers.append, writes=True
    )
    bench.jobs.cancel_shown()
    stopped.set()
    bench.wait()
    assert len(bench.answers) == (not looks_again)
