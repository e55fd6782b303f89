"""Measuring the product on a finished manuscript, by lifting out some of its citations and asking for them again."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Share:
    count: int = 0
    total: int = 0

    @property
    def value(self) -> float | None:
        return self.count / self.total if self.total else None


@dataclass(frozen=True, slots=True)
class SelfTest:
    asked_again: Share  # of the sentences whose citations were lifted, those flagged
    others_flagged: Share  # of the checked sentences that never had a citation, those flagged
    exact_place: Share  # of those asked for again, the ones at the author's word
    key_first: Share  # of the lifted places with a key in the bibliography, those where it is ranked first
    key_among_five: Share
