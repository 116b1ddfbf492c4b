"""A model from transformers, as the training loop and a search need it."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..data import IGNORED, Ragged
from ..errors import JobError
from ..job import DecodingSettings
from ..packed import Arrays, Packed
from ..parts.randomness import Seeded
from ..task import Model
from ..tensor_files import load_tensors
from ..translation.corpus import UNIT_WEIGHT, Pairs
from .source import load_model, locate
from .vocabulary import Vocabulary, read_description

# Source pieces times beam size.
BATCH_BUDGET = {"cpu": 3000, "cuda": 12_000}


def longest_output(source_length: Any) -> Any:
    """With its start. Sources of like length share a limit, and so can share a batch."""
    return 48 * (source_length // 16) + 64


class GlobalDropout(Seeded):
    """transformers draws its masks from PyTorch's own generator."""

    def seed(self, seed: int, generator: torch.Generator | None = None) -> None:
        torch.manual_seed(seed)


class LowRank(nn.Module):
    """LoRA, with alpha at twice its rank."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.zeros(rank, base.in_features))
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    @property
    def weight(self) -> Tensor:
        """T5 looks at its type."""
        return self.base.weight

    def forward(self, states: Tensor) -> Tensor:
        return self.base(states) + functional.linear(2 * functional.linear(states, self.down), self.up)

    def merged(self) -> nn.Linear:
        self.base.weight.data += 2 * self.up.data @ self.down.data
        return self.base


class Pretrained(Model):
    losses = ("",)

    def __init__(self, description: dict[str, Any], vocabulary: Vocabulary, rank: int | None = None) -> None:
        super().__init__()
        self.inner = inner = load_model(locate(description["source"]))
        self.dropout = GlobalDropout()
        self._opening, self._padding = vocabulary.opening, vocabulary.tokenizer.pad_token_id
        if vocabulary.added:
            inner.resize_token_embeddings(vocabulary.size, mean_resizing=False)
        tables = [inner.get_input_embeddings().weight, inner.get_output_embeddings().weight]
        for table in tables:
            for token, origins in vocabulary.added:
                table.data[vocabulary.ids[token]] = table.data[origins].mean(0)
        if rank is not None:
            inner.requires_grad_(False)
            for name, module in list(inner.named_modules()):
                if isinstance(module, nn.Linear) and module is not inner.get_output_embeddings():
                    inner.set_submodule(name, LowRank(module, rank))
            for table in tables:
                table.requires_grad_(bool(vocabulary.added))
        self.train()

    def initialise(self, seed: int) -> None:
        generator = torch.Generator().manual_seed(seed)
        for module in self.modules():
            if isinstance(module, LowRank):
                bound = 1 / math.sqrt(module.base.in_features)
                nn.init.uniform_(module.down, -bound, bound, generator=generator)

    def frozen(self) -> list[Tensor]:
        return [
            each
            for each in (*self.parameters(), *self.buffers())
            if each.is_floating_point() and not each.requires_grad
        ]

    def saved(self) -> dict[str, Tensor]:
        return {name: parameter.data for name, parameter in self.named_parameters() if parameter.requires_grad}

    def pack(self, examples: Pairs, few_shapes: bool, on_gpu: bool) -> Packed:
        weights = np.full(len(examples), UNIT_WEIGHT) if examples.weights is None else examples.weights
        sides = {"source": examples.source.padded(IGNORED), "target": examples.target.padded(IGNORED)}
        return Packed.of({**sides, "weights": weights})

    def _inputs(self, source: Tensor) -> dict[str, Tensor]:
        return {"input_ids": source.masked_fill(source < 0, self._padding), "attention_mask": (source >= 0).long()}

    def forward(self, batch: Arrays, smoothing: float = 0.0) -> tuple[list[Tensor], Tensor]:
        target = batch["target"].long()
        read = target[:, :-1].masked_fill(target[:, :-1] < 0, self._padding)
        logits = self.inner(**self._inputs(batch["source"].long()), decoder_input_ids=read, use_cache=False).logits
        # A language's token is given to a search, so it is not learnt.
        given = len(self._opening)
        labels = target[:, given:]
        losses = functional.cross_entropy(
            logits[:, given - 1 :].flatten(0, 1).float(),
            labels.flatten(),
            ignore_index=IGNORED,
            reduction="none",
            label_smoothing=smoothing,
        )
        return [losses.view_as(labels).sum(1) @ (batch["weights"] / UNIT_WEIGHT)], (labels >= 0).sum()[None].float()

    def measure(self, batch: Arrays) -> Tensor:
        return torch.stack(self(batch)[0])

    @torch.inference_mode()
    def translate(self, sources: Ragged, settings: DecodingSettings, report: Callable[[int], None]) -> list[list[int]]:
        """Searches as transformers does, in batches of like length."""
        device = self.inner.device
        waiting = np.argsort(-sources.lengths, kind="stable")
        outputs: list[list[int]] = [[] for _ in range(len(sources))]
        budget, done = BATCH_BUDGET[device.type], 0
        while done < len(waiting):
            longest = int(sources.lengths[waiting[done]])
            batch = waiting[done : done + max(1, budget // (longest * settings.beam))]
            batch = batch[longest_output(sources.lengths[batch]) == longest_output(longest)]
            try:
                found = self.inner.generate(
                    **self._inputs(torch.as_tensor(sources.take(batch).padded(IGNORED), device=device)),
                    decoder_start_token_id=self._opening[0],
                    forced_bos_token_id=self._opening[1] if len(self._opening) > 1 else None,
                    num_beams=settings.beam,
                    length_penalty=settings.length_penalty,
                    do_sample=False,
                    max_length=min(
                        longest_output(longest), getattr(self.inner.config, "max_position_embeddings", 10_000)
                    ),
                )
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise JobError("out of memory even for one sentence at a time; use a smaller beam") from None
                budget //= 2
                continue
            for index, ids in zip(batch.tolist(), found.tolist(), strict=True):
                outputs[index] = ids
            done += len(batch)
            report(done)
        return outputs


def load_pretrained(folder: Path) -> tuple[Pretrained, Vocabulary]:
    """From a finished training or, if the folder has no weights, as it was published."""
    description = read_description(folder)
    path = folder / "model.safetensors"
    weights, notes = load_tensors(path) if path.exists() else ({}, {})
    vocabulary = Vocabulary(description)
    model = Pretrained(description, vocabulary, notes.get("rank"))
    for name, tensor in weights.items():
        model.get_parameter(name).data.copy_(tensor)
    for name, module in list(model.named_modules()):
        if isinstance(module, LowRank):
            model.set_submodule(name, module.merged())
    return model.eval(), vocabulary
