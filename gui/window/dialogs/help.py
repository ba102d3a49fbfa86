"""The Help menu. The keys come from the table of commands, and the symbols from the notation."""

from collections.abc import Iterable
from html import escape

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMessageBox, QTextBrowser

from neuronscope.engine import VERSION
from neuronscope.engine.i18n import _
from neuronscope.engine.notation import SYMBOLS
from neuronscope.gui.views.base.view import Context
from neuronscope.gui.widgets import controls, theme
from neuronscope.gui.widgets.dialog import Dialog
from neuronscope.gui.widgets.keys import key_title
from neuronscope.gui.widgets.wrapping import in_whole_words
from neuronscope.gui.window.actions import COMMANDS


def show_about(context: Context) -> None:
    lines = [
        f"Neuronscope {VERSION}",
        _("Step a learning algorithm through data, and read its arithmetic."),
        _("MIT licence. Iris, wine, breast cancer and digits come with scikit-learn."),
    ]
    QMessageBox.about(context.frame, _("About Neuronscope"), "\n\n".join(lines))


def show_help(context: Context) -> None:
    keys = []
    for name, command in COMMANDS.items():
        listed = [QKeySequence(key) for key in command.keys]  # without a standard key's rarer forms
        if written := [key_title(key) for key in context.actions[name].shortcuts() if key in listed]:
            keys.append((escape(", ".join(written)), _(command.title).rstrip("…")))
    plane = [
        (_("Click"), _("Add a point; the right button adds the other class")),
        (_("Drag"), _("Move a point, or the plane")),
        (_("Wheel"), _("Zoom")),
        ("Tab", _("Reach any control. On the plane, the arrows then move a cross-hair and Enter clicks")),
    ]
    symbols = [
        (f'<i style="color:{theme.colours.of_symbol(symbol)}">{symbol}</i>', _(meaning))
        for symbol, meaning in SYMBOLS.items()
    ]
    dialog = Dialog(context.frame, _("Keys and symbols"))
    pages = (
        _page(_("Keys"), _table(_("Keys"), keys)),
        _page(_("Symbols"), _table(_("On the plane"), plane) + _table(_("Symbols"), symbols)),
    )
    close = controls.push_button(_("Close"), dialog.accept, default=True)
    dialog.set_body(controls.row(*pages, gap=10), controls.row(controls.STRETCH, close))
    dialog.take_size(900, 640)
    dialog.show()


def _table(title: str, rows: Iterable[tuple[str, str]]) -> str:
    cells = "".join(
        f"<tr><td><nobr><b>{term}</b>&nbsp;&nbsp;</nobr></td><td>{escape(in_whole_words(meaning))}</td></tr>"
        for term, meaning in rows
    )
    return f'<h3>{title}</h3><table cellpadding="1">{cells}</table>'


def _page(name: str, html: str) -> QTextBrowser:
    page = QTextBrowser()
    page.setAccessibleName(name)
    page.document().setDocumentMargin(theme.px(12))
    page.setHtml(html)
    return page
