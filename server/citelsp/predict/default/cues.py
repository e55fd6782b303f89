"""Words that show whose work a sentence tells of, and how it hangs on its neighbours."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citelsp.predict.names_and_claims import EARLIER_WORK
from citelsp.prose.sentence import SENTENCES_KEPT

_LINK = r"(?:(?:[A-Z]\w+|In \w+|As a result), )?"  # "However, these ..."
_PATTERNS = {
    "first_person": r"\b(?:[Ww]e|[Oo]ur|[Mm]y)\b|(?:^|[a-z,] )I (?=[a-z])",
    "points_inside": r"\b(?:[Tt]his|[Tt]he present) (?:paper|work|study|thesis|dissertation|chapter|section|book)\b"
    r"|\b(?:Fig|Table|Section|Chapter|Appendix|Eq)",
    "advises": r"\b(?:[Yy]ou|[Yy]our|should|must|recommend\w*)\b",
    "refers_back": rf"^{_LINK}(?:In |For |With |By )?(?i:this|these|those|such|they|their|it|its|he|she|his|her|both"
    r"|the (?:authors?|latter|former|same|idea|results?|study))\b(?! (?:is|has been) (?:\w+ )?(?:known|shown))",
    "concludes": r"^(?:Thus|Hence|Therefore|Consequently|As a result|In other words|That is|So|Together|Overall)\b",
    "illustrates": r"\b[Ff]or (?:example|instance)\b|^(?:Specifically|In particular|Indeed|First|One|Examples?)\b",
    "turns": r"^(?:However|But|Yet|Although|While|In contrast|Nevertheless|Despite)\b",
    "adds": r"^(?:Similarly|Likewise|Moreover|Furthermore|In addition|Additionally|Another|Other|Also)\b",
    "quotes": r"[“\"‘]\w",
    "counts": r"\b\d",
    "leads_on": r"[:?]$",
    "is_whole": r"[.!?][\"'”’)]*$",
}
_SEARCHES = [*(re.compile(pattern).search for pattern in _PATTERNS.values()), EARLIER_WORK.search]
_NAMES = [*_PATTERNS, "earlier_work"]


class Cues(NamedTuple):
    table: NDArray[np.float32]  # (sentence, cue)

    def __call__(self, name: str) -> NDArray[np.float32]:
        return self.table[:, _NAMES.index(name)]


def cues_of(texts: Iterable[str]) -> Cues:
    return Cues(np.frombuffer(b"".join(map(_cues, texts)), np.uint8).reshape(-1, len(_NAMES)).astype(np.float32))


@lru_cache(maxsize=SENTENCES_KEPT)
def _cues(text: str) -> bytes:
    return bytes([bool(search(text)) for search in _SEARCHES])
