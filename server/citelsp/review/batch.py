"""Checking many files at once, as the command line and Python do."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, get_args, get_type_hints

from citelsp.project.settings import Settings
from citelsp.prose.sentence import Span
from citelsp.review.check import chosen_rules, diagnose, needs_model
from citelsp.review.diagnostic import Diagnostic
from citelsp.review.draft import Draft
from citelsp.review.first_mentions import by_name
from citelsp.review.judging import ModelChoice, Predictor, Progress, judge, model_choice, read_ahead
from citelsp.review.rules import citation_undefined


class Review(NamedTuple):
    draft: Draft
    diagnostics: list[Diagnostic]
    predictor: Predictor | None  # None where no chosen rule needs one

    @property
    def reserve(self) -> list[Diagnostic]:
        """What a lower threshold would add."""
        if not self.predictor:
            return []
        shown, settings = {(diagnostic.code, diagnostic.span) for diagnostic in self.diagnostics}, self.draft.settings
        flagged = {sentence.start for sentence, _ in self.draft.flags}
        lower = (
            flag
            for flag in judge(self.draft, self.predictor, threshold=0).flags
            if flag.sentence.start not in flagged  # nor one that was sure enough, and is part of an earlier finding
            and not self.predictor.flags(flag.prediction, settings.threshold, settings.sensitivity)
        )
        return [one for one in diagnose(self.draft.with_flags(lower)) if (one.code, one.span) not in shown]

    @property
    def thresholds(self) -> dict[str, float]:
        """Of each sensitivity; none where the method decides by a rule of its own."""
        if not self.predictor:
            return {}
        named = {name: self.predictor.threshold_for(name) for name in get_args(get_type_hints(Settings)["sensitivity"])}
        return {name: threshold for name, threshold in named.items() if threshold is not None}


def review_all(
    drafts: Sequence[Draft], open_model: Callable[[ModelChoice], Predictor], progress: Progress = lambda *_: None
) -> list[Review]:
    """Projects may choose different models. Each is opened once."""
    by_choice: dict[ModelChoice, list[Draft]] = defaultdict(list)
    for draft in drafts:
        if needs_model(draft.settings):
            by_choice[model_choice(draft.settings)].append(draft)
    judged: dict[Draft, tuple[Draft, Predictor]] = {}
    for choice, own in by_choice.items():
        predictor = open_model(choice)
        read_ahead(predictor, (text for draft in own for text in draft.texts()), progress)
        for number, draft in enumerate(own):
            progress("Judging", number / len(own))
            judged[draft] = by_name(judge(draft, predictor), predictor), predictor
    reviews, told = [], set[tuple[str, Path, Span]]()
    for draft, used in (judged.get(draft, (draft, None)) for draft in drafts):
        # Each file that uses a bibliography may find the same fault in it.
        found = [one for one in diagnose(draft) if (one.code, one.path, one.span) not in told]
        told.update((one.code, one.path, one.span) for one in found)
        reviews.append(Review(draft, found, used))
    return reviews


def run_notices(reviews: Sequence[Review]) -> list[str]:
    """What limits the check as a whole, each said once."""
    notices = [review.predictor.notice for review in reviews if review.predictor]
    drafts = (review.draft for review in reviews if citation_undefined.RULE in chosen_rules(review.draft.settings))
    return list(dict.fromkeys(filter(None, (*notices, *map(citation_undefined.unchecked, drafts)))))
