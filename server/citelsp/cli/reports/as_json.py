"""For programs. Fields may be added, and none is ever taken away."""

from collections.abc import Sequence
from typing import TextIO

from citelsp.cli.console import json_text
from citelsp.cli.reports.report import Entry, Report
from citelsp.review import Position
from citelsp.review.diagnostic import LISTS, Place
from citelsp.review.suggestions import Suggestion, candidates
from citelsp.wording import shown_path


def write(report: Report, stream: TextIO) -> None:
    content = {
        **{name: list(map(_fields, entries)) for name, entries in _lists(report.listed).items()},
        "files": [
            {
                "path": file.path,
                "checked": file.checked,
                **{name: len(entries) for name, entries in _lists(file.entries).items()},
                "accepted": file.accepted,
            }
            for file in report.files
        ],
        "notices": list(report.notices),
        "passed_over": list(report.passed_over),
    }
    print(json_text(content), file=stream)


def _lists(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    return {name: [entry for entry in entries if entry.diagnostic.rule.listed_under == name] for name in LISTS}


def _fields(entry: Entry) -> dict[str, object]:
    found = entry.diagnostic
    named = {"code": found.code, "id": entry.id, "section": entry.section} | ({"key": found.key} if found.key else {})
    if found.rule.listed_under == "problems":
        return {**named, **_range(entry.path, *entry.span), "message": found.message, "fixes": _fixes(entry)}
    return {
        **named,
        "path": entry.path,
        **entry.position.fields(),
        "confidence": entry.confidence,
        "message": found.message,
        "sentence": found.sentence.text,
        "insert": found.places[0].insert if found.places else "",
        "also": [
            {**position.fields(), **_at_place(entry, place)}
            for position, place in zip(entry.also, found.places[1:], strict=True)
        ],
        "suggestions": suggestion_fields(entry.candidates),
        "fixes": _fixes(entry),
    }


def _at_place(entry: Entry, place: Place) -> dict[str, object]:
    return {
        "insert": place.insert,
        "suggestions": suggestion_fields(candidates(entry.draft, place)),
        "fixes": _fixes(Entry.of(entry.diagnostic.at(place), entry.draft)),
    }


def suggestion_fields(ranked: Sequence[Suggestion]) -> list[object]:
    return [{"key": one.key, "title": one.title, "score": round(one.score, 4)} for one in ranked]


def _fixes(entry: Entry) -> list[object]:
    return [
        {
            "title": fix.title,
            "edits": [{**_range(shown_path(edit.path), *entry.span_of(edit)), "text": edit.text} for edit in fix.edits],
        }
        for fix in entry.fixes
    ]


def _range(path: str, start: Position, end: Position) -> dict[str, object]:
    return {"path": path, **start.fields(), **end.fields("end_")}
