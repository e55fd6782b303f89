"""For programs. Fields may be added, and none is ever taken away."""

from typing import TextIO

from citelsp.cli.console import json_text
from citelsp.cli.reports.report import NEEDED, UNFINISHED, Entry, Report, with_code


def write(report: Report, stream: TextIO) -> None:
    listed = report.listed
    content = {
        "findings": [_fields(entry) for entry in with_code(listed, NEEDED)],
        "unfinished": [_fields(entry) for entry in with_code(listed, UNFINISHED)],
        "files": [
            {
                "path": file.path,
                "checked": file.checked,
                "findings": len(with_code(file.entries, NEEDED)),
                "unfinished": len(with_code(file.entries, UNFINISHED)),
                "accepted": file.accepted,
            }
            for file in report.files
        ],
        "notices": list(report.notices),
    }
    print(json_text(content), file=stream)


def _fields(entry: Entry) -> dict[str, object]:
    return {
        "path": entry.path,
        **entry.position._asdict(),
        "confidence": entry.confidence,
        "message": entry.message,
        "sentence": entry.sentence.text,
        "insert": entry.insert,
        "also": [position._asdict() for _, position in entry.also],
        "suggestions": [
            {"key": candidate.key, "title": candidate.title, "score": round(candidate.score, 4)}
            for candidate in entry.candidates
        ],
    }
