"""The entry point of `citelsp serve`."""

import gc
import os
import sys
from typing import NoReturn

from citelsp.lsp.protocol.stdio import take_standard_streams

_MOST_THREADS = 4


def serve() -> NoReturn:
    """Speak LSP on standard input and output, and end the process when the editor is done."""
    incoming, outgoing = take_standard_streams()
    _leave_a_core_free()
    _keep_few_kernels()
    # Importing lsprotocol and torch is most of the start, and at the usual 700 much of that goes on seeking garbage.
    gc.set_threshold(100_000)
    from citelsp.lsp.lifecycle import run

    # torch gives up the interpreter at each operation, and would wait 5 ms for it whenever another thread is busy.
    sys.setswitchinterval(0.0005)
    status = run(incoming, outgoing)
    sys.stderr.flush()
    # Threads cannot be stopped, and one may be in the middle of a download. Whatever we save, we save atomically.
    os._exit(status)


def _leave_a_core_free() -> None:
    """For the editor. torch, numpy and the tokenizer read these when they are imported; the user's own values win."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    os.environ.setdefault("OMP_NUM_THREADS", str(min(max(cores - 1, 1), _MOST_THREADS)))
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")


def _keep_few_kernels() -> None:
    """oneDNN, and torch's wrapper round it, each keep code for 1,024 shapes, and every length of sentence is one."""
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")
