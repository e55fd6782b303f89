"""Model-labelled citation intents: from MultiCite where the hub serves it, else from a zero-shot classifier."""

import hashlib
import json
import logging
from collections.abc import Sequence
from typing import NamedTuple

from citelsp.cache_folder import cache_folder

MULTICITE = "allenai/multicite-multilabel-scibert"
ZERO_SHOT = "facebook/bart-large-mnli"
# The paper reports on these two alone: MultiCite gave the other intents four sentences in all.
_HYPOTHESES = {
    "This sentence gives background on earlier research.": "Background",
    "The authors use an existing method, tool or data set.": "Uses",
}

log = logging.getLogger(__name__)


class Intents(NamedTuple):
    labels: list[str]
    classifier: str


def classify(texts: Sequence[str], model: str | None = None) -> Intents:
    """The labels are kept in the cache folder, as the zero-shot classifier takes minutes on a CPU."""
    model = model or (MULTICITE if _can_be_had(MULTICITE) else ZERO_SHOT)
    key = hashlib.sha256(json.dumps([model, _HYPOTHESES, texts]).encode()).hexdigest()
    kept = cache_folder() / "intents" / f"{key}.json"
    if not kept.exists():
        log.info("labelling intents with %s", model)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(_label(texts, model)), encoding="utf-8")
    return Intents(json.loads(kept.read_text(encoding="utf-8")), model)


def _can_be_had(model: str) -> bool:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

    try:
        hf_hub_download(model, "config.json")
    except (EntryNotFoundError, HfHubHTTPError):
        return False
    return True


def _label(texts: Sequence[str], model: str) -> list[str]:
    from transformers import pipeline

    if model == MULTICITE:
        return [found["label"].capitalize() for found in pipeline("text-classification", model)(list(texts))]
    classifier = pipeline("zero-shot-classification", model)
    return [_HYPOTHESES[classifier(text, list(_HYPOTHESES), hypothesis_template="{}")["labels"][0]] for text in texts]
