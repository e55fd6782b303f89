"""The entry point of `citelsp serve`."""

from typing import NoReturn


def serve() -> NoReturn:
    """Speak LSP on standard input and output, and end the process when the editor is done."""
    raise NotImplementedError
