"""Takes the citations out of a sentence without leaving a trace of where they stood.

The model learns from sentences whose citations were taken out here. Any trace, such as a space before a full stop or
an empty bracket, would teach it to find traces instead of claims.
"""

import re
from collections.abc import Sequence

from citelsp.prose.mapped_text import MappedText
from citelsp.prose.marks import ANY_MARK, CITATION, FIRST_CITATION, NO_BREAK, NOTE
from citelsp.prose.sentence import Citation
from citelsp.prose.splitting import is_abbreviation

AUTHOR = "Author"  # stands for a citation that the grammar needs

_FILLER = (
    r"(?i:see|also|e\.?\s?g|i\.?\s?e|cf|for|an?|recent|reviews?|reviewed|examples?|instance|in|by|and|references"
    r"|therein|among|others|but|pp?|ch|chapter|refs?|details|overview|survey|inter|alia|etc|\d+)\b"
)
_PADDING = rf"(?:{_FILLER}|[\s,;:.&–-])"
_BRACKETED = rf"[(\[]{_PADDING}{{0,40}}+(?:{CITATION}{_PADDING}{{0,40}}+)++[)\]]"
_RUN = rf"{CITATION}(?:[\s,;–-]{{0,4}}(?:and\s|&\s)?{CITATION})*"
_CLUSTER = re.compile(rf"(?P<bracketed>{_BRACKETED})|{_RUN}")
_LAST_WORD = re.compile(r"([\w.]*?)\.?$")
# A citation after one of these words is the object or subject of the sentence.
_NEEDS_A_NOUN = frozenset(
    """in by of from to with on at as see cf e.g i.e eg ref refs reference references following follow follows followed
    like unlike and or but than per via the a an that while whereas although though since because when where if also
    however recently similarly later then example instance including include includes between both after for is are
    was were e.g., viz use uses using extend extends which""".split()
)
# These end a phrase, although their last word would need something after it.
_WHOLE_PHRASE = re.compile(
    r"\b(?:as follows|the following|(?:so|early|later|now|then|going|further) on|in between"
    r"|(?:accounted|controlled|corrected|called|cared|allowed) for|(?:dealt|begin|start) with)\Z",
    re.IGNORECASE,
)
# After these a citation is a subject if the clause goes on, and an aside if it ends there.
_ENDS_A_CLAUSE = re.compile(
    r"\b(?:both|that|though|since|however|recently|similarly|later|then|after|example|instance|(?<!see )(?<!and )also"
    r"|(?<!\bwe )(?<!\bto )(?<!\bthey )uses?|(?:a|the|for|future|of) references?|(?:it|they|there) (?:is|are|was|were)"
    r"|(?-i:A|IS|AT|AS|IF|OR|ON|IN|TO))\Z",
    re.IGNORECASE,
)
_POINTS_AT_IT = re.compile(r"\b(?:see|cf\.?|in|by|of|to|as),? for (?:example|instance)\Z", re.IGNORECASE)
_MARKS = re.compile(ANY_MARK)
_NOTES = re.compile(NOTE)
_EMPTY_BRACKETS = re.compile(r"(?<!\S)(?:\([\s,;]*\)|\[[\s,;]*\])")
_SPARE_SPACE = re.compile(r"^ +| +$|(?<=[ (\[]) +| +(?=[.,;:!?)\]]+(?:[ \"”’]|$))")
_SPARE_PUNCTUATION = re.compile(r"[,;](?=[,;)\]]|\.(?!\.))|(?<=[(\[])[,;] ?|(?<=[^.]\.)\.$")


def remove_citations(sentence: MappedText, citations: Sequence[Citation]) -> tuple[MappedText, list[Citation]]:
    """The sentence as plain text, and its citations with the part that each plays in it."""
    sentence = sentence.delete(_NOTES)
    edits, found = [], []
    for cluster in _CLUSTER.finditer(sentence.text):
        members = [citations[ord(mark) - FIRST_CITATION] for mark in re.findall(CITATION, cluster[0])]
        before = sentence.text[max(0, cluster.start() - 40) : cluster.start()]
        after = sentence.text[cluster.end() : cluster.end() + 8]
        narrative = not cluster["bracketed"] and any(member.narrative for member in members)
        in_notes = all(member.in_note for member in members)
        is_noun = not in_notes and _is_noun(before, after, narrative=narrative)
        last_word = _LAST_WORD.findall(before.rstrip())[0]
        # "Name et al." is a citation's first half: left alone, it gives the place away.
        names_authors = last_word == "al"
        follows_stop = before.rstrip().rstrip("\"'”’)").endswith(tuple(".,;:!?")) and not is_abbreviation(last_word)
        grammatical = is_noun or names_authors
        found += [
            member._replace(grammatical=grammatical, after_punctuation=follows_stop and not grammatical)
            for member in members
        ]
        if is_noun and not names_authors:
            edits.append((*cluster.span(), " " * before[-1:].isalnum() + AUTHOR + " " * after[:1].isalnum()))
        elif after[:1].isalnum():
            edits.append((*cluster.span(), " "))
        else:
            edits.append((cluster.start() - len(before) + len(before.rstrip()), cluster.end(), ""))
    return _tidy(sentence.replace(edits)), found


def _is_noun(before: str, after: str, *, narrative: bool) -> bool:
    spaced, before, after = before[-1:].isspace(), before.rstrip(), after.lstrip()
    if not before:
        return True
    closes = after[:1] in {"", ".", ",", ";", ":", "?", "!", ")", "]"}
    if before[-1] in ",;([" and not is_abbreviation(_LAST_WORD.findall(before[:-1])[0]):
        # "Recently, [3] showed" needs it; "(Figure 2; [3])" and a superscript after a comma do not.
        return (narrative and after[:1] not in {")", ";"}) or (not closes and (spaced or before[-1] in "(["))
    word = _LAST_WORD.findall(before.removesuffix(","))[0].lower()
    if before[-1] == "." and not (is_abbreviation(word) or word in {"ref", "refs"}):
        return False
    if _WHOLE_PHRASE.search(before) or (closes and _ENDS_A_CLAUSE.search(before) and not _POINTS_AT_IT.search(before)):
        return narrative
    return narrative or word in _NEEDS_A_NOUN or (spaced and before[-1] == ":")


def _tidy(sentence: MappedText) -> MappedText:
    sentence = sentence.delete(_MARKS)
    sentence = MappedText(sentence.text.replace(NO_BREAK, " "), sentence.starts, sentence.ends)
    return sentence.delete(_EMPTY_BRACKETS).delete(_SPARE_SPACE).delete(_SPARE_PUNCTUATION).delete(_SPARE_SPACE)
