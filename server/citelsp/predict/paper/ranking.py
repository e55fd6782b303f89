"""The paper allows one citation a sentence: the best-ranked."""

from collections.abc import Iterable, Sequence

from citelsp.predict.results import Place, Reading


def keep_best(ranked: Iterable[tuple[int, Place]], every_place: Sequence[Place]) -> Reading:
    """`ranked` holds the proposed places with their ranks, 0 being best; ties go to the more probable."""
    places: dict[int, Place] = {}
    for _, place in sorted(ranked, key=lambda pair: (pair[0], -pair[1].probability)):
        places.setdefault(place.word, place)
    best = next(iter(places.values())) if places else max(every_place, key=lambda place: place.probability)
    return Reading(best.word, best.probability, bool(places), tuple(places.values()))
