"""Run the methods on the gold standard. Nothing here chooses a setting."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from citelsp.predict.predictor import Predictor

from citelsp.predict.choice import METHODS, WEIGHTS, ModelChoice
from citelsp.predict.devices import resolve_device
from citelsp.predict.model_file import load_model
from citelsp.predict.paper.grammar import load_parser
from citelsp.predict.paper.heuristics import apply_rules
from citelsp.predict.paper.methods import load_gm_s2orc
from citelsp.predict.paper.placeholder import decide
from citelsp.predict.paper.rules import CODE_RULES, PAPER_RULES, Rule, drop_after_verb, drop_after_verb_but_ing
from citelsp.predict.reading import Reading
from citelsp.prose.paragraph import lone_sentence
from citelsp.scoring.gold import GoldSentence
from citelsp.scoring.metrics import Answer, trivial_answers

TRIVIAL = "trivial"
DEFAULT_WITH_HEURISTICS = "default with heuristics"
W_GENS = range(1, 10)
_SHIPPED = WEIGHTS / "gm-s2orc.safetensors"

log = logging.getLogger(__name__)


class Run(NamedTuple):
    answers: list[Answer]
    remark: str = ""  # what must be said beside its figures


@dataclass(frozen=True)
class Results:
    gold: Sequence[GoldSentence]
    methods: dict[str, Run]
    by_w_gen: dict[int, Run]
    by_size: list[tuple[int, Run]]
    variants: dict[str, Run]


def _origin(path: Path) -> str:
    recipe = load_model(path)[0].recipe
    kind = "adapters on" if recipe["rank"] else "full tuning of"
    return f"{kind} {recipe['base'].split('/')[-1].replace('gpt2', 'stock GPT-2')}"


def _run(choice: ModelChoice, texts: Sequence[str]) -> Run:
    """As `citelsp eval` does, and through the same cache of results."""
    log.info("running %s", choice.method)
    predictor = Predictor(choice)
    predictor.read(texts)
    predictions = [predictor.predict([lone_sentence(text)], [0])[0] for text in texts]
    answers = [prediction.word if prediction.cite else None for prediction in predictions]
    if predictor.notice:
        log.warning("%s", predictor.notice)
        return Run(answers, "**stand-in**: stock GPT-2")
    return Run(answers, _origin(choice.model_path) if choice.model_path and choice.method != "default" else "")


def _rule_sets() -> dict[str, Sequence[Rule]]:
    sets: dict[str, Sequence[Rule]] = {"none": ()}
    sets |= {f"only `{rule.__name__}`": (rule,) for rule in PAPER_RULES}
    sets["the paper's six"] = PAPER_RULES
    for departure in (rule for rule in CODE_RULES if rule not in PAPER_RULES):
        chosen = [
            drop_after_verb if rule is drop_after_verb_but_ing and rule is not departure else rule
            for rule in CODE_RULES
        ]
        sets[f"the six and `{departure.__name__}`"] = [rule for rule in chosen if rule in (*PAPER_RULES, departure)]
    return sets | {"the six and all departures": CODE_RULES}


def run_all(gold: Sequence[GoldSentence], more_sizes: Sequence[Path], device: str) -> Results:
    texts = [sentence.text for sentence in gold]
    methods = {method: _run(ModelChoice(method, device=device), texts) for method in METHODS}
    methods[DEFAULT_WITH_HEURISTICS] = _run(ModelChoice(heuristics=True, device=device), texts)
    methods[TRIVIAL] = Run(trivial_answers(gold), "a citation at every sentence's end")
    by_size = [
        (round(load_model(path)[0].recipe["megabytes"]), _run(ModelChoice("gm-s2orc-h", path, device), texts))
        for path in (_SHIPPED, *more_sizes)
    ]

    # One pass serves every w_gen, bias and set of rules.
    reader = load_gm_s2orc(_SHIPPED, max(W_GENS), resolve_device(device))
    pairs = list(zip(reader.look(texts), load_parser().parse(texts), strict=True))

    def variant(w_gen: int = ModelChoice.w_gen, bias: float = reader.bias, rules: Sequence[Rule] = CODE_RULES) -> Run:
        readings: list[Reading] = [apply_rules(decide(outlook, w_gen, bias), parse, rules) for outlook, parse in pairs]
        return Run([reading.word if reading.cite else None for reading in readings])

    variants = {name: variant(rules=rules) for name, rules in _rule_sets().items()}
    plain = -math.log(load_model(_SHIPPED)[0].recipe["citation_weight"])
    variants["the same, with the placeholder's extra weight cancelled"] = variant(bias=plain)
    return Results(gold, methods, {w_gen: variant(w_gen) for w_gen in W_GENS}, by_size, variants)
