"""Why an entry is offered, in words that the author can check."""

from collections.abc import Iterable

import numpy as np

from citelsp.suggest import names, terms
from citelsp.suggest.evidence import COLUMNS
from citelsp.suggest.terms import WORD, Floats
from citelsp.suggest.usage import Question, Usage

_MOST_WORDS = 3
_ALIKE = 0.2  # the cosine from which two sentences are plainly on the same subject
_COMMON = 0.3  # the rarity of words such as "results", which say nothing
_TELLING = 0.45  # the rarity that the shared words must add up to: more than that of "method" or "learning" alone


def textual_reasons(usage: Usage, question: Question, row: int, evidence: Floats) -> tuple[list[str], bool]:
    """What ties the entry to this very sentence, and whether that is telling. `evidence` is the entry's column."""
    reference = usage.entries.references[row]
    words = list(dict.fromkeys(WORD.findall(question.sentence.text)))
    ids = [terms.stem_ids(word) or (0,) for word in words]
    rarities = usage.entries.rarity.of(np.array([first for first, *_ in ids], np.int64))
    rarest_first = np.argsort(-rarities, kind="stable")
    rarity_of = {words[at]: float(rarities[at]) for at in rarest_first if rarities[at] > _COMMON and ids[at] != (0,)}
    unexplained = list(rarity_of)
    reasons = []

    def explain(phrase: str, matching: Iterable[str]) -> None:
        if found := list({terms.stem_ids(word): word for word in matching}.values()):
            reasons.append(phrase + " " + ", ".join(f"“{word}”" for word in found[:_MOST_WORDS]))
            explained = {terms.stem_ids(word) for word in found}
            unexplained[:] = [word for word in unexplained if terms.stem_ids(word) not in explained]

    def shared_with(text: str) -> list[str]:
        stems = set(terms.stem_list(text))
        return [word for word in unexplained if not stems.isdisjoint(terms.stem_ids(word))]

    authors, initials = names.author_names(reference), names.title_initials(reference.title)
    explain("by", (word for word in unexplained if not authors.keys().isdisjoint(names.capitalised_in(word))))
    explain("title has", shared_with(reference.title))
    explain("title spells", (word for word in unexplained if not initials.keys().isdisjoint(names.acronyms_in(word))))
    explain("key has", shared_with(" ".join(names.key_words(reference))))
    explain("keywords have", shared_with(reference.keywords))
    explain("abstract has", shared_with(reference.abstract))
    telling = sum(rarity for word, rarity in rarity_of.items() if word not in unexplained) >= _TELLING
    if evidence[COLUMNS.index(("phrase", "cited after it"))]:
        return ["cited after this name elsewhere", *reasons], True
    if max(evidence[COLUMNS.index(("citing sentences", name))] for name in ("near words", "last words")) > _ALIKE:
        return [*reasons, "cited for a similar sentence"], True
    return reasons, telling


def circumstances(usage: Usage, row: int, evidence: Floats) -> list[str]:
    """What speaks for the entry apart from the sentence."""

    def value(kind: str, name: str) -> float:
        return float(evidence[COLUMNS.index((kind, name))])

    reasons = ["on the paragraph's subject"] if value("surroundings", "paragraph") > _ALIKE / 2 else []
    if value("nearness", "paragraph"):
        return [*reasons, "cited in this paragraph"]
    if value("cited together", "citation") > 0.2:
        return [*reasons, "cited together with the references nearby"]
    if value("nearness", "section"):
        return [*reasons, "cited in this section"]
    times = int(usage.times_cited[row])
    return [*reasons, {0: "not cited yet", 1: "cited once elsewhere"}.get(times, f"cited {times} times elsewhere")]
