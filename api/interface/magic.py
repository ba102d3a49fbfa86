"""%%neuronscope: runs a cell as usual, but under the recorder, and then judges its training loop."""

import ast
import io
import linecache
import re
import traceback
from contextlib import suppress
from functools import partial
from typing import Any

from neuronscope.commands.debug import as_json, judged, summary
from neuronscope.commands.experiment_options import given_settings
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _
from neuronscope.engine.launching.ending import Ending
from neuronscope.engine.models.settings import Settings
from neuronscope.engine.runs.saving import Saved
from neuronscope.engine.teaching.debugging import recorder
from neuronscope.engine.teaching.debugging.debugged import Debugged
from neuronscope.engine.teaching.debugging.trace import read_trace
from neuronscope.engine.teaching.debugging.verdict import ROLES
from neuronscope.engine.teaching.pages import debugged_page
from neuronscope.interface.checking import Verdict
from neuronscope.interface.keywords import as_keywords, as_python, options_from
from neuronscope.interface.window import show

_KEYWORD = re.compile(r"(\w+) *= *(.*?)(?:[, ]+(?=\w+ *=)|,? *$)")


class CellVerdict(Verdict):
    def __init__(self, debugged: Debugged) -> None:
        self._debugged, trace = debugged, debugged.trace
        text = summary(debugged).removeprefix(trace.ending.traceback).lstrip()  # the cell shows its own
        if not trace.loops:
            text += "\n" + _("Only this cell is watched. If the loop is in an earlier one, move it here.")
        page = partial(debugged_page, debugged) if debugged.experiment else None
        super().__init__(as_json(debugged), text, page)

    def show(self) -> None:
        """Open the recording in the window, at the first difference."""
        if not (experiment := self._debugged.experiment):
            raise InputError(_("Nothing was recorded that the window can show."))
        show(Saved(experiment, self.first_difference or 0))


def debug_cell(shell: Any, line: str, cell: str) -> CellVerdict:
    from IPython.display import display

    with as_python():
        keywords = keywords_in(line)
        roles = {role: str(keywords.pop(role)) for role in ROLES if role in keywords}
        Settings(**(required := given_settings(options_from(keywords))))  # refuses what cannot be
        required |= roles
    # IPython drops the blank lines at the top. With them, and the magic's own, each line keeps its number.
    blanks = cell[: len(cell) - len(cell.lstrip())].count("\n")
    text = "# %%neuronscope\n" + "\n" * blanks + shell.transform_cell(cell)
    # Under one of IPython's own names, a traceback would point at the recorder's `finally`.
    filename, out = f"<cell {len(shell.history_manager.input_hist_parsed) - 1}>", io.BytesIO()
    linecache.cache[filename] = len(text), None, text.splitlines(keepends=True), filename
    try:
        if (value := _run(text, filename, shell.user_ns, out)) is not None:
            display(value)
    except (Exception, KeyboardInterrupt) as error:
        # The steps until then may show why. The cell still fails, as it would have.
        trace = read_trace(out.getvalue(), _("this cell"), text, ending=_ending(error, filename))
        if trace.loops:
            display(CellVerdict(judged(trace, required)))
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != filename:
            frames = frames.tb_next
        error.__traceback__ = frames  # from the cell's own on
        raise
    return CellVerdict(judged(read_trace(out.getvalue(), _("this cell"), text), required))


def keywords_in(line: str) -> dict[str, Any]:
    """
    >>> keywords_in('model="svm", hidden=(8, 4) order=fixed'), keywords_in("--rate 0.1 --no-bias")
    ({'model': 'svm', 'hidden': (8, 4), 'order': 'fixed'}, {'rate': 0.1, 'bias': False})
    """
    line = as_keywords(line.partition("#")[0].strip())
    if _KEYWORD.sub("", line):
        raise InputError(_('After %%neuronscope, give only keywords, as in model="logistic", rate=0.1.'))
    keywords = dict(_KEYWORD.findall(line))
    for name, text in keywords.items():
        with suppress(ValueError, SyntaxError):
            keywords[name] = ast.literal_eval(text)
    return keywords


def _run(text: str, filename: str, namespace: dict[str, Any], out: io.BytesIO) -> Any:
    """Returns the value of a last line that has one, which a cell shows."""
    last, shown = next(reversed(ast.parse(text, filename).body), None), None
    if isinstance(last, ast.Expr) and not text.rstrip().endswith(";"):
        *lines, own = text.split("\n")[: last.lineno]
        text = "\n".join([*lines, own.encode()[: last.col_offset].decode()])
        shown = compile(ast.Expression(last.value), filename, "eval")
    try:
        recorder.run(text, filename, namespace, out)
        return eval(shown, namespace) if shown else None
    finally:
        recorder.finish()


def _ending(error: BaseException, filename: str) -> Ending:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename]
    line = frames[-1].lineno if frames else None
    if isinstance(error, KeyboardInterrupt):
        return Ending("stopped", line=line)
    detail = traceback.format_exception_only(error)[-1].strip()
    return Ending("crashed", detail, line, detail)
