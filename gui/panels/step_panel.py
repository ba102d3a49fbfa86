"""This step: each line as a formula, with this sample's numbers, and its result."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser

from engine.i18n import _
from engine.notation import Row, Section
from gui import theme, widgets
from gui.typeset import style_sheet, typeset
from gui.view import Context, View


class StepPanel(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: object = None
        self.summary = widgets.label(role="callout", wrap=True)
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text = QTextBrowser()
        self.text.setAccessibleName(_("The arithmetic of this step"))
        self.text.document().setDefaultStyleSheet(style_sheet())
        self.text.document().setDocumentMargin(2)
        self.in_full = widgets.tool_button(_("Show every term"), role="tab", checkable=True)
        self.in_full.clicked.connect(self.refresh)
        self.setLayout(
            widgets.column(self.summary, self.text, widgets.row(widgets.STRETCH, self.in_full), gap=3)
        )

    def refresh(self) -> None:
        moment = self.document.moment
        if (moment, self.in_full.isChecked()) == self._shown:
            return
        self._shown = moment, self.in_full.isChecked()
        if moment.shown is None:
            self.summary.setText(_("There is no step to show yet."))
            self.text.clear()
            self.in_full.hide()
            return
        explanation = moment.shown.explain(in_full=self.in_full.isChecked())
        preview = _("Preview of step 1. {summary}").format(summary=explanation.summary)
        self.summary.setText(explanation.summary if moment.last else preview)
        self.in_full.setVisible(explanation.abridged)
        scrolled = self.text.verticalScrollBar().value()
        rows = "".join(_section(section) for section in explanation.sections)
        self.text.setHtml(f'<table width="100%" cellspacing="0" cellpadding="0">{rows}</table>')
        self.text.verticalScrollBar().setValue(scrolled)


def _section(section: Section) -> str:
    return "".join(_row(row, "" if index else section.title) for index, row in enumerate(section.rows))


def _row(row: Row, title: str) -> str:
    gap = f'style="padding-top:{theme.px(5 if title else 1)}px"'
    remark = f' &nbsp;<span class="quiet">{html.escape(row.remark)}</span>' if row.remark else ""
    result = f'<td width="{theme.px(74)}" {gap}><nobr><b>{typeset(row.result)}</b></nobr></td>'
    return (
        f'<tr><td width="{theme.px(52)}" class="quiet" {gap}>{html.escape(title)}</td>'
        f'<td width="{theme.px(26)}" align="right" {gap}>{typeset(row.left)}&nbsp;</td>'
        f'<td colspan="{1 if row.result else 2}" {gap}>{typeset(row.body)}{remark}</td>'
        f"{result if row.result else ''}</tr>"
    )
