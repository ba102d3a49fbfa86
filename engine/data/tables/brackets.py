"""Rows in brackets, as Python and NumPy print them."""

import re

from neuronscope.engine.data.tables import limits
from neuronscope.engine.data.tables.layout import PADDING
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

_START = re.compile(PADDING + r"(?:\w+\s*=\s*)?(?:[\w.]+\(\s*)?(?=[\[(])")
_END = re.compile(r"[\s,;]*+(?:\w++=[^\[\]#]*+)?\)?;?" + PADDING)
_TOKEN = re.compile(r"""(?:np\.\w+)?\(|[\[\])]|"[^"\n]*"|'[^'\n]*'""")
_BETWEEN = re.compile(r"[\s,]*")


def without_brackets(text: str) -> str:
    """A line for each row, on its own line number where possible. Any other text comes back as it is."""
    start = _START.match(text)
    if not start:
        return text
    if re.search(r"\s\.\.\.[\s,]", text) and "[[" in text:
        raise InputError(
            _("The array was printed with “...” in place of some values. Save all of it as CSV.")
        )
    # Is there a list around the rows?
    outer = int(bool(re.compile(r".\s*[\[(]").match(text, start.end())))
    lines: list[str] = []
    row: list[str] = []
    depth, end, line = 0, start.end(), start[0].count("\n")
    for token in _TOKEN.finditer(text, end):
        between, mark, end = text[end : token.start()], token[0], token.end()
        line += between.count("\n")
        if depth > outer:
            row.append(between)
        elif not _BETWEEN.fullmatch(between) or mark[0] in "'\"":
            return text
        if mark[0] in "'\"":
            row.append(f'"{mark[1:-1]}"')
        elif mark[-1] in "[(":
            depth += 1
            if depth == outer + 1:
                lines += [""] * (line - len(lines))
        else:
            depth -= 1
            if depth == outer:
                lines.append(" ".join("".join(row).split()).removesuffix(","))
                limits.check_shape(len(lines), 1)
                row = []
            elif depth < outer:
                break
    if depth or not _END.fullmatch(text, end):
        if not outer:
            return text
        message = _("The list of rows is cut off, or more follows it, at line {line}. Keep one whole list.")
        raise InputError(message.format(line=line + 1))
    return "\n".join([*lines, ""])
