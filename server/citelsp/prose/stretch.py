"""From some words of the plain text back to the source that a fix would replace."""

from collections.abc import Iterable

from citelsp.prose.mapped_text import MappedText
from citelsp.prose.sentence import Group, Span


def source_of(mapped: MappedText, groups: Iterable[Group], start: int, end: int) -> Span:
    """With the markup, such as bold type, that holds nothing but some of these words."""
    first, last = mapped.starts[start], mapped.ends[end - 1]
    before, after = len(mapped.text[:start].rstrip()), len(mapped.text) - len(mapped.text[end:].lstrip())
    for group in groups:
        is_alone = (not before or mapped.ends[before - 1] <= group.start) and (
            after == len(mapped.text) or group.end <= mapped.starts[after]
        )
        if is_alone and group.start < last and first < group.end:
            first, last = min(first, group.start), max(last, group.end)
    return Span(first, last)


def is_replaceable(mapped: MappedText, groups: Iterable[Group], start: int, end: int, span: Span) -> bool:
    """The span cuts through no markup, and stands for no other words, as part of a macro's expansion would."""
    before, after = len(mapped.text[:start].rstrip()), len(mapped.text) - len(mapped.text[end:].lstrip())
    if (before and mapped.ends[before - 1] > span.start) or (
        after < len(mapped.text) and mapped.starts[after] < span.end
    ):
        return False
    return not any(
        group.start < span.start < group.end < span.end or span.start < group.start < span.end < group.end
        for group in groups
    )
