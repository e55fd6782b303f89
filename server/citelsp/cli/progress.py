"""Progress on standard error: a bar in a terminal, and elsewhere one line for a download."""

import sys
from typing import TYPE_CHECKING, NoReturn, Self

from citelsp.cli import console

if TYPE_CHECKING:
    from tqdm import tqdm

_DELAY_SECONDS = 0.4  # quicker work shows nothing


class ProgressLine:
    """Call it with what is happening and, where that is known, the share that is done. It leaves no trace."""

    def __init__(self) -> None:
        self._message = ""
        self._bar: tqdm[NoReturn] | None = None

    def __call__(self, message: str, share: float | None) -> None:
        if message != self._message:
            self.clear()
            self._message = message
            if sys.stderr.isatty():
                self._bar = _new_bar(console.printable(message), measured=share is not None)
            elif message.startswith("Downloading"):
                console.note(message)
        if self._bar is not None and share is not None:
            self._bar.update(share - self._bar.n)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._message, self._bar = "", None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()


def _new_bar(message: str, *, measured: bool) -> "tqdm[NoReturn]":
    from tqdm import tqdm

    return tqdm(
        desc=message,
        total=1.0,
        bar_format="{desc} {percentage:3.0f}% |{bar}| {remaining} left" if measured else "{desc}...",
        delay=_DELAY_SECONDS if measured else 0,
        miniters=0,
        leave=False,
        dynamic_ncols=True,
        file=sys.stderr,
    )
