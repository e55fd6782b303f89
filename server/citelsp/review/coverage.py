"""What a review looked at and what it holds back: "no findings" is said only of checked text, with nothing hidden."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from citelsp.prose.skipping import NOT_ENGLISH, SWITCHED_OFF
from citelsp.review.check import all_rules, sift
from citelsp.review.diagnostic import Diagnostic
from citelsp.review.draft import Draft
from citelsp.review.silencing import is_switched_off
from citelsp.wording import counted


class Coverage(NamedTuple):
    """Of one file, or summed over several."""

    files: int = 1
    switched_off: int = 0  # files
    unread: int = 0  # files, in whole or in part
    prose: int = 0  # sentences that the rules saw, the cited ones too
    judged: int = 0  # sentences in which the model looked for a missing citation
    unjudged: int = 0  # files that no model was asked about
    muted: int = 0  # sentences that are switched off, in files that are not
    foreign: int = 0  # sentences
    dismissed: int = 0
    accepted: int = 0
    in_other_sections: int = 0

    @staticmethod
    def of(draft: Draft, judged: bool, dismissed: int | None = None) -> "Coverage":
        """`dismissed` is what `sift` counts, for a caller that has it."""
        if is_switched_off(draft):
            return Coverage(switched_off=1)
        if dismissed is None:
            dismissed = sift(draft)[1] if draft.dismissed_ids else 0
        skipped = Counter(sentence.skipped for sentence in draft.sentences)
        return Coverage(
            unread=int(any(notice.unread for notice in draft.notices)),
            prose=skipped[None],
            judged=len(draft.wanted) * judged,
            unjudged=int(not judged),
            muted=skipped[SWITCHED_OFF],
            foreign=skipped[NOT_ENGLISH],
            dismissed=dismissed + len(draft.dismissed) * judged,
        )

    @staticmethod
    def total(parts: Iterable["Coverage"]) -> "Coverage":
        return Coverage(*map(sum, zip(Coverage(files=0), *parts, strict=True)))

    @property
    def held_back(self) -> str:
        counts = {"accepted": self.accepted, "dismissed": self.dismissed, "in other sections": self.in_other_sections}
        return ", ".join(f"{count:,} {why}" for why, count in counts.items() if count)

    @property
    def left_out(self) -> str:
        counts = (
            (self.switched_off, "file", "switched off"),
            (self.muted, "sentence", "switched off"),
            (self.foreign, "sentence", "not in English"),
        )
        return ", ".join(f"{counted(count, noun)} {why}" for count, noun, why in counts if count)

    @property
    def caveats(self) -> list[str]:
        named = {"Not shown": self.held_back, "Not checked": self.left_out}
        return [f"{name}: {what}." for name, what in named.items() if what]

    def verdict(self, found: Iterable[Diagnostic]) -> str:
        """A few words that stand alone, as in a status bar."""
        if counts := tally(found):
            return counts
        if self.switched_off == self.files:
            return "switched off"
        if not self.prose:
            return "not checked" if self.unread or self.left_out else "nothing to check"
        gaps = [self.held_back, "part not checked" if self.unread or self.left_out else ""]
        return ", ".join(filter(None, [self._nothing, *gaps]))

    def summary(self, found: Iterable[Diagnostic]) -> str:
        """Whole sentences, which the caveats should follow."""
        counts, files = tally(found), counted(self.files - self.switched_off or self.files, "file")
        if not counts and not self.prose:
            told = f"nothing was checked in {files}."
        elif self.unjudged and not self.judged:
            told = f"{counts or self._nothing} in {files} (missing citations were not looked for)."
        else:
            told = f"{counts or self._nothing} in {files} ({counted(self.judged, 'sentence')} checked)."
        return f"Not everything could be read. In the rest, {told}" if self.unread else told[0].upper() + told[1:]

    @property
    def _nothing(self) -> str:
        return f"no {'open ' * bool(self.held_back)}{'problems' if self.unjudged else 'findings'}"


def tally(found: Iterable[Diagnostic]) -> str:
    """Such as "2 findings, 1 unfinished citation". Empty if there are none."""
    counts = Counter(diagnostic.rule.noun for diagnostic in found)
    nouns = dict.fromkeys(rule.noun for rule in all_rules())
    return ", ".join(counted(counts[noun], noun) for noun in nouns if counts[noun])
