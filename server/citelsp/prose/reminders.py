"""What authors write where a citation is still to come: (ref), [CITE], "TODO cite", or a key such as `citeme`."""

import re
from collections.abc import Iterator
from functools import lru_cache

_LONGEST = 400  # characters; more is an essay, which a fix must not delete
_SOURCE = r"(?:cit(?:es?|ations?)|ref(?:s|erences?)?|sources?)"
_WANTED = r"(?:needed|missing|required|please|here|tbd|todo|me)"
_TODO = r"(?:to[ -]?do|fix ?me|tbd|xxx+|tk)"

_PLACEHOLDER_KEY = re.compile(
    rf"|\?+|x{{2,}}|cn|placeholder|missing|needed|(?:{_TODO}|cite |ref |citation )(?:(?:(?<= )|[-_:!? ]).*)?"
    rf"|(?:(?:add|needs?|missing|find|insert|to|some)[-_ ]?)?(?:cit(?:es?|ations?)|ref(?:s|erences?)?)"
    rf"(?:[-_ ]?{_WANTED})?[?!]*"
)
_LABEL = re.compile(rf"[\W_]*(?:(?P<todo>{_TODO}\b(?: ?\(\w+\))?)|(?!{_SOURCE}:)@?[a-z]{{1,12}}:(?= ))", re.IGNORECASE)
_NOUN_ALONE = re.compile(rf"{_SOURCE}\.?", re.IGNORECASE)
# The noun ends the request, or leads to what is wanted: "a reference frame" and "source code" do neither.
_THEN = r"(?=\s*(?:$|[.,;:!?(]|- )| (?:for|on|about|to|from|here|there|that|of|and|or|(?-i:[A-Z]))(?:\b|(?<=[A-Z])))"
_REQUEST = re.compile(
    rf"(?:(?:and|we|i|this|it|please|pls|maybe|still|also|should|must|need to|needs to|have to|to) ){{0,3}}"
    rf"(?:cite\b(?![-{{]| (?:\w+ )?as\b| (?:styles?|commands?|packages?|keys?)\b)"
    rf"|(?:add|needs?|find|insert|missing|get|put|provide|include)(?: in)?(?: (?!the\b|cross\b)[a-z]+){{0,2}}"
    rf" {_SOURCE}{_THEN}|{_SOURCE}(?:(?: is| are)? {_WANTED}\b{_THEN}| ?[?!]))",
    re.IGNORECASE,
)
_NAMES_A_SOURCE = re.compile(r"(?i:ref(?:s|erences?)?|citations?)(?::| for| on| to)? (?!\d)|REFS? ")
_CROSS_REFERENCE = re.compile(
    rf"(?:\bref(?:erence)?s? to (?:\w+ ){{0,4}}|{_SOURCE}:? (?:to |for )?(?:the |a )?(?:\w+ )?)"
    r"(?:(?:sub)?sec|fig|tab|eqn?|chap|append|theorem|lemma|algorithm)"
    r"(?:s|tions?|ures?|les?|uations?|ters?|ix)?\b|\bhttps?:|\b(?:not|n[’']t|never) (?:\w+ )?cite\b",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"[.;,:!?] | and | or | - ")

_IN_TEXT = re.compile(
    r"\((?P<round>[^()\[\]\U000f0000-\U0010fffd\ue000-\ue002]{3,100})\)"
    r"|\[(?P<square>[^()\[\]\U000f0000-\U0010fffd\ue000-\ue002]{1,100}|\[\w+\])\]"
    rf"|\b(?P<bare>(?:TODO|FIXME):? (?:cite(?: this)?|(?:add |needs? )?(?:an? )?{_SOURCE})(?=\s*(?:$|[.,;]|[A-Z]))"
    r"|(?:CITATIONS?|REFS?) NEEDED|(?<![Tt]he )CITE(?:ME)?(?![\w-])"
    rf"|^(?i:(?:add|needs?) (?:an? )?{_SOURCE}|{_SOURCE}(?: needed|\?)|(?-i:cite))(?=\.? ?$))"  # a whole footnote
)
_WORTH_A_LOOK = re.compile(r"cit|ref|source|\[\?", re.IGNORECASE)
_BARE_LIST = re.compile(
    r"(?i)(?:(?:see|also|e\.g\.|cf\.),? )*(?:refs?|cite|citation)(?:[,;] ?(?:refs?|cite|citation))*"
)
# "1.00 (ref)" is the level that others are compared with, and the rest are abbreviations.
_OTHER_MEANING = re.compile(
    r"(?:(?<![\w.-])[01](?:\.0+)?\s\(\w+\.?|(?i:\breferences? \(\w+\.?)|[Rr]eference \w+ \(Ref"
    r"|(?i:\br\w+[ -]e\w+[ -]f\w+) \(REF)\)$"
)


@lru_cache(maxsize=1 << 14)
def is_placeholder_key(key: str) -> bool:
    return bool(_PLACEHOLDER_KEY.fullmatch(key.lower()))


def asks_for_citation(remark: str, is_comment: bool) -> bool:
    """Of a comment or an editorial note. Comments also hold old prose and headings, so they must be plainer."""
    if len(remark) > _LONGEST or not _WORTH_A_LOOK.search(remark):
        return False
    text, is_task = _without_labels(remark)
    is_old_markup = is_comment and re.search(r"(?i)^\W*\\\w" if is_task else r"\\\w", remark)
    if is_old_markup or _CROSS_REFERENCE.search(text):
        return False
    if is_task or not is_comment:
        clauses = _CLAUSE.split(text)
        return bool(_NOUN_ALONE.fullmatch(text) or _NAMES_A_SOURCE.match(text) or any(map(_REQUEST.match, clauses)))
    is_heading = text.endswith(("s", "S")) and text[:1].isupper()
    return (text.lower() in ("cite", "ref", "refs") and not is_heading) or (
        text.count(" ") < 12 and bool(_REQUEST.match(text))
    )


def reminders_in(text: str) -> Iterator[tuple[int, int]]:
    """Those that would be printed, in a paragraph's text."""
    for match in _IN_TEXT.finditer(text) if _WORTH_A_LOOK.search(text) else ():
        if match["bare"] or _is_reminder(match, text[max(0, match.start() - 60) : match.start()]):
            yield match.span()


def _is_reminder(brackets: re.Match[str], before: str) -> bool:
    words, is_task = _without_labels(brackets["round"] or brackets["square"])
    if before[-1:].isalnum() and words.islower() and _NOUN_ALONE.fullmatch(words) and len(before.split()[-1]) < 3:
        return False  # an argument or an index, as in f(ref)
    if brackets["square"] and set(brackets["square"]) == {"?"}:
        return True
    if _CROSS_REFERENCE.search(words):
        return False
    if _NOUN_ALONE.fullmatch(words):
        # In a legend, "(reference)" and "(source)" say what a thing is.
        is_label = words.lower().startswith("source") or (brackets["round"] and words.lower() == "reference")
        ends_sentence = brackets.string.startswith(".", brackets.end()) and words.lower() == "reference"
        is_meant = is_task or words.isupper() or ends_sentence or not is_label
        return is_meant and not _OTHER_MEANING.search(before + brackets[0])
    if _REQUEST.match(words) or _BARE_LIST.fullmatch(words):
        return True
    named = _NAMES_A_SOURCE.match(words)
    if not named or is_task:
        return bool(named)
    # "(ref Kuriyan)", but neither "(reference genome)" nor "(ref S1)".
    return bool(re.match(r"(?i:refs?|citation):? (?:for |on |[A-Z][a-z])|(?:REFS?|CITATIONS?):? \D\D", words))


def _without_labels(remark: str) -> tuple[str, bool]:
    """Without "TODO:" or a co-author's initials, and whether it said TODO."""
    text, is_task = " ".join(remark.split()), False
    while label := _LABEL.match(text):
        text, is_task = text[label.end() :], is_task or bool(label["todo"])
    text = text.strip(" %*#=:-–—[]()<>{}")
    if closing := re.search(rf"\W+{_TODO}\W*$", text, re.IGNORECASE):
        return text[: closing.start()], True
    return text, is_task
