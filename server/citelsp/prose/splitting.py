"""Where the sentences of a paragraph end."""

import re
from collections.abc import Iterator, Sequence

from citelsp.prose.marks import CITATION, FIRST_CITATION, NO_BREAK, NOTE, OPAQUE
from citelsp.prose.sentence import Citation
from citelsp.prose.typed_citations import AUTHOR_YEAR, NUMBERED


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_NEVER_LAST = _words("e.g i.e cf vs viz eg ie dr prof mr mrs st mt approx ca incl esp w.r.t a.k.a w.l.o.g")
_SOMETIMES_LAST = _words("al etc resp inc ltd co corp jr sr sp spp ssp subsp var ph.d univ dept ed eds ibid lit sq")
_BEFORE_A_NUMBER = _words(
    """fig figs eq eqs eqn eqns sec secs sect sects ch chs chap tab tabs tbl ref refs no nos vol vols p pp thm lem
    prop cor def defn alg algo app appx ex exp suppl supp art cat min max avg ver v rev ext par para fn
    jan feb mar apr aug sep sept oct nov dec"""
)
# After "etc." or an initial, a capital alone does not show that a sentence begins; these words do.
_OPENERS = _words(
    """The This That These Those There They Their It Its We Our You An In On At As By For From To With If When While
    However Thus Therefore Hence Moreover Furthermore Although But Here Each Such Since Because Both All Some Most Many
    Finally First Second Then Next Note Let Recently Instead Despite After Another Other One Yet Also Additionally"""
)

_AFTERTHOUGHT = rf"(?:{CITATION}|{NOTE}|{NUMBERED}|(?<=\s){AUTHOR_YEAR}|[(\[](?:{CITATION}[,;\s]{{0,3}})+[)\]])"
_STOP = re.compile(
    rf"(?P<stop>[.!?]+|…)(?P<closers>[\"'”’»)\]]*)"
    rf"(?P<trail>(?:\s*{_AFTERTHOUGHT}(?:[,;–-](?=\s*{_AFTERTHOUGHT}))?)*)(?P<gap>\s*)"
)
_LAST_WORD = re.compile(rf"[\w.{OPAQUE}]*$")
_NEXT_WORD = re.compile(rf"[\"'“‘«(\[]*([\w{OPAQUE}-]*)")
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]|[A-Z]")
# Here a lone capital is no initial.
_LETTER_AS_LABEL = re.compile(
    r"\b(?i:appendix|vitamin|figure|table|section|panel|part|type|group|class|model|phase|protein|case|set)\s[A-Z]$"
)
_PANEL = re.compile(r"\((?:[a-h]|[ivx]{1,4})\)\s[A-Z]")
_LIST_NUMBER = re.compile(r"\s*\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{1,4})")


def after_run_in_heading(*gaps: str) -> re.Pattern[str]:
    """What shows that bold words were a heading. `gaps` match a format's line breaks and spaces set by hand."""
    gap, opener = "|".join((*gaps, "[\t\u2002\u2003]")), "We|The|This|These|In|To|Our|For|An?|As|It|Given|Let|There"
    return re.compile(rf"[ \t~]*(?:{gap})[ \t]*[A-Z]|[ \t~]+(?:{opener})\b")


def is_abbreviation(word: str) -> bool:
    """Whether a full stop after `word` belongs to it."""
    lower = word.lower()
    return lower in _NEVER_LAST or lower in _SOMETIMES_LAST or ("." in word and bool(_INITIALS.fullmatch(word)))


def awaits_its_number(word: str) -> bool:
    """Whether `word` is a label such as "Fig.", which nothing should part from what follows."""
    return word.endswith(".") and word[:-1].lower() in _BEFORE_A_NUMBER


def sentence_ends(text: str, citations: Sequence[Citation]) -> Iterator[int]:
    """The offsets at which one sentence gives way to the next, in text that holds marks."""
    start = 0
    for stop in _STOP.finditer(text):
        end, following = _share_out_trail(stop, citations)
        if end == following or following == len(text) or _LIST_NUMBER.fullmatch(text, start, stop.start()):
            continue
        if _ends_sentence(stop, following, tied=NO_BREAK in text[end:following]):
            yield end
            start = following


def opens_plainly(text: str, start: int) -> bool:
    """Whether the word at `start` shows that a sentence begins, where the punctuation before it does not."""
    opening = _NEXT_WORD.match(text, start)
    word = opening[1] if opening else ""
    return word in _OPENERS or (word == "A" and text[start + 1 : start + 2] == " ")


def _share_out_trail(stop: re.Match[str], citations: Sequence[Citation]) -> tuple[int, int]:
    """Where the sentence would end and the next begin. A citation between them closes one or opens the other."""
    text, trail = stop.string, stop["trail"]
    following = text[stop.end() : stop.end() + 1]
    for spaced in re.finditer(r"(?<![,;–-])\s+(?=\S)", trail):
        first = ord(trail[spaced.end()]) - FIRST_CITATION
        is_subject = following.islower() or following in {",", "'", "’"}
        if is_subject or (following and first >= 0 and citations[first].narrative):
            return stop.start("trail") + spaced.start(), stop.start("trail") + spaced.end()
    return stop.end("trail"), stop.end()


def _ends_sentence(stop: re.Match[str], following: int, *, tied: bool) -> bool:
    text = stop.string
    before = _LAST_WORD.findall(text, max(0, stop.start() - 24), stop.start())[0]
    opening = _NEXT_WORD.match(text, following)
    after = opening[1] if opening else ""
    is_citation = ord(text[following]) >= FIRST_CITATION
    if text[following] in ".,;:)]":
        return False
    if stop["stop"] == "." and not stop["closers"]:
        if stop.start() and ord(text[stop.start() - 1]) >= FIRST_CITATION:
            return True
        if _LETTER_AS_LABEL.search(text, max(0, stop.start() - 16), stop.start()):
            return not after.islower()
        lower = before.lower()
        if lower in _NEVER_LAST:
            return False
        if lower in _SOMETIMES_LAST or _INITIALS.fullmatch(before):
            return opens_plainly(text, following)
        if lower in _BEFORE_A_NUMBER and not (after.isalpha() and len(after) > 1 and after.istitle()):
            return False
    if stop["stop"] in {"…", "..."} or (tied and not is_citation):
        return opens_plainly(text, following)
    if after.isalpha() and after.islower() and not _PANEL.match(text, following):
        # A draft may lack capitals, but after a short word an unknown abbreviation is likelier.
        return stop["stop"] == "." and not stop["closers"] and len(before) > 5 and before.isalpha()
    return True
