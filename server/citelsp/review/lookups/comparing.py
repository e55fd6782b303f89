"""Whether an entry says what a catalogue says. Each test allows for the ways in which honest entries vary."""

import re
from difflib import SequenceMatcher

from citelsp.catalogues.work import GROUP, without_retraction_mark
from citelsp.project.bibliography.bibtex import written_fields
from citelsp.reference import Reference, same_family, squeezed

_ALIKE, _NEARLY_EQUAL = 0.75, 0.93
_SHORTEST_PART = 12  # letters; a shorter title turns up inside another by chance
_SUBTITLE = re.compile(r"[:?.] | [-–—] ")
_SEQUEL = re.compile(r"\d|\b(?:[IVX]+|(?i:part|reply|response|comment|correction|erratum|supplement\w*))\b")
_BRACED_AUTHOR = re.compile(r'\bauthor\s*=\s*[{"]\s*\{[^{},]+\}\s*(?:[}"]|and\b)', re.IGNORECASE)
_LOST_LETTER = re.compile("[?\ufffd]")  # old records have these for accented ones
_SAY_NOTHING = frozenset({"the", "of", "on", "in", "and", "for", "proceedings", "proc", "annual", "international"})


def has_title(entry: Reference, found: Reference) -> bool:
    """Closely enough to find a work by: equal but for a slip, or for a subtitle that one of them lacks."""
    titles = entry.title, without_retraction_mark(found.title)
    (one, other), (one_head, other_head) = map(squeezed, titles), (squeezed(_SUBTITLE.split(t)[0]) for t in titles)
    if re.findall(r"\d+", one) == re.findall(r"\d+", other) and _likeness(one, other) >= _NEARLY_EQUAL:
        return bool(one)
    if not entry.kind:  # free text, in which the title is only guessed at
        return len(other) >= 2 * _SHORTEST_PART and other in _free_text(entry)
    return min(len(one), len(other)) >= _SHORTEST_PART and (one == other_head or other == one_head)


def main_title(title: str) -> str:
    """Without a subtitle, unless that may be all that tells two works apart."""
    head = _SUBTITLE.split(title)[0]
    return head if len(squeezed(head)) >= _SHORTEST_PART and not _SEQUEL.search(title, len(head)) else title


def is_another_work(entry: Reference, found: Reference) -> bool:
    """`found` is what the entry's identifier leads to."""
    one, other = squeezed(entry.title), squeezed(without_retraction_mark(found.title))
    if not one or not other or has_title(entry, found) or _likeness(one, other) >= _ALIKE:
        return False
    if not entry.kind:  # many styles give no title
        return other not in _free_text(entry) and not has_first_author(entry, found)
    if one in other or other in one:
        return min(len(one), len(other)) < _SHORTEST_PART and not has_first_author(entry, found)
    is_translated = one.isascii() != other.isascii() and not (set(one) & set(other)) - set("0123456789")
    is_renamed = has_versions(found) and has_first_author(entry, found) and shares_words(entry.title, found.title)
    return not (is_translated or is_renamed or is_its_book(entry, found))


def has_versions(found: Reference) -> bool:
    """Its identifier leads to the latest, which may have another title."""
    return found.is_preprint or is_released(found)


def is_released(found: Reference) -> bool:
    """Its record has the year of the latest release alone."""
    return (found.item or {}).get("type") in ("software", "dataset")


def is_its_book(entry: Reference, found: Reference) -> bool:
    """A chapter is often given the DOI of the whole."""
    return found.kind == "book" != entry.kind and _likeness(squeezed(entry.venue), squeezed(found.title)) >= _ALIKE


def has_first_author(entry: Reference, found: Reference) -> bool:
    """Also if either names none, or if an organisation stands first on one side only."""
    people = (found.item or {}).get("author") or []
    if not entry.authors or not people or _is_by_organisation(entry):
        return True
    if not entry.kind:
        return any(squeezed(name) in _free_text(entry) for name in found.authors[:1])
    first = entry.authors[0]
    # "Yann Le Cun" is parted in several ways, and East Asian names are typed in either order.
    names = [*found.authors[: 1 + ("literal" in people[0])], people[0].get("given", "")]
    # Nor is every name typed as BibTeX wants it: "Holm IA", "Holm et al."
    typed = re.split(r"[,;]| and ", written_fields(entry.raw).get("author", ""))[0] if entry.raw else first
    if any(_is_name(first, name) for name in names if name) or (typed and _is_name(typed, found.authors[0])):
        return True
    return (
        squeezed(first).isascii() != squeezed(found.authors[0]).isascii()
        or ("literal" in people[0] and not any(same_family(first, name) for name in found.authors))
        or (bool(_LOST_LETTER.search(found.authors[0])) and _likeness(first, found.authors[0]) >= _ALIKE)
    )


def has_venue(entry: Reference, found: Reference) -> bool:
    """In full, shortened ("J. Neurosci.") or as initials ("PNAS"). Also if the entry names none."""
    one, other = (
        [word for word in map(squeezed, re.findall(r"[^\W\d_]+", venue)) if word not in _SAY_NOTHING]
        for venue in (entry.venue, found.venue)
    )
    short, long = sorted((one, other), key=lambda words: len("".join(words)))
    if not short:
        return not one
    initials = "".join(word[0] for word in long)
    begun = sum(any(word.startswith(start) for word in long) for start in short)
    return (begun >= 0.75 * len(short) and 2 * begun >= len(long)) or (
        len(short) == 1 and len(short[0]) > 2 and (short[0] in long[-1:] or short[0][:-1] in initials)
    )


def shares_words(one: str, other: str) -> bool:
    words = [{squeezed(word)[:6] for word in re.findall(r"\w{4,}", text)} for text in (one, other)]
    return 3 * len(words[0] & words[1]) >= min(map(len, words))


def _is_by_organisation(entry: Reference) -> bool:
    people = (entry.item or {}).get("author")
    is_literal = isinstance(people, list) and any(isinstance(one, dict) and "literal" in one for one in people[:1])
    return bool(entry.kind and (is_literal or GROUP.search(entry.authors[0]) or _BRACED_AUTHOR.search(entry.raw)))


def _is_name(typed: str, name: str) -> bool:
    parts = {squeezed(part) for part in re.split(r"[\s-]", name) if len(part) > 1 and not part.islower()}
    return same_family(typed, name) or any(squeezed(part) in parts for part in re.split(r"[\s-]", typed))


def _free_text(entry: Reference) -> str:
    return squeezed(" ".join((*entry.authors, entry.title, entry.venue)))


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one[:300], other[:300], autojunk=False).ratio()
