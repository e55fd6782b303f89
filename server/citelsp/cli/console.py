"""Standard output and error. Whatever comes from a user's files goes through `printable` on its way to them."""

import contextlib
import io
import json
import os
import re
import sys
import unicodedata
from pathlib import Path
from typing import Literal, TextIO

# Control characters (escape sequences), line separators, controls that reorder text, and lone surrogates.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# CI runners obey "##[...]" and "##vso[...]" anywhere in a line of output, and "::" at its start.
_RUNNER_COMMAND = re.compile(r"(?<=#)#(?=(?:vso)?\[)", re.IGNORECASE)
_LEADING_RUNNER_COMMAND = re.compile(r"^\s*:(?=:)")

Style = Literal["bold", "dim", "red", "yellow", "cyan"]
_STYLE_CODES: dict[Style, str] = {"bold": "1", "dim": "2", "red": "1;31", "yellow": "1;33", "cyan": "1;36"}


def prepare_streams() -> None:
    """Make writing safe where a stream is closed, or its encoding lacks a character."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def drop_unwritable_output() -> None:
    """Otherwise Python tries again as it exits, and prints the exception."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def without_controls(text: str) -> str:
    """Spell out the characters that would act instead of being shown."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def printable(text: str) -> str:
    """One line that a terminal or a CI runner only shows."""
    text = _RUNNER_COMMAND.sub(r"\\x23", without_controls(text))
    return _LEADING_RUNNER_COMMAND.sub(r"\\x3a", text)


def json_text(value: object, indent: int | None = 2) -> str:
    """JSON in ASCII, so that it survives any console and is harmless in one."""
    return _RUNNER_COMMAND.sub(r"\\u0023", json.dumps(value, indent=indent))


def display_width(text: str) -> int:
    """The terminal cells that `text` takes."""
    if text.isascii():
        return len(text)
    visible = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in visible)


def styled(text: str, style: Style, stream: TextIO) -> str:
    # Windows' old console prints escape sequences as they are; Windows Terminal and VS Code's set a variable.
    capable = os.name != "nt" or "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{_STYLE_CODES[style]}m{text}\x1b[0m" if capable and wanted and stream.isatty() else text


def error(message: str) -> None:
    _tell("error", "red", message)


def warning(message: str) -> None:
    _tell("warning", "yellow", message)


def note(message: str) -> None:
    _tell("note", "cyan", message)


def _tell(label: str, style: Style, message: str) -> None:
    with contextlib.suppress(OSError):  # the working folder has been deleted
        message = re.sub(rf"(?<!\S){re.escape(f'{Path.cwd()}{os.sep}')}", "", message)
    line = printable(" ".join(message.strip().split("\n")))
    with contextlib.suppress(OSError):  # there is nowhere left to say so
        print(f"{styled(f'{label}:', style, sys.stderr)} {line}", file=sys.stderr)
