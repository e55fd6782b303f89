"""Exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    FOUND = 1
    FAILED = 2
    INTERRUPTED = 130  # what shells report for Ctrl-C
