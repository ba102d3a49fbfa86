"""Exporting what is on screen as a web page."""

from pathlib import Path

from neuronscope.engine.export.page import ENDINGS
from neuronscope.engine.export.page.writing import columns_shown, export_page
from neuronscope.engine.i18n import _
from neuronscope.engine.progress import stage
from neuronscope.engine.runs.recording import timeline_of
from neuronscope.engine.teaching.checking.verdict import Verdict
from neuronscope.engine.teaching.pages import checked_page, page_of
from neuronscope.gui.state.log_check import LogCheck
from neuronscope.gui.views.base.asking import confirm
from neuronscope.gui.views.base.exporting import export_file
from neuronscope.gui.views.base.view import Context


def export_web_page(context: Context) -> None:
    context.player.pause()
    document = context.document
    experiment, pins = document.run.experiment, document.state.pins
    step, covers_test = document.moment.step, document.covers_test
    checking = document.shared(LogCheck)
    verdict: Verdict | None = checking.verdict if checking.is_shown else None

    def write(path: Path) -> None:
        """With runs of its own, as the window's go on moving."""
        if verdict:
            export_page(checked_page(verdict), path)
            return
        with stage(0, 0):
            run, pinned = timeline_of(experiment), {pin.slot: timeline_of(pin.experiment) for pin in pins}
            page = page_of(run, pinned, step=step, covers_test=covers_test)
        export_page(page, path)

    if confirm(context.frame, f"{columns_shown(experiment)} " + _("Write it?")):
        export_file(context, _("Export a web page"), "page", {ENDINGS[0]: _("Web page")}, write)
