"""The work of `check`: from paths to a report."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, get_args, get_type_hints

from citelsp.cli import console
from citelsp.cli.inputs import read_inputs, warn_about_bibliographies
from citelsp.cli.models import open_predictor, read_ahead
from citelsp.cli.progress import ProgressLine
from citelsp.cli.reports.report import NEEDED, Candidate, Entry, FileReport, Report
from citelsp.cli.watched_disk import WatchedDisk
from citelsp.errors import CitelspError
from citelsp.predict.choice import ModelChoice
from citelsp.predict.predictor import Predictor
from citelsp.project.dismissals import ACCEPTED_FILE, accept, accepted, sentence_id
from citelsp.project.project import Project
from citelsp.project.settings import Settings
from citelsp.prose.lines import LineIndex
from citelsp.review.draft import Draft
from citelsp.review.finding import Finding
from citelsp.review.judging import judge, model_choice
from citelsp.review.suggestions import suggest


class _Judged(NamedTuple):
    draft: Draft
    predictor: Predictor
    findings: list[Finding]  # with the unfinished citations, in source order
    reserve: list[Finding]


def check(arguments: Namespace, disk: WatchedDisk) -> Report | None:
    """None if no file could be read, which has then been said."""
    inputs = read_inputs(arguments, arguments.paths, disk)
    if not inputs.drafts:
        return None
    has_archive = any(draft.manuscript.project.store.top for draft in inputs.drafts)
    if arguments.accept and has_archive:
        raise CitelspError("--accept writes into the project, so it needs the zip file unpacked")
    choices = {model_choice(draft.settings) for draft in inputs.drafts}
    for model in filter(None, (choice.model for choice in choices)):
        disk.watch_stamp(model)
    with ProgressLine() as progress:
        judged = _judge_all(inputs.drafts, arguments, progress)
        report = _report(judged, arguments)
        _add_candidates(report, inputs.drafts, progress)
    report.complete = inputs.complete
    if report.listed:  # otherwise the bibliography has not been needed
        warn_about_bibliographies(inputs.manuscripts)
    for notice in report.notices:
        console.warning(notice)
    if arguments.accept:
        _accept(judged)
    # A GPU may be gone next time, and the model that a stand-in replaced may have come.
    if has_archive or report.notices or any(choice.device not in ("auto", "cpu") for choice in choices):
        disk.tells_all = False
    return report


def _judge_all(drafts: Sequence[Draft], arguments: Namespace, progress: ProgressLine) -> list[_Judged]:
    """Projects may choose different models. Each is opened once."""
    by_choice: dict[ModelChoice, list[Draft]] = defaultdict(list)
    for draft in drafts:
        by_choice[model_choice(draft.settings)].append(draft)
    judged = {}
    for choice, own in by_choice.items():
        predictor = open_predictor(choice, progress, cache=not arguments.no_cache)
        read_ahead(predictor, (text for draft in own for text in draft.texts()), progress)
        for number, draft in enumerate(own):
            progress("Judging", number / len(own))
            findings = judge(draft, predictor)
            flagged = {finding.index for finding in findings}
            others = [index for index in draft.wanted if index not in flagged] if arguments.format == "html" else []
            findings = sorted([*findings, *draft.unfinished], key=lambda finding: finding.place.insert_at)
            judged[draft] = _Judged(draft, predictor, findings, judge(draft, predictor, others, threshold=0))
    return [judged[draft] for draft in drafts]


def _report(judged: Sequence[_Judged], arguments: Namespace) -> Report:
    first = judged[0]
    notices = list(dict.fromkeys(filter(None, (one.predictor.notice for one in judged))))
    report = Report(_title(judged), [_file_report(one, arguments) for one in judged], arguments.top, notices=notices)
    if arguments.format == "html":
        settings = first.draft.settings
        named = {
            name: first.predictor.threshold_for(name) for name in get_args(get_type_hints(Settings)["sensitivity"])
        }
        report.presets = {name: threshold for name, threshold in named.items() if threshold is not None}
        if report.presets or settings.threshold == 0:
            report.threshold = named[settings.sensitivity] if settings.threshold is None else settings.threshold
    return report


def _title(judged: Sequence[_Judged]) -> str:
    """The one manuscript's name, else that of the first one's project."""
    first = judged[0].draft
    if all(one.draft.manuscript.root == first.manuscript.root for one in judged):
        return f"{first.manuscript.root.parent.name}/{first.manuscript.root.name}"
    return first.manuscript.project.folder.name


def _file_report(judged: _Judged, arguments: Namespace) -> FileReport:
    draft = judged.draft
    path, lines = console.shown_path(draft.path), LineIndex(draft.source)
    known = frozenset() if arguments.show_accepted or arguments.accept else accepted(draft.manuscript.project)

    def is_new(finding: Finding) -> bool:
        return not arguments.accept and not (known and sentence_id(_acceptance(finding)) in known)

    entries = [_entry(finding, path, lines) for finding in judged.findings if is_new(finding)]
    reserve = [_entry(finding, path, lines) for finding in judged.reserve if is_new(finding)]
    spared = len(judged.findings) - len(entries)
    return FileReport(path, draft.source, draft.sentences, len(draft.wanted), entries, reserve, spared)


def _entry(finding: Finding, path: str, lines: LineIndex) -> Entry:
    place = finding.place
    return Entry(
        code=finding.code,
        path=path,
        sentence=finding.sentence,
        offset=place.insert_at,
        position=lines.position(place.insert_at),
        span=(lines.position(place.span.start), lines.position(place.span.end)),
        message=finding.message,
        confidence=finding.confidence,
        insert=place.insert,
        also=tuple((other.insert_at, lines.position(other.insert_at)) for other in finding.also),
    )


def _add_candidates(report: Report, drafts: Sequence[Draft], progress: ProgressLine) -> None:
    """Only for what can be seen, since ranking a large bibliography takes longer than the model."""
    listed = set(report.listed)
    wanted = [
        (draft, entry)
        for draft, file in zip(drafts, report.files, strict=True)
        for entry in (*file.entries, *file.reserve)
        if entry in listed or (report.presets and entry.confidence >= min(report.presets.values()))
    ]
    for number, (draft, entry) in enumerate(wanted):
        progress("Ranking references", number / len(wanted))
        ranked = suggest(draft, entry.offset)
        entry.candidates = tuple(Candidate(one.key, one.title, one.score, one.label, one.fits) for one in ranked)


def _acceptance(finding: Finding) -> str:
    """An accepted sentence that gains an empty citation is a new finding."""
    return finding.sentence.text if finding.code == NEEDED else f"(unfinished) {finding.sentence.text}"


def _accept(judged: Sequence[_Judged]) -> None:
    by_project: dict[Project, dict[Path, list[str]]] = defaultdict(dict)
    for draft, _, findings, _ in judged:
        by_project[draft.manuscript.project][draft.path] = list(map(_acceptance, findings))
    for project, texts in by_project.items():
        accept(project, texts)
        count = console.counted(sum(map(len, texts.values())), "finding")
        console.note(f"accepted {count}; commit {project.folder / ACCEPTED_FILE}")
