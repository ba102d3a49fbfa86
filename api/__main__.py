"""Entry point: opens the window, or runs a command."""

import sys


def main() -> int:
    try:
        from neuronscope.commands.parser import parse
        from neuronscope.commands.running import BAD_INPUT, note, redirect_in_utf8, run_command

        redirect_in_utf8()
        options = parse(sys.argv[1:])
        if options.command:
            return run_command(options)
        from neuronscope.gui.window.app import obstacle, open_window

        if reason := obstacle():
            note(f"neuronscope: {reason}")
            return BAD_INPUT
        return open_window(options.file, options.handed)
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
