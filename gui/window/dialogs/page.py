"""Exporting what is on screen as a web page."""

from collections.abc import Callable
from dataclasses import replace

from neuronscope.engine.export.page import ENDINGS
from neuronscope.engine.export.page.subject import Page, Panel
from neuronscope.engine.export.page.writing import SHOWS_PROGRAM, columns_shown, export_page
from neuronscope.engine.i18n import _
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.engine.runs.timeline import Timeline
from neuronscope.engine.teaching.pages import checked_page, debugged_page, page_of
from neuronscope.gui.state.document import Document
from neuronscope.gui.state.log_check import LogCheck
from neuronscope.gui.state.program import Program
from neuronscope.gui.views.base.asking import confirm
from neuronscope.gui.views.base.exporting import export_file
from neuronscope.gui.views.base.view import Context


def export_web_page(context: Context) -> None:
    context.player.pause()
    document = context.document
    make = _maker(document)
    shown = _(SHOWS_PROGRAM) if document.shared(Program).debugged else columns_shown(document.run.experiment)

    if confirm(context.frame, f"{shown} " + _("Write it?")):
        formats = {ENDINGS[0]: _("Web page")}
        export_file(context, _("Export a web page"), "page", formats, lambda path: export_page(make(), path))


def _maker(document: Document) -> Callable[[], Page | Panel]:
    """For a job, which needs runs of its own, as the window's go on moving."""
    experiment, pins, checking = document.run.experiment, document.state.pins, document.shared(LogCheck)
    step, covers_test = document.moment.step, document.covers_test

    def pinned() -> dict[int, Timeline]:
        return {pin.slot: timeline_of(pin.experiment) for pin in pins}

    if debugged := document.shared(Program).debugged:
        return lambda: debugged_page(debugged, pinned())
    if checking.is_shown and (verdict := checking.verdict):
        return lambda: replace(checked_page(verdict), covers_test=covers_test)
    return lambda: page_of(timeline_of(experiment), pinned(), step=step, covers_test=covers_test)
