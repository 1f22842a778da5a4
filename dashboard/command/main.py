"""Choosing and running a command. Input that the user must fix exits with 2 and a message."""

import io
import os
import sys
from collections.abc import Sequence

from dashboard.command.arguments import parse_arguments
from data import limits
from engine.model.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
    try:
        options.run(options)
        sys.stdout.flush()
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except MemoryError:
        print(limits.OUT_OF_MEMORY, file=sys.stderr)
        return 2
    except BrokenPipeError:  # As after `mdds export | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
