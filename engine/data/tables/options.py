"""What a user can say about a file, in place of a guess."""

from dataclasses import dataclass

from neuronscope.engine.data.tables.phrases import listed
from neuronscope.engine.errors import InputError
from neuronscope.engine.i18n import _

# As a delimiter: any run of spaces and tabs.
SPACES = " "
_DELIMITER_WORDS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": SPACES, "pipe": "|"}


@dataclass(frozen=True)
class ReadOptions:
    """None asks for a guess. `header` is a line from 1, or 0 for no header."""

    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: int | None = None

    def __post_init__(self) -> None:
        if self.delimiter is not None:
            delimiter = _DELIMITER_WORDS.get(self.delimiter.casefold(), self.delimiter)
            if len(delimiter) != 1 or delimiter in '"\r\n':
                raise InputError(_("--delimiter takes one character, or comma, semicolon, tab or space."))
            object.__setattr__(self, "delimiter", delimiter)
        if self.decimal not in (None, ".", ","):
            raise InputError(_("--decimal takes “.” or “,”."))
        if self.header is not None and self.header < 0:
            raise InputError(_("--header takes a line number from 1, or 0 for no header."))


def find_sheet(names: list[str], wanted: str) -> str:
    spellings = {str(number): name for number, name in enumerate(names, 1)}
    spellings |= {name.strip().casefold(): name for name in names}
    if found := spellings.get(wanted.strip().casefold()):
        return found
    message = _("There is no sheet “{sheet}”. The sheets are: {sheets}.")
    raise InputError(message.format(sheet=wanted, sheets=listed(names)))
