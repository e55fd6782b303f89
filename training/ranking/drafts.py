"""A finished paper becomes a draft that lacks some citations, with the keys that its authors gave as the answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from citelsp.prose.names import name_before
from citelsp.prose.sentence import Citation, Sentence
from citelsp.reference import Reference
from citelsp.suggest.entries import Entries
from citelsp.suggest.term_index import Table
from citelsp.suggest.usage import Question, Usage
from training.corpora.papers import Paper
from training.ranking.bibliographies import BORROWED, Shelf, authors_keys, in_some_order, unused_count

_LIFTS, _MOST_QUESTIONS = 2, 25
_LIFTED_SHARES = (0.1, 1 / 3, 1 / 3, 1 / 3, 0.8)
_MISSING_SHARES = (0, 0, 0.3, 0.6)  # of the works cited once, those not yet in the bibliography
_MISPLACED = 0.3  # the model's place is not always the author's
_HALF_TYPED = 0.1  # of citations with several keys, those that keep one


class Task(NamedTuple):
    question: Question
    answers: list[int]  # rows of the bibliography; none if the work is missing from it


class Exercise(NamedTuple):
    usage: Usage
    tasks: list[Task]
    lost: dict[int, list[int]]  # by a sentence's position, the rows of all the citations that were lifted from it


def make_exercises(paper: Paper, shelf: Shelf, rarity: Table, random: Random, *, scrap: bool) -> Iterator[Exercise]:
    """Drafts that share a bibliography. A scrap is a few sentences with a handful of entries: a paper just begun."""
    known = {reference.key: reference for reference in paper.references if reference.title}
    written = _scrap(paper.sentences, known, random) if scrap else paper.sentences
    times_cited = Counter(key for sentence in written for key in sentence.keys if key in known)
    missing_share = random.choice(_MISSING_SHARES)
    own = [known[key] for key, times in times_cited.items() if times > 1 or random.random() >= missing_share]
    spare = random.randint(0, 12) if scrap else unused_count(len(own), random)
    # A new paper's file may begin with entries on quite another subject.
    like = shelf.any_list(random) if scrap and random.random() < 0.5 else list(known.values())
    references = in_some_order(own, shelf.related(like, spare, random), random)
    if not references:
        return
    rows = {reference.key: row for row, reference in enumerate(references)}
    # JATS numbers its references, while LaTeX keeps the authors' own keys.
    keys = {key: key for key in rows} if has_own_keys(paper) else authors_keys(references, rarity, random)
    entries = Entries([replace(reference, key=keys[reference.key]) for reference in references], rarity)
    for share in (0.7,) if scrap else random.choices(_LIFTED_SHARES, k=_LIFTS):
        kept, wanted = _lift(written if scrap else _unfinished(written, random), known, share, random)
        usage = Usage(entries, [[_rekeyed(sentence, keys) for sentence in kept]])
        tasks = []
        for (position, word, beside), answers in random.sample(wanted, min(len(wanted), _MOST_QUESTIONS)):
            held = tuple(keys[key] for key in beside if key in keys)
            question = Question(usage.sentences[position], position, word, held)
            allowed = usage.candidates(question)
            tasks.append(Task(question, [rows[key] for key in answers if key in rows and allowed[rows[key]]]))
        lost: dict[int, list[int]] = {}
        for (position, _, _), answers in wanted:
            lost.setdefault(position, []).extend(rows[key] for key in answers if key in rows)
        yield Exercise(usage, tasks, lost)


def has_own_keys(paper: Paper) -> bool:
    return paper.field not in ("life-sciences", BORROWED)


def _scrap(sentences: Sequence[Sentence], known: dict[str, Reference], random: Random) -> Sequence[Sentence]:
    middle = random.choice([position for position, sentence in enumerate(sentences) if known.keys() & sentence.keys])
    reach = random.choice((0, 1, 3, 10))
    return sentences[max(0, middle - reach) : middle + reach + 1]


def _unfinished(sentences: Sequence[Sentence], random: Random) -> list[Sentence]:
    """What is cut leaves entries that are on the very subject, and not cited."""
    length = round(len(sentences) * random.uniform(0.2, 0.6)) if random.random() < 0.25 else 0
    start = random.randint(0, len(sentences) - length)
    return [*sentences[:start], *sentences[start + length :]]


def _lift(
    sentences: Sequence[Sentence], known: dict[str, Reference], share: float, random: Random
) -> tuple[list[Sentence], list[tuple[tuple[int, int, tuple[str, ...]], list[str]]]]:
    """The sentences as they are left; and each gap, as position, word and keys that stay, with the keys it lost."""
    kept, wanted = [], []
    for position, sentence in enumerate(sentences):
        staying: list[Citation] = []
        # Mostly a sentence loses all its citations, as one that is flagged has none.
        together = random.random() if random.random() < 0.7 else None
        for citation in sentence.citations:
            keys = [key for key in citation.keys if key in known]
            lifted = (random.random() if together is None else together) < share
            # Completion is also asked for in citations that are part of the grammar, but less often.
            if not keys or not lifted or (citation.grammatical and random.random() < 0.6):
                staying.append(citation)
                continue
            beside: tuple[str, ...] = (keys.pop(0),) if len(keys) > 1 and random.random() < _HALF_TYPED else ()
            staying += [citation._replace(keys=beside)] if beside else []
            is_misplaced = not beside and random.random() < _MISPLACED
            word = _misplaced(sentence, citation.word, random) if is_misplaced else citation.word
            wanted.append(((position, word, beside), keys))
        kept.append(with_citations(sentence, staying))
    return kept, wanted


def _misplaced(sentence: Sentence, word: int, random: Random) -> int:
    """Not past another citation, nor after another name: the right key there would be another."""
    last = sentence.text.count(" ")
    low = max((other.word + 1 for other in sentence.citations if other.word < word), default=0)
    high = min((other.word - 1 for other in sentence.citations if other.word > word), default=last)
    moved = random.choice((last, last, random.randint(low, high)))
    return word if moved > high or name_before(sentence.text, moved) else moved


def _rekeyed(sentence: Sentence, keys: dict[str, str]) -> Sentence:
    citations = [old._replace(keys=tuple(keys[key] for key in old.keys if key in keys)) for old in sentence.citations]
    return with_citations(sentence, citations)


def with_citations(sentence: Sentence, citations: list[Citation]) -> Sentence:
    if not sentence.citations:
        return sentence
    return sentence._replace(wording=replace(sentence.wording, citations=tuple(citations), cited=bool(citations)))
