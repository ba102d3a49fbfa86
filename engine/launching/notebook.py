"""A notebook's code cells, with what only IPython understands made into comments. No line moves."""

import json
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress

from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

# These only wrap Python, which may be the very training.
WRAPPING_CELL = re.compile(r"%%(time|timeit|capture|prun|neuronscope)\b")
WRAPPING_LINE = re.compile(r"^([\w\s,.]+=\s*)?%time\s+(?=\S)")
NOT_PYTHON = re.compile(
    r"""[%!?]
    | [\w\s,.]+ = \s* [%!]                                  # files = !ls
    | [\w.*]+ \?\?? \s* $                                   # np.dot?
    | (pip|conda|cd|ls|cat|mkdir) \s+ (?!(if|in|is|and|or|not)\b) [\w~]  # a magic may lack its %
    | (ls|pwd) \s* $
    | from \s+ __future__ \s+ import \s+ (?!annotations|\()  # idle, and allowed only at the top of a file
    """,
    re.VERBOSE,
)


def code_cells(data: bytes) -> list[tuple[int, list[str]]]:
    """Each one's number, counting text cells too, and its lines."""
    try:
        notebook = json.loads(data)
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        cells = [
            (number, "".join(cell["source"]).encode(errors="replace").decode())  # JSON may halve a letter
            for number, cell in enumerate(notebook["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            _("This notebook cannot be read. Open it in Jupyter or Colab, and save it again as .ipynb.")
        ) from error
    if not str(language).lower().startswith("python"):
        raise InputError(_("This notebook is in {language}, not Python.").format(language=language))
    return [(number, _plain(re.split(r"\r\n?|\n", code))) for number, code in cells]


def _plain(lines: list[str]) -> list[str]:
    first = next((line for line in lines if line.strip()), "")
    if first.lstrip().startswith("%%") and not WRAPPING_CELL.match(first.lstrip()):
        return [f"# {line}" for line in lines]
    lines = [line.removeprefix(_margin(first)) for line in lines]  # as IPython does
    begins_statement = True

    def converted() -> Iterator[str]:
        """Within brackets or a string, a line may well begin with % or !=. So the tokenizer leads."""
        nonlocal begins_statement
        continues_magic = False
        for index, line in enumerate(lines):
            if continues_magic:
                lines[index] = f"# {line}"
            elif begins_statement:
                lines[index] = _statement(line)
                begins_statement = lines[index].lstrip()[:1] in ("", "#")
            continues_magic = (
                line.endswith("\\")
                and lines[index].lstrip().startswith(("#", "pass  #"))
                and lines[index] != line
            )
            yield " ".join(lines[index].split()) + "\n"  # before a stray sign, it rescans every space

    with suppress(tokenize.TokenError, SyntaxError, ValueError):  # Python says what is wrong, in the run
        for token in tokenize.generate_tokens(converted().__next__):
            begins_statement |= token.type == tokenize.NEWLINE
    return lines


def _statement(line: str) -> str:
    margin, code = _margin(line), WRAPPING_LINE.sub(r"\1", line.lstrip())
    if NOT_PYTHON.match(code):
        return f"{margin}pass  # {code}" if margin else f"# {code}"
    return margin + code


def _margin(line: str) -> str:
    return line.removesuffix(line.lstrip())
