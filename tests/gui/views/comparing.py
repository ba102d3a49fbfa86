"""Shared by the tests of the views that compare."""


def settle(user, worker):
    worker = getattr(worker, "worker", worker)  # a view has one
    user.qtbot.waitUntil(lambda: not worker.is_busy and not user.document.jobs.running, timeout=60_000)
    user.wait()


def opened(user, tab, experiment):
    user.open(experiment)
    view = user.workspace.stage.show_tab(tab)
    user.qtbot.wait(1)  # its buttons find their room
    return view


def table(panel):
    return {title: cells for title, *cells in panel.table.rows}
