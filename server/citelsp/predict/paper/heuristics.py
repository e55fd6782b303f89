"""Put the paper's heuristics on any method. spaCy is imported only here, and only when they are asked for."""

from collections.abc import Sequence

from citelsp.predict.paper.grammar import Parse, load_parser
from citelsp.predict.paper.rules import CODE_RULES, PAPER_RULES, Rule
from citelsp.predict.results import Reader, Reading


def apply_rules(reading: Reading, parse: Parse, rules: Sequence[Rule]) -> Reading:
    """Pass every proposed place through the rules, and keep the best-ranked that is left."""
    places = list(reading.places)
    for rule in rules:
        places = rule(places, parse)
    if not places:
        return reading._replace(cite=False, places=())
    # A place that a rule added takes the model's probability at its own best place.
    places = [place._replace(probability=place.probability or reading.confidence) for place in places]
    return reading._replace(word=places[0].word, confidence=places[0].probability, cite=True, places=tuple(places))


class _WithHeuristics:
    def __init__(self, reader: Reader, rules: Sequence[Rule]) -> None:
        self._reader, self._rules, self._parser = reader, rules, load_parser()

    @property
    def device(self) -> str:
        return self._reader.device

    @property
    def tokens_computed(self) -> int:
        return self._reader.tokens_computed

    @property
    def notice(self) -> str | None:
        return self._reader.notice

    def read(self, texts: Sequence[str], *, typing: bool = False) -> list[Reading]:
        pairs = zip(self._reader.read(texts, typing=typing), self._parser.parse(texts), strict=True)
        return [apply_rules(reading, parse, self._rules) for reading, parse in pairs]


def with_heuristics(reader: Reader, departures: bool = True) -> Reader:
    """With `departures`, the rules are as the authors' code has them; without, as their paper does."""
    return _WithHeuristics(reader, CODE_RULES if departures else PAPER_RULES)
