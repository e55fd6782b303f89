"""From the model's flags to findings about names: each name has a place of its own, and only one in the manuscript."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path

from citelsp.predict.results import Prediction
from citelsp.project.latest import Latest
from citelsp.prose.names import Name, names_in
from citelsp.prose.sentence import Sentence
from citelsp.review.draft import Draft, Flag
from citelsp.review.judging import Predictor, judge
from citelsp.review.names import LISTED_WITH_ENTRY, Where, names_of
from citelsp.review.suggestions import named

_MENTIONS_ASKED = 4  # of a name in earlier files; the model hardly flags a later one and not these
# For a file, the names that each of the sentences asked about has a finding for.
_ANSWERS: Latest[dict[int, set[str]]] = Latest()


def by_name(judged: Draft, predictor: Predictor) -> Draft:
    """A threshold of 0 asks for every uncited sentence, so nothing is merged then."""
    if predictor.threshold_for("medium") is None:
        return judged  # the methods of Buscaldi et al. decide by their own rule alone
    flags = _with_further_names(judged, predictor, names_of(judged).own.citing)
    return judged.with_flags(flags if judged.settings.threshold == 0 else _merged(judged, flags, predictor))


def _with_further_names(judged: Draft, predictor: Predictor, citing: Collection[Sentence]) -> list[Flag]:
    """Also in the sentences that cite something, or citing one name would hide the others."""
    names, settings, flags = names_of(judged), judged.settings, []
    for flag in judged.flags:
        sentence, prediction = flag
        if further := names.further(sentence, (prediction.word, *prediction.also)):
            also = tuple(sorted({*prediction.also, *(name.place for name, _ in further)}))
            flag = Flag(sentence, prediction._replace(also=also))
        flags.append(flag)
    flagged = {sentence.start for sentence, _ in flags} if settings.check_cited else ()
    least = LISTED_WITH_ENTRY if settings.threshold == 0 else 0
    for sentence in citing:
        if not (found := names.further(sentence)) or sentence.start in flagged:
            continue
        if wanting := sorted((name.place, sure) for name, sure in found if sure >= least):
            words, confidences = zip(*wanting, strict=True)
            prediction = Prediction(words[0], max(confidences), True, words[1:], "name")
            if predictor.flags(prediction, settings.threshold, settings.sensitivity):
                flags.append(Flag(sentence, prediction))
    return flags


def _merged(draft: Draft, flags: list[Flag], predictor: Predictor) -> Iterator[Flag]:
    names, by_start = names_of(draft), {flag.sentence.start: flag for flag in flags}
    groups: dict[str, list[tuple[Flag, int]]] = {}
    for _, flag in sorted(by_start.items()):
        for word, name in _subjects(draft, flag):
            if not names.is_cited_by(flag.sentence, name):
                groups.setdefault(name.spelling, []).append((flag, word))
    firsts = {spelling: names.where(group[0][0].sentence) for spelling, group in groups.items()}
    told = _told_in_other_files(draft, firsts, predictor)
    words = {start: _words(flag) for start, flag in by_start.items()}
    dismissed = set(draft.dismissed)
    for spelling, group in groups.items():
        first_flag, first_word = group[0]
        mentions = names.own.mentions(spelling) if dismissed or len(group) > 1 else iter(())
        earlier = [one for one in mentions if one.sentence.start < first_flag.sentence.start]
        for flag, word in group:
            words[flag.sentence.start].remove(word)
        if spelling in told or any(one.number in dismissed for one in earlier):
            continue
        surest = max(flag.prediction.confidence for flag, _ in group)
        sentence, word = first_flag.sentence, first_word
        # A lone finding stays where the model put it.
        if len(group) > 1 and (first := next((one for one in earlier if not one.sentence.cited), None)):
            sentence, word = first.sentence, first.name.place
        prediction = by_start.get(sentence.start, Flag(sentence, Prediction(word, 0, True, (), "name"))).prediction
        by_start[sentence.start] = Flag(sentence, prediction._replace(confidence=max(prediction.confidence, surest)))
        words.setdefault(sentence.start, []).append(word)
    for start, (sentence, prediction) in sorted(by_start.items()):
        if left := sorted(set(words[start]), key=lambda word: (word != prediction.word, word)):
            need = prediction.need if left[0] == prediction.word else None
            yield Flag(sentence, prediction._replace(word=left[0], also=tuple(left[1:]), need=need))


def _told_in_other_files(draft: Draft, firsts: Mapping[str, Where], predictor: Predictor) -> set[str]:
    """The names with a finding before these positions. An editor checks a file alone, so those are judged here."""
    manuscript, names, told = draft.manuscript, names_of(draft), set[str]()
    left = dict.fromkeys(firsts, _MENTIONS_ASKED)
    for path in manuscript.paths:
        position = manuscript.position(path)
        if path == draft.path or not any(position < firsts[spelling] for spelling in left):
            continue
        file, asked = names.of(path), dict[int, set[str]]()
        for spelling in left.keys() & file.naming.keys():
            for one in islice(file.mentions(spelling), left[spelling]):
                if (*position, one.sentence.start) < firsts[spelling]:
                    asked.setdefault(one.number, set()).add(spelling)
                    left[spelling] -= 1
        if asked and not manuscript.project.ignores(path):
            answers = _told_in(draft, path, set(asked), predictor)
            told.update(*(spellings & answers[number] for number, spellings in asked.items()))
        left = {spelling: count for spelling, count in left.items() if count and spelling not in told}
    return told


def _told_in(draft: Draft, path: Path, indexes: set[int], predictor: Predictor) -> dict[int, set[str]]:
    manuscript = draft.manuscript
    document = manuscript.document(path)
    inputs = document.sentences, draft.settings, draft.dismissed_ids, draft.bibliography_ready, id(predictor)
    answers = _ANSWERS.get(path, inputs, dict)
    if new := indexes - answers.keys():
        other = Draft(path, manuscript.source(path), manuscript.format(path), manuscript, document)
        other.bibliography_ready = draft.bibliography_ready
        judged = judge(other, predictor, sorted(new.intersection(other.wanted)))
        citing = [other.sentences[index] for index in new if other.sentences[index].citations]
        flags = {flag.sentence.start: flag for flag in _with_further_names(judged, predictor, citing)}
        found = {index: set[str]() for index in new}
        for index in new:
            if flag := flags.get(other.sentences[index].start):
                found[index] = {name.spelling for _, name in _subjects(other, flag)}
        for index in new.intersection(other.dismissed):
            found[index] = {name.spelling for name in names_in(other.sentences[index].text, named(draft).plain)}
        answers |= found
    return answers


def _words(flag: Flag) -> list[int]:
    return [flag.prediction.word, *flag.prediction.also]


def _subjects(draft: Draft, flag: Flag) -> list[tuple[int, Name]]:
    names = names_of(draft)
    return [(word, name) for word in dict.fromkeys(_words(flag)) if (name := names.subject(flag.sentence, word))]
