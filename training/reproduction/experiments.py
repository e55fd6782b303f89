"""Run the methods on the gold standard. Nothing here chooses a setting."""

import logging
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from citelsp.predict.choice import WEIGHTS, ModelChoice
from citelsp.predict.devices import resolve_device
from citelsp.predict.model_file import load_model
from citelsp.predict.paper.grammar import Parse, load_parser
from citelsp.predict.paper.heuristics import apply_rules
from citelsp.predict.paper.methods import load_gm_s2orc
from citelsp.predict.paper.placeholder import decide
from citelsp.predict.paper.rules import CODE_RULES, PAPER_RULES, Rule, drop_after_verb, drop_after_verb_but_ing
from citelsp.predict.predictor import Predictor
from citelsp.predict.results import Reading
from citelsp.scoring.gold import GoldSentence
from citelsp.scoring.metrics import Answer, trivial_answers

W_GENS = range(1, 10)
_SHIPPED = WEIGHTS / "gm-s2orc.safetensors"

log = logging.getLogger(__name__)


class Run(NamedTuple):
    answers: list[Answer]
    remark: str = ""  # what must be said beside its figures

    @property
    def is_stand_in(self) -> bool:
        return "stand-in" in self.remark


@dataclass(frozen=True)
class Results:
    gold: Sequence[GoldSentence]
    methods: dict[str, Run]
    by_w_gen: dict[int, Run]
    by_size: list[tuple[int, Run]]
    variants: dict[str, Run]


def _origin(path: Path | None) -> str:
    if not path:
        return ""
    recipe = load_model(path)[0].recipe
    kind = "adapters on" if recipe["rank"] else "full tuning of"
    return f"{kind} {recipe['base'].split('/')[-1].replace('gpt2', 'stock GPT-2')}"


def _answers(readings: Iterable[Reading]) -> list[Answer]:
    return [reading.word if reading.cite else None for reading in readings]


def _run_default(choice: ModelChoice, texts: Sequence[str]) -> Run:
    """As `citelsp eval` does."""
    return Run(_answers(Predictor(choice).read(texts)))


def _run_paper_method(choice: ModelChoice, texts: Sequence[str], parses: Sequence[Parse]) -> tuple[Run, Run]:
    """Without heuristics and with them. The product's cache of results makes a second run quick."""
    log.info("running %s", choice.method)
    predictor = Predictor(choice)
    readings = predictor.read(texts)
    if predictor.notice:
        log.warning("%s", predictor.notice)
    remark = "**stand-in**: stock GPT-2" if predictor.notice else _origin(choice.model_path)
    ruled = (apply_rules(reading, parse, CODE_RULES) for reading, parse in zip(readings, parses, strict=True))
    return Run(_answers(readings), remark), Run(_answers(ruled), remark)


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
    parses = load_parser().parse(texts)
    methods = {
        "default": _run_default(ModelChoice(device=device), texts),
        "default with heuristics": _run_default(ModelChoice(heuristics=True, device=device), texts),
        "trivial": Run(trivial_answers(gold), "a citation at every sentence's end"),
    }
    for method in ("gm-s2orc", "gm-arxiv", "ner-s2orc"):
        methods[method], methods[f"{method}-h"] = _run_paper_method(ModelChoice(method, device=device), texts, parses)
    by_size = []
    for path in (_SHIPPED, *more_sizes):
        _, run = _run_paper_method(ModelChoice("gm-s2orc", path, device), texts, parses)
        by_size.append((round(load_model(path)[0].recipe["megabytes"]), run))

    # One pass serves every w_gen, bias and set of rules.
    reader = load_gm_s2orc(_SHIPPED, max(W_GENS), resolve_device(device))
    pairs = list(zip(reader.look(texts), parses, strict=True))

    def variant(w_gen: int = ModelChoice.w_gen, bias: float = reader.bias, rules: Sequence[Rule] = CODE_RULES) -> Run:
        return Run(_answers(apply_rules(decide(outlook, w_gen, bias), parse, rules) for outlook, parse in pairs))

    variants = {name: variant(rules=rules) for name, rules in _rule_sets().items()}
    plain = -math.log(load_model(_SHIPPED)[0].recipe["citation_weight"])
    variants["the same, with the placeholder's extra weight cancelled"] = variant(bias=plain)
    return Results(gold, methods, {w_gen: variant(w_gen) for w_gen in W_GENS}, by_size, variants)
