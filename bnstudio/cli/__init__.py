"""The `bnstudio` command: the window, or thin commands over the project and the engine."""

import io
import os
import sys
from collections.abc import Sequence

from bnengine.errors import BNError
from bnstudio.cli.parser import COMMANDS, command_parser, window_parser
from bnstudio.cli.terminal import terminal_progress
from bnstudio.system_libraries import obstacle_to_window


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack a name's letters
    try:
        if not arguments or arguments[0] not in COMMANDS:
            return _open_window(arguments)
        options = command_parser(arguments[0]).parse_args(arguments[1:])
        with terminal_progress() as progress:
            COMMANDS[arguments[0]].run(options, progress)
        sys.stdout.flush()
    except (BNError, MemoryError) as error:
        print(
            str(error) if isinstance(error, BNError) else "There is not enough memory for this.",
            file=sys.stderr,
        )
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def _open_window(arguments: list[str]) -> int:
    options = window_parser().parse_args(arguments)
    if obstacle := obstacle_to_window():
        raise BNError(obstacle)
    from bnstudio.ui.application import run  # the other commands must work without Qt

    return run(options.file)
