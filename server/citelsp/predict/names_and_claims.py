"""What it is in a sentence that seems to need support."""

import re
from functools import lru_cache

from citelsp.predict.results import Need
from citelsp.prose.citation_removal import AUTHOR
from citelsp.prose.paragraph import MATHS

EARLIER_WORK = re.compile(
    r"\b(?:(?:previous|prior|earlier|recent|existing|past|related|several|many|other|some|numerous)\s(?:\w+\s)?"
    r"(?:works?|stud(?:y|ies)|research(?:ers)?|literature|papers?|approaches|methods|efforts|authors|reports?)"
    r"|ha(?:s|ve)\s(?:\w+\s)?been\s(?:\w+ly\s)?(?:proposed|shown|studied|reported|used|applied|developed|suggested)"
    r"|(?:described|reported|shown)\spreviously|previously\s(?:described|reported|shown)|et\sal)\b",
    re.IGNORECASE,
)
_OWN_WORK = re.compile(r"\b(?:we|our|I)\b", re.IGNORECASE)
_KINDS_OF_THING = re.compile(
    r"(?:data\s?set|corpus|benchmark|model|method|algorithm|optimi[sz]er|library|package|toolkit|framework|software)s?"
)
PUNCTUATION = ".,;:!?()[]\"'“”‘’"


def is_name(word: str, *, opens_sentence: bool = False) -> bool:
    """Capitals that the start of the sentence does not account for."""
    core = word.strip(PUNCTUATION)
    letters = core[1:] if opens_sentence else core
    return len(core) > 1 and letters != letters.lower() and core not in {AUTHOR, "URL"} and core[:2] != f"{MATHS}-"


@lru_cache(maxsize=16384)
def what_needs_support(text: str, word: int) -> Need | None:
    words = text.split()
    if not 0 <= word < len(words):
        return None
    name = word - 1 if word and _KINDS_OF_THING.fullmatch(words[word].strip(PUNCTUATION)) else word
    is_named = is_name(words[name], opens_sentence=name == 0)
    is_last = word == len(words) - 1
    # A citation at the very end supports the whole sentence, unless the authors are saying what they used.
    if is_named and (not is_last or name < word or _OWN_WORK.search(text)):
        return "name"
    if EARLIER_WORK.search(text):
        return "earlier-work"
    return "claim" if is_last and not _OWN_WORK.search(text) else None
