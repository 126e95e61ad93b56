"""The `dhmap` command, which is also `python -m dhmap`."""

import signal
import sys

from ._native import run_command


def main() -> int:
    """Run the command that the process's arguments give, and return its exit status."""
    # Python's handler would only note a Ctrl-C, for code that does not run until the command ends.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["dhmap", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
