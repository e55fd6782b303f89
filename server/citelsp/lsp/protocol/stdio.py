"""The byte streams to and from the editor."""

import os
import re
import sys
from collections.abc import Iterator
from typing import BinaryIO

MAX_MESSAGE_BYTES = 256 << 20

# Not anchored at the start of the line, so that the stream is picked up again after stray bytes.
_CONTENT_LENGTH = re.compile(rb"content-length:\s*(\d{1,12})\s*$", re.IGNORECASE)


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keep standard input and output to ourselves: whatever a library prints from now on goes to standard error."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return incoming, outgoing


def bodies(stream: BinaryIO) -> Iterator[bytes]:
    """The body of each message, until the stream ends. One with an impossible length is empty."""
    length = None
    while line := stream.readline(1 << 16):
        if header := _CONTENT_LENGTH.search(line):
            length = int(header[1])
        elif length is not None and not line.strip():
            yield stream.read(length) if length <= MAX_MESSAGE_BYTES else b""
            length = None
