"""The entry point: runs one command, and turns every way of failing into one line and an exit status."""

import importlib
import os
import sys
from collections.abc import Sequence

from citelsp.cli import console
from citelsp.cli.arguments import build_parser
from citelsp.cli.status import Status
from citelsp.errors import CitelspError


def main(argv: Sequence[str] | None = None) -> int:
    try:
        console.prepare_streams()
        # torch's threads would spin while they wait for one whose core is busy, as it is when LaTeX is compiling.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        status = _run(argv)
        sys.stdout.flush()  # now, while a closed pipe or a full disk can still be reported
        return status
    except KeyboardInterrupt:
        console.error("interrupted")
        return Status.INTERRUPTED
    except BrokenPipeError:
        pass  # the reader has what it wanted, as with `| head`
    except CitelspError as error:
        console.error(str(error))
    except OSError as error:
        console.error(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    except Exception as error:
        if os.environ.get("CITELSP_DEBUG"):
            raise
        console.error(f"a fault in citelsp itself ({type(error).__name__}: {error}); CITELSP_DEBUG=1 shows where")
    console.drop_unwritable_output()
    return Status.FAILED


def _run(argv: Sequence[str] | None) -> int:
    try:
        arguments = build_parser().parse_args(argv)
    except SystemExit:  # --help or --version has been answered
        return Status.DONE
    status: int = importlib.import_module(f"citelsp.cli.commands.{arguments.command}").run(arguments)
    return status
