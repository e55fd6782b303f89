"""Running the rules. Dismissing and sorting happen here, for every rule alike."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from citelsp.project.dismissals import sentence_id
from citelsp.project.project import Project
from citelsp.project.settings import Settings
from citelsp.prose.sentence import Span
from citelsp.review.diagnostic import Diagnostic, Rule
from citelsp.review.draft import Draft, Flag
from citelsp.review.rules import RULES


class Located(NamedTuple):
    diagnostic: Diagnostic  # as it is reported
    focused: Diagnostic  # narrowed to the one of its places that is asked about


def all_rules() -> list[Rule]:
    return RULES


def chosen_rules(settings: Settings) -> list[Rule]:
    usual = settings.select or (rule.code for rule in RULES if rule.on_by_default)
    codes = {*usual, *settings.extend_select} - {*settings.ignore}
    return [rule for rule in RULES if rule.code in codes]


def needs_model(settings: Settings) -> bool:
    return any(rule.needs_model for rule in chosen_rules(settings))


def faults_in_settings(project: Project) -> list[str]:
    """With the codes that no rule has, since a misspelt one would switch a check off in silence."""
    known, settings = [rule.code for rule in RULES], project.settings
    unknown = sorted({*settings.select, *settings.extend_select, *settings.ignore} - {*known})
    return [
        *project.problems,
        *(f"no rule has the code {code!r:.60}; there are {', '.join(known)}" for code in unknown),
    ]


def diagnose(draft: Draft) -> list[Diagnostic]:
    """In source order. A draft that has not been judged gives what can be said without the model."""
    return sift(draft)[0]


def sift(draft: Draft) -> tuple[list[Diagnostic], int]:
    """The diagnostics, with those in a bibliography last, and how many more the author has dismissed."""
    kept = found = [diagnostic for rule in chosen_rules(draft.settings) for diagnostic in rule.check(draft)]
    if dismissed := draft.dismissed_ids:
        kept = [diagnostic for diagnostic in found if sentence_id(diagnostic.identity) not in dismissed]
    return sorted(kept, key=lambda one: (one.path != draft.path, one.path, one.offset)), len(found) - len(kept)


def locate(draft: Draft, earlier: Iterable[Flag], moved: bool, asked: Span, exactly: bool) -> Located | None:
    """The diagnostic that is underlined there; else, unless `exactly`, one in the sentence there."""
    judged = draft.with_flags(_carried_over(draft, earlier, moved, asked))
    found = [one for one in diagnose(judged) if one.path == draft.path]
    underlined = [Located(one, part) for one in found for part in [*map(one.at, one.places)] or [one]]
    if touched := [located for located in underlined if _touch(located.focused.span, asked)]:
        return min(touched, key=lambda located: (located.focused.span != asked, located.focused.span))
    around = [one for one in found if _touch(Span(one.sentence.start, one.sentence.end), asked)]
    if exactly or not around:
        return None
    innermost = max(around, key=lambda one: (one.sentence.start <= asked.start, one.sentence.start))
    return Located(innermost, innermost)


def _carried_over(draft: Draft, earlier: Iterable[Flag], moved: bool, asked: Span) -> Iterator[Flag]:
    """The model's last word on the sentences there, to be placed anew: the text or the style may have changed."""
    known = {(sentence.text, moved or sentence.start): prediction for sentence, prediction in earlier}
    for sentence in draft.sentences:
        if sentence.skipped or not _touch(Span(sentence.start, sentence.end), asked):
            continue
        if prediction := known.get((sentence.text, moved or sentence.start)):
            yield Flag(sentence, prediction)


def _touch(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end
