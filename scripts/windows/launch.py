"""Starts the installed Neuronscope, apart from any other Python or Qt on the computer. Run it with -I."""

import os
import sys

# -I shields this process, but not the Pythons that it starts.
for name in ("PYTHONHOME", "PYTHONPATH", "QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH"):
    os.environ.pop(name, None)

if sys.stdout is None:  # pythonw.exe has no console
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115

if __name__ == "__main__":
    from neuronscope.__main__ import main

    sys.exit(main())
