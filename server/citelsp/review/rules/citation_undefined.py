"""A key that no bibliography holds, and that will print as a question mark."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import filterfalse

from citelsp.identifiers import parse_identifier
from citelsp.project.bibliography.reading import libraries
from citelsp.project.files import BIBLIOGRAPHY_LIMIT
from citelsp.prose.reminders import is_placeholder_key
from citelsp.prose.sentence import Citation
from citelsp.prose.surnames import spellings
from citelsp.review.diagnostic import Diagnostic, Edit, Fix, Rule
from citelsp.review.draft import Draft
from citelsp.review.keys import Entries, at_citation, cited_anywhere, cited_in, entries_of, key_span, rekeyed
from citelsp.review.library_entry import add_entry
from citelsp.wording import shown_path

_MOST_FIXES = 3
_LIKENESS, _SLIP = 0.7, 0.8
_FEW_KEYS = 500  # among more, only those that share a piece with the key are compared
# What Manubot and MyST look up by themselves; a key that a macro builds; REVTeX's notes; another kind of label.
_NEEDS_NO_ENTRY = re.compile(
    r"(?i:doi|arxiv|pmid|pubmed|pmc(?:id)?|isbn|url|https?|wikidata|raw|zotero|clinicaltrials|sec|fig|tab|eq):.+"
    r"|(?:PMC|Q)\d{5,}|.*[\\#].*|Note\d+|\*|.*:?BSTcontrol"
)
_AUTHOR_AND_YEAR = re.compile(r"([^\W\d_]{2,})\D{0,8}((?:19|20)\d\d)")


def _check(draft: Draft) -> Iterator[Diagnostic]:
    entries = entries_of(draft)
    if entries is None or not entries.references or draft.manuscript.bibliography_standing == "incomplete":
        return
    cited = cited_in(draft.manuscript, draft.path)
    keys = {*cited, *(key for one in draft.document.listed if one.command != "bstctlcite" for key in one.keys)}
    unknown = {key for key in keys if key not in entries.exact and not _is_no_key(key)}
    if unknown:
        unknown.difference_update(*(draft.manuscript.outline(path).aliases for path in draft.manuscript.paths))
        unknown = {key for key in unknown if _fails(draft, entries, key)}
    if not unknown or not _is_whole(draft, entries):
        return
    if _is_anothers(draft, entries):
        return
    for citation in (*draft.document.citations, *draft.document.listed):
        for key in sorted(unknown.intersection(citation.keys)):
            if place := at_citation(draft, citation, key):
                yield Diagnostic(RULE, draft.path, place[0], f"No bibliography has {key}.", place[1])


def unchecked(draft: Draft) -> str:
    """Why the rule is silent about this file's keys, unless a warning says so already."""
    manuscript, entries = draft.manuscript, entries_of(draft)
    if entries is None or entries.problems or manuscript.bibliography_standing == "incomplete":
        return ""
    if all(map(_is_no_key, cited_in(manuscript, draft.path))) or (
        entries.references and not _is_anothers(draft, entries)
    ):
        return ""
    fault = "has no entries" if manuscript.bibliography_standing == "named" else "was not found"
    return f"The bibliography of {shown_path(manuscript.root)} {fault}, so its keys are not checked."


def _is_anothers(draft: Draft, entries: Entries) -> bool:
    """None is named, and what lies about has no key that is cited, nor one like the first."""
    if draft.manuscript.bibliography_standing != "guessed" or any(map(entries.find, cited_anywhere(draft))):
        return False
    first = next(filterfalse(_is_no_key, cited_anywhere(draft)), "")
    return not get_close_matches(first.lower(), entries.in_any_case, 1, _SLIP)


@lru_cache(maxsize=4096)
def _is_no_key(key: str) -> bool:
    return is_placeholder_key(key) or bool(_NEEDS_NO_ENTRY.fullmatch(key) or parse_identifier(key))


def _fails(draft: Draft, entries: Entries, key: str) -> bool:
    manuscript = draft.manuscript
    if entry := entries.find(key):
        return entry.key in cited_anywhere(draft)  # BibTeX forgives the case, but not two spellings in one paper
    if not entries.problems:
        return True
    # An entry that could not be read has a warning of its own.
    damaged = {problem.path for problem in entries.problems}
    written = re.compile(rf"{re.escape(key)}(?<=[\s{{(\"']{re.escape(key)})[\s,\"']")
    return not any(written.search(manuscript.files.text_or_empty(path, BIBLIOGRAPHY_LIMIT)) for path in damaged)


def _is_whole(draft: Draft, entries: Entries) -> bool:
    """No file of the bibliography is unreadable altogether."""
    return all(problem.path in entries.paths for problem in entries.problems)


def _fixes(diagnostic: Diagnostic, draft: Draft) -> list[Fix]:
    key, entries = draft.source[slice(*diagnostic.span)], entries_of(draft)
    citation = _citation_at(draft, diagnostic, key)
    if citation is None or entries is None:
        return []
    same = [entry.key for entry in entries.in_any_case.get(key.lower(), ())]
    near = [other for other in dict.fromkeys([*same, *_nearest(key, entries)]) if draft.style.holds(other)]
    changes = ((other, rekeyed(draft.manuscript, draft.path, citation, key, other)) for other in near[:_MOST_FIXES])
    fixes = [Fix(f"Change to {other}", (edit,), safe=same == [other]) for other, edit in changes if edit]
    for entry in libraries(draft.manuscript).references:
        if entry.key == key and entry.path and isinstance(added := add_entry(draft.manuscript, entry), Edit):
            return [Fix(f"Add {key} from {entry.path.name}", (added,)), *fixes]
    return fixes


def _citation_at(draft: Draft, diagnostic: Diagnostic, key: str) -> Citation | None:
    citing = (one for one in (*draft.document.citations, *draft.document.listed) if key in one.keys)
    return next((one for one in citing if key_span(draft.source, one, key) == diagnostic.span), None)


def _nearest(key: str, entries: Entries) -> list[str]:
    """Those spelt much alike; then those that go on where it stops; then those of the author and year that it names."""
    wanted, keys = key.lower(), list(entries.in_any_case)
    if len(keys) > _FEW_KEYS:
        keys = [other for other in keys if wanted[:3] in other or wanted[3:6] in other or wanted[-5:] in other]
    close = get_close_matches(wanted, keys, _MOST_FIXES, _LIKENESS)
    close += [other for other in keys if len(wanted) > 3 and other.startswith(wanted)][:_MOST_FIXES]
    found = [entry.key for other in close for entry in entries.in_any_case[other]]
    if named := _AUTHOR_AND_YEAR.match(key):
        theirs = (entry for name in spellings(named[1]) for entry in entries.by_first_author.get(name, ()))
        found += [entry.key for entry in theirs if entry.year == named[2]]
    return found


RULE = Rule(
    code="citation-undefined",
    title="Undefined key",
    noun="undefined key",
    advice="No bibliography of the manuscript has this key. Correct it, or add the entry.",
    check=_check,
    fixes=_fixes,
)
