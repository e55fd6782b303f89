"""A finding as HTML: a mark at each of its places, and a card. Nothing here knows one rule from another."""

import html
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from citelsp.cli.console import without_controls
from citelsp.cli.reports.report import Entry, Report
from citelsp.review.diagnostic import Diagnostic
from citelsp.review.display import has_references, index_in_text
from citelsp.review.suggestions import Suggestion, candidates, quick_fixes

_MOST_FIXES = 3
_LONGEST_TITLE = 300
_LONGEST_EXCERPT = 80


def escaped(text: str) -> str:
    return html.escape(without_controls(text)).replace("##", "#&#35;")  # "##[" would be a command in a CI log


def level_of(threshold: float) -> int:
    """The slider's position, in whole percents. Only a threshold of 0 lets everything through."""
    return max(round(100 * threshold), threshold > 0)


class Cards:
    """Findings that `check` did not list are there too, hidden until the slider asks for them."""

    def __init__(self, report: Report) -> None:
        self._listed, self._reported = set(report.listed), set(report.entries)
        everything = (entry for file in report.files for entry in (*file.entries, *file.reserve))
        self._numbers = {entry: number for number, entry in enumerate(everything)}
        self._thresholds = [*report.presets.values(), *([] if report.threshold is None else [report.threshold])]
        paths = {*(file.draft.path for file in report.files), *(entry.diagnostic.path for entry in report.entries)}
        self.names = _short_names(list(paths))

    def marks(self, entry: Entry) -> Iterator[tuple[int, str]]:
        """Each with its index in the sentence's text."""
        found = entry.diagnostic
        attributes = f'class="{_classes(entry)}" aria-describedby="finding-{self._numbers[entry]}" tabindex="0"'
        mark = f"<mark {attributes}{self._hidden(entry)}>{escaped(found.rule.title.lower())}</mark>"
        for offset in [place.insert_at for place in found.places] or [found.span.end]:
            yield index_in_text(found.sentence, offset), mark

    def card(self, entry: Entry) -> str:
        found = entry.diagnostic
        attributes = f'id="finding-{self._numbers[entry]}" tabindex="0" data-noun="{escaped(found.rule.noun)}"'
        attributes += " data-reported" * (entry in self._reported) + self._hidden(entry)
        if found.confidence is None:
            heading, why = f"<b>{escaped(found.rule.title)}</b>{_excerpt(entry)}", found.message
        else:
            percent = self._percent(found.confidence)
            attributes += f' data-percent="{percent}"'
            heading = f"<b>{percent}% likely</b> to be cited, {_after(found, found.offset)}"
            why = found.message.removeprefix(found.rule.title).lstrip(".: ")  # the mark says the rest
            why = why[:1].upper() + why[1:]
        explanation = f"<div>{escaped(why)}</div>" if why else ""
        where = f"{self.names.get(found.path, found.path.name)}, {_line(entry)}"
        return (
            f'<div role="note" class="card {_classes(entry)}" {attributes}><div>{heading}</div>{explanation}'
            f"{_references(entry) if found.places else _fixes(entry)}<small>{escaped(where)}</small></div>"
        )

    def _hidden(self, entry: Entry) -> str:
        return "" if entry in self._listed else " hidden"

    def _percent(self, confidence: float) -> int:
        """Rounded, but never across a threshold: the slider goes by this figure, and must agree with `check`."""
        percent = round(100 * confidence)
        for threshold in self._thresholds:
            level = level_of(threshold)
            percent = max(percent, level) if confidence >= threshold else min(percent, level - 1)
        return percent


def _classes(entry: Entry) -> str:
    return entry.diagnostic.code + " certain" * (entry.diagnostic.confidence is None)


def _excerpt(entry: Entry) -> str:
    """An empty citation or a reminder is no part of the prose, so the card quotes it."""
    found = entry.diagnostic
    typed = entry.draft.source[slice(*found.span)] if found.places else ""
    return f" <code>{escaped(typed)}</code>" if typed.isprintable() and 0 < len(typed) <= _LONGEST_EXCERPT else ""


def _after(found: Diagnostic, offset: int) -> str:
    word = found.sentence.text[: index_in_text(found.sentence, offset)].rpartition(" ")[2]
    return f"after <q>{escaped(word)}</q>"


def _references(entry: Entry) -> str:
    """Each name in a list has a ranking of its own, and then the best of each is enough."""
    found = entry.diagnostic
    if entry.candidates and found.places[1:]:
        return "".join(
            f'<div class="place">{_after(found, place.insert_at)}:</div>'
            + _listed(quick_fixes(candidates(entry.draft, place))[:1])
            for place in sorted(found.places)
        )
    if entry.candidates:
        return _listed(quick_fixes(entry.candidates))
    if has_references(entry.draft):
        why = "No references were ranked, as this finding is too unsure or beyond those asked for."
    else:
        why = "There is no bibliography to suggest a reference from."
    return f'<div class="reason">{why}</div>'


def _listed(fitting: Sequence[Suggestion]) -> str:
    items = "".join(map(_reference, fitting))
    return f"<ul>{items}</ul>" if items else '<div class="reason">Nothing in the bibliography fits well.</div>'


def _reference(candidate: Suggestion) -> str:
    reference = candidate.reference
    who = candidate.label.partition(", ")[0] if reference.authors else ""
    title = reference.title if len(reference.title) <= _LONGEST_TITLE else f"{reference.title[:_LONGEST_TITLE]}…"
    text = escaped(", ".join(filter(None, (who, title))))
    if address := (
        f"https://doi.org/{quote(reference.doi)}"
        if reference.doi
        else reference.arxiv and f"https://arxiv.org/abs/{quote(reference.arxiv)}"
    ):
        text = f'<a href="{address}" target="_blank" rel="noreferrer">{text}</a>'
    return f'<li tabindex="{-1 if address else 0}"><code>{escaped(candidate.key)}</code> {text}</li>'


def _fixes(entry: Entry) -> str:
    items = "".join(f"<li>Fix: {escaped(fix.title)}</li>" for fix in entry.fixes[:_MOST_FIXES])
    return f"<ul>{items}</ul>" if items else f'<div class="reason">{escaped(entry.diagnostic.rule.advice)}</div>'


def _short_names(paths: Sequence[Path]) -> dict[Path, str]:
    """Without the folders that they share, which are no business of whoever gets the page."""
    try:
        common = os.path.commonpath([path.parent for path in paths])
    except ValueError:  # there are none, or they lie on different drives
        return {path: path.name for path in paths}
    return {path: path.relative_to(common).as_posix() for path in paths}


def _line(entry: Entry) -> str:
    line, _, cell = entry.position
    is_paragraph = entry.is_in_packed_file and not cell
    return f"cell {cell}, " * bool(cell) + f"{'paragraph' if is_paragraph else 'line'} {line}"
