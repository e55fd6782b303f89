"""The two things that are learnt: the next token (GPT-2), and each word's tag (BERT)."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoTokenizer, BertForTokenClassification, GPT2Model

from citelsp.predict.paper.methods import quiet_transformers
from citelsp.predict.paper.pieces import PLACEHOLDER, split_pieces
from citelsp.predict.paper.tagger import encode_words
from training.reproduction.labels import Labelled
from training.reproduction.presets import Recipe
from training.reproduction.s2orc import MARK

IGNORED = -100


class Example(NamedTuple):
    tokens: list[int]
    targets: list[int]


class Task(nn.Module):
    """A model with its loss. `forward` takes padded tokens, their mask and their targets."""

    model: Any

    def encode(self, texts: Sequence[Labelled]) -> list[Example]:
        raise NotImplementedError

    def _add_adapters(self, recipe: Recipe, layer_list: str, modules: str) -> None:
        depth = self.model.config.num_hidden_layers
        top = "|".join(str(layer) for layer in range(max(0, depth - recipe.layers), depth))
        config = LoraConfig(
            r=recipe.rank,
            lora_alpha=recipe.rank,  # a scale of one, so merging is a plain sum
            target_modules=rf"{layer_list}\.({top})\..*({modules})",
            fan_in_fan_out=recipe.task == "gm",
        )
        inject_adapter_in_model(config, self.model)
        # Adapters this small do not overfit in an epoch, and dropout is slow on a CPU.
        self.model.eval()


class NextToken(Task):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.recipe = recipe
        self.tokenizer = AutoTokenizer.from_pretrained(recipe.base)
        # The same function as GPT-2's own, in one kernel.
        self.model = GPT2Model.from_pretrained(recipe.base, activation_function="gelu_pytorch_tanh")
        self.model.train()
        self.opening, self.closing = (self._tokens([text])[0][0] for text in (PLACEHOLDER, "]"))
        self.common = torch.zeros(self.model.config.vocab_size, dtype=torch.bool)
        if recipe.rank:
            self._add_adapters(recipe, "h", "c_attn|c_proj|c_fc")

    def _tokens(self, texts: list[str]) -> list[list[int]]:
        tokens: list[list[int]] = self.tokenizer(texts, add_special_tokens=False)["input_ids"]
        return tokens

    def encode(self, texts: Sequence[Labelled]) -> list[Example]:
        examples = []
        for text in texts:
            # One character, so that the mark is never cut like a word with a closing bracket.
            pieces = [piece.text for piece in split_pieces(text.marked.replace(MARK, "\0").split())]
            tokens = [
                token
                for piece, ids in zip(pieces, self._tokens(pieces), strict=True)
                for token in ([self.opening, self.closing] if "\0" in piece else ids)
            ][: self.recipe.max_tokens + 1]
            if len(tokens) > 1:
                examples.append(Example(tokens[:-1], tokens[1:]))
        counts = Counter(token for example in examples for token in example.targets)
        self.common[[token for token, _ in counts.most_common(self.recipe.common_tokens)]] = True
        # Early ids are the commonest in GPT-2's own data, so it has to unlearn them most.
        self.common[: self.recipe.common_tokens // 4] = True
        return examples

    def _candidates(self, targets: Tensor) -> tuple[Tensor, Tensor]:
        """The tokens of this step's softmax, and the log of how many each stands for."""
        certain = self.common.to(targets.device).index_fill(0, targets, True)
        rest = (~certain).nonzero()[:, 0]
        drawn = rest[torch.randperm(len(rest))[: self.recipe.common_tokens // 4]]
        tokens = certain.index_fill(0, drawn, True).nonzero()[:, 0]
        stands_for = torch.where(certain[tokens], 1.0, len(rest) / max(len(drawn), 1))
        return tokens, stands_for.log()

    def forward(self, tokens: Tensor, mask: Tensor, targets: Tensor) -> Tensor:
        # Padding is on the right, where a causal model never looks.
        states = self.model(tokens, use_cache=False).last_hidden_state[mask]
        targets = targets[mask]
        weights = torch.where(targets == self.opening, self.recipe.citation_weight, 1.0)
        rows, correction = self.model.wte.weight, None
        if self.recipe.common_tokens:
            candidates, correction = self._candidates(targets)
            rows, targets = rows[candidates], torch.searchsorted(candidates, targets)
        # GPT-2's logits lie near -100, where bfloat16 steps by 0.5. Centring changes no softmax.
        logits = functional.linear(states, rows - rows.mean(0), correction)
        return (functional.cross_entropy(logits.float(), targets, reduction="none") * weights).mean()


class Tagging(Task):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.recipe = recipe
        self.tokenizer = AutoTokenizer.from_pretrained(recipe.base)
        with quiet_transformers():
            self.model = BertForTokenClassification.from_pretrained(recipe.base, num_labels=2)
        self.model.train()
        if recipe.rank:
            self._add_adapters(recipe, r"bert\.encoder\.layer", "query|key|value|dense")
            self.model.classifier.requires_grad_(True)

    def encode(self, texts: Sequence[Labelled]) -> list[Example]:
        examples = []
        for text in texts:
            (tokens, places), *_ = encode_words(self.tokenizer.backend_tokenizer, text.words)
            if len(tokens) <= self.recipe.max_tokens:
                targets = [IGNORED] * len(tokens)
                for word, place in enumerate(places):
                    targets[place] = int(word in text.cited)
                examples.append(Example(tokens, targets))
        return examples

    def forward(self, tokens: Tensor, mask: Tensor, targets: Tensor) -> Tensor:
        logits = self.model(tokens, attention_mask=mask).logits[mask].float()
        weight = logits.new_tensor([1.0, self.recipe.citation_weight])
        return functional.cross_entropy(logits, targets[mask], weight, ignore_index=IGNORED)
