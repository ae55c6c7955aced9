"""The ``evenhand`` command. Each module is one command: it parses, calls and renders.

Command modules import the numeric packages inside their functions, so that help stays instant.
"""

from collections.abc import Sequence

from evenhand.cli.startup import prepare_process


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if arguments is None:
        prepare_process()
    # Only now, since those settings also speed up the imports.
    from evenhand.cli.commands import run_command

    return run_command(arguments)
