"""`neuronscope desktop`: the entry in a Linux desktop's menu, and the type of .nscope files."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from neuronscope.commands.running import DONE
from neuronscope.engine.errors import InputError
from neuronscope.engine.files import write_together
from neuronscope.engine.i18n import LANGUAGES, N_, _, in_every_language

EXAMPLES = """\
  neuronscope desktop
  neuronscope desktop --remove
"""
MEDIA_TYPE = "application/x-neuronscope"
SUMMARY = N_("Step a learning algorithm through data, and read its arithmetic.")
KIND = N_("Neuronscope experiment")

ENTRY = """\
[Desktop Entry]
Type=Application
Name=Neuronscope
Comment={summary}
{summaries}
Exec={command} %f
Icon=neuronscope
Categories=Education;ComputerScience;
MimeType={media_type};
StartupWMClass=Neuronscope
"""
FILE_TYPE = """\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{media_type}">
    <comment>{kind}</comment>
{kinds}
    <sub-class-of type="application/zip"/>
    <icon name="neuronscope"/>
    <glob pattern="*.nscope"/>
  </mime-type>
</mime-info>
"""


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help=_("take them away again"))


def run(options: argparse.Namespace) -> int:
    if sys.platform != "linux":
        raise InputError(_("This command is for Linux. On Windows, the installer does the same."))
    share = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    contents = {share / name: text.encode() for name, text in _files().items()}
    if options.remove:
        for path in contents:
            path.unlink(missing_ok=True)
        print(_("Neuronscope is no longer in the menu. Your work is kept."))
    else:
        for path in contents:
            path.parent.mkdir(parents=True, exist_ok=True)
        write_together(contents)
        print(_("Neuronscope is in the menu of applications, and opens .nscope files."))
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):  # a desktop that reads such an index brings its tool
            subprocess.run([tool, share / folder], capture_output=True)
    return DONE


def _files() -> dict[str, str]:
    # As this process was started, so that it needs neither the PATH nor an active environment.
    command = " ".join(map(_quoted, [sys.executable, "-P", str(Path(sys.argv[0]).absolute())]))
    summaries = _translations("Comment[{}]={}", SUMMARY)
    kinds = _translations('    <comment xml:lang="{}">{}</comment>', KIND)
    icon = files("neuronscope.resources") / "icons" / "neuronscope.svg"
    return {
        "applications/neuronscope.desktop": ENTRY.format(
            summary=SUMMARY, summaries=summaries, command=command, media_type=MEDIA_TYPE
        ),
        "mime/packages/neuronscope.xml": FILE_TYPE.format(kind=KIND, kinds=kinds, media_type=MEDIA_TYPE),
        "icons/hicolor/scalable/apps/neuronscope.svg": icon.read_text("utf-8"),
    }


def _translations(line: str, message: str) -> str:
    return "\n".join(map(line.format, LANGUAGES, in_every_language(message)))


def _quoted(argument: str) -> str:
    """An entry's Exec is unescaped twice: as a value, and then as a command."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("\\", "\\\\").replace("%", "%%") + '"'
