"""The ways to say no: dismissing a finding, accepting findings for CI, and switching a file off."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from citelsp.errors import CitelspError
from citelsp.project import dismissals as stored
from citelsp.project.dismissals import Entry, dismiss, dismissals, sentence_id, undo
from citelsp.project.project import Project
from citelsp.prose.skipping import SWITCHED_OFF
from citelsp.prose.switches import IGNORE_FILE, OFF, extent
from citelsp.review.check import all_rules
from citelsp.review.diagnostic import Diagnostic, Edit
from citelsp.review.draft import Draft

__all__ = ["Entry", "dismiss", "dismissals", "sentence_id", "undo"]


def checked_sentence_at(draft: Draft, offset: int) -> str | None:
    index = draft.document.sentence_at(offset)
    return draft.sentences[index].text if index is not None and index in draft.wanted + draft.dismissed else None


def dismiss_by_id(drafts: Sequence[Draft], ids: Iterable[str]) -> list[tuple[Project, Entry]]:
    """An id may be cut short. Nothing is dismissed unless each names exactly one finding. No model is asked."""
    known = {sentence_id(text): (draft, text) for draft in reversed(drafts) for text in _identities(draft)}
    chosen = []
    for given in dict.fromkeys(ids):
        matching = [found for whole, found in known.items() if given and whole.startswith(given.lower())]
        if len(matching) != 1:
            raise CitelspError(f"{'More than one' if matching else 'No'} finding has the id {given!r}.")
        chosen += matching
    return [(draft.manuscript.project, dismiss(draft.manuscript.project, draft.path, text)) for draft, text in chosen]


def _identities(draft: Draft) -> Iterator[str]:
    """Of all that `check` could report, whatever its flags were."""
    yield from (sentence.text for sentence in draft.sentences if not sentence.skipped)
    yield from (found.identity for rule in all_rules() for found in rule.check(draft))


def unaccepted(draft: Draft, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    known = stored.accepted(draft.manuscript.project)
    return [one for one in diagnostics if sentence_id(one.identity) not in known] if known else diagnostics


def accept(found: Iterable[tuple[Draft, list[Diagnostic]]], replace: bool) -> Iterator[tuple[Path, int]]:
    """Gives each file that it has written, with the number of findings."""
    by_project: dict[Project, dict[Path, list[str]]] = defaultdict(dict)
    for draft, diagnostics in found:
        by_project[draft.manuscript.project][draft.path] = [diagnostic.identity for diagnostic in diagnostics]
    if any(project.store.top for project in by_project):
        raise CitelspError("--accept writes into the project, so it needs the zip file unpacked")
    for project, texts in by_project.items():
        stored.accept(project, texts, replace)
        yield project.folder / stored.ACCEPTED_FILE, sum(map(len, texts.values()))


def is_switched_off(draft: Draft) -> bool:
    if any(switch.action == IGNORE_FILE for switch in draft.document.switches):
        return True
    return bool(draft.sentences) and all(sentence.skipped == SWITCHED_OFF for sentence in draft.sentences)


def switch_off(draft: Draft) -> list[Edit]:
    if is_switched_off(draft):
        return []
    offset, text = draft.format.switch_off(draft.source)
    return [Edit(draft.path, offset, offset, text)]


def switch_on(draft: Draft) -> list[Edit]:
    """Deletes the comments that keep the whole file from being checked."""
    if not is_switched_off(draft):
        return []
    for action in (IGNORE_FILE, OFF):
        if switches := [switch for switch in draft.document.switches if switch.action == action]:
            return [Edit(draft.path, *extent(switch, draft.source), "") for switch in switches]
    raise CitelspError(f"{draft.path.name} is switched off sentence by sentence, or by the file that includes it.")
