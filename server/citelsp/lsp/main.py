"""The entry point of `citelsp serve`."""

import gc
import os
import sys
from typing import NoReturn

from citelsp.lsp.stdio import take_standard_streams


def serve() -> NoReturn:
    """Speak LSP on standard input and output, and end the process when the editor is done."""
    incoming, outgoing = take_standard_streams()
    gc.disable()  # importing lsprotocol is most of the wait for `initialize`, and makes no garbage
    from citelsp.lsp.lifecycle import run

    gc.freeze()
    gc.enable()
    # torch gives up the interpreter at each operation, and would wait 5 ms for it whenever another thread is busy.
    sys.setswitchinterval(0.0005)
    status = run(incoming, outgoing)
    sys.stderr.flush()
    # Threads cannot be stopped, and one may be in the middle of a download. Whatever we save, we save atomically.
    os._exit(status)
