"""ner-s2orc: BERT tags each word as CITATION, if one follows it, or NORMAL."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from citelsp.predict.paper.pieces import encodable
from citelsp.predict.paper.ranking import keep_best
from citelsp.predict.results import Place, Reading

_WINDOW = 512
_LONGEST_WORD = 32  # tokens
_BATCH = 16


class Window(NamedTuple):
    tokens: list[int]
    places: list[int]  # the index of each word's first token, which carries its tag


def encode_words(tokenizer: Tokenizer, words: Sequence[str]) -> list[Window]:
    """One window, but for a sentence that is longer than BERT can read."""
    first, last, unknown = tokenizer.encode("[CLS] [SEP] [UNK]", add_special_tokens=False).ids
    windows = [Window([first], [])]
    for word in words:
        tokens = tokenizer.encode(encodable(word), add_special_tokens=False).ids[:_LONGEST_WORD] or [unknown]
        if len(windows[-1].tokens) + len(tokens) >= _WINDOW:
            windows.append(Window([first], []))
        windows[-1].places.append(len(windows[-1].tokens))
        windows[-1].tokens.extend(tokens)
    return [Window([*tokens, last], places) for tokens, places in windows]


class TagReader:
    notice = None

    def __init__(self, model: Any, tokenizer: Tokenizer, device: torch.device) -> None:
        self._model, self._tokenizer = model.to(device).eval(), tokenizer
        self.device = str(device)
        self.tokens_computed = 0

    def read(self, texts: Sequence[str], *, typing: bool = False) -> list[Reading]:
        """BERT looks both ways, so nothing can be kept from one edit to the next."""
        sentences = [encode_words(self._tokenizer, text.lower().split()) for text in texts]  # s2orc-9K has no capitals
        tagged = iter(self._tag([window for windows in sentences for window in windows]))
        readings = []
        for windows in sentences:
            chances = [chance for _ in windows for chance in next(tagged)]
            places = [Place(word, chance) for word, chance in enumerate(chances)]
            readings.append(keep_best(((0, place) for place in places if place.probability > 0.5), places))
        return readings

    @torch.inference_mode()
    def _tag(self, windows: Sequence[Window]) -> list[list[float]]:
        order = sorted(range(len(windows)), key=lambda index: len(windows[index].tokens))
        chances: dict[int, list[float]] = {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            tokens = pad_sequence([torch.tensor(windows[index].tokens) for index in batch], True, -1).to(self.device)
            logits = self._model(tokens.clamp(min=0), attention_mask=tokens >= 0).logits
            for index, row in zip(batch, logits.softmax(2)[..., 1].tolist(), strict=True):
                chances[index] = [row[place] for place in windows[index].places]
                self.tokens_computed += len(windows[index].tokens)
        return [chances[index] for index in range(len(windows))]
