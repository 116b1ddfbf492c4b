"""Character and word encoders, residual BiLSTM layers, and outputs for tag sets and lemma edit scripts."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..data import IGNORED
from ..packed import Arrays, Packed
from ..parts.layers import Output
from ..parts.lstm import BiLSTM
from ..parts.randomness import Dropout
from ..task import Model, initialise_layers
from .sentences import HINT_KINDS, SPELLING_LENGTHS, Sentences

CHARACTER_EMBEDDING = 64
CATEGORY_WEIGHT = 2.0


@dataclass(frozen=True)
class TaggerSettings:
    width: int
    character_width: int
    layers: int
    dropout: float
    word_dropout: float


@dataclass(frozen=True)
class Inventory:
    """How many there are of each."""

    characters: int
    words: int
    tags: int
    categories: int
    sets: int
    scripts: int
    vectors: int
    vector_width: int


class Tagger(Model):
    losses = ("Tag", "Lemma")
    members: Tensor
    """[sets, tags + categories] 1 where a tag set of the training text has the tag, or a tag of the category."""
    vectors: Tensor
    """[vectors, vector width] Pretrained, and never changed. Row 0 is for words that have none."""

    def __init__(self, settings: TaggerSettings, inventory: Inventory) -> None:
        super().__init__()
        self.settings, self.inventory = settings, inventory
        width, spelt = settings.width, 2 * settings.character_width
        self.characters = nn.Embedding(inventory.characters, CHARACTER_EMBEDDING)
        self.speller = BiLSTM(CHARACTER_EMBEDDING, settings.character_width)
        self.words = nn.Embedding(inventory.words, width // 2)
        self.stems = nn.Embedding(inventory.words, width // 2)
        self.merge = nn.Linear(spelt + 2 * (width // 2) + inventory.vector_width, width, bias=False)
        self.layers = nn.ModuleList(BiLSTM(width, width) for _ in range(settings.layers))
        self.tags = Output(width + spelt, inventory.tags + inventory.categories)
        self.sets = Output(width + spelt, inventory.sets)
        self.scripts = Output(width + spelt, inventory.scripts)
        self.trust = Output(width + spelt, 2 * HINT_KINDS)
        self.dropout = Dropout(settings.dropout)
        self.word_dropout = Dropout(settings.word_dropout)
        self.register_buffer("members", torch.zeros(inventory.sets, inventory.tags + inventory.categories))
        self.register_buffer("vectors", torch.zeros(inventory.vectors, inventory.vector_width, dtype=torch.float16))

    def initialise(self, seed: int) -> None:
        generator = torch.Generator().manual_seed(seed)
        initialise_layers(self, generator)
        for embedding, deviation in ((self.characters, 1.0), (self.words, 0.05), (self.stems, 0.05)):
            nn.init.normal_(embedding.weight, std=deviation, generator=generator)

    def pack(self, examples: Sentences, few_shapes: bool, on_gpu: bool) -> Packed:
        return examples.pack()

    def _spell(self, batch: Arrays) -> Tensor:
        """-> [words, 2 * character width]"""
        names = [name for length in SPELLING_LENGTHS if (name := f"characters{length}") in batch]
        groups = [self.speller.summarise(self.characters(batch[name]), batch[f"{name}.lengths"]) for name in names]
        return torch.cat(groups).index_select(0, batch["spelling"])

    def _read(self, batch: Arrays) -> Tensor:
        """-> [words, width + 2 * character width] Each word in its context, and by its spelling alone."""
        spelt = self._spell(batch)
        # A masked word looks unknown, so that the model learns to do without.
        kept = self.word_dropout(torch.ones(2, len(spelt), device=spelt.device)) > 0
        words, stems = self.words(batch["word"] * kept[0]), self.stems(batch["stem"] * kept[1])
        inputs = torch.cat([spelt, words, stems, self.vectors[batch["vector"]].to(spelt.dtype)], dim=1)
        states = self.merge(self.dropout(inputs))
        rows = states.index_select(0, batch["owners"].flatten()).view(*batch["owners"].shape, -1)
        for layer in self.layers:
            rightward, leftward = layer(rows, batch["lengths"])
            rows = rows + self.dropout(rightward + leftward)
        return self.dropout(torch.cat([rows.flatten(0, 1).index_select(0, batch["slots"]), spelt], dim=1))

    def logits(self, batch: Arrays) -> tuple[Tensor, Tensor, Tensor]:
        """For each word: of each tag and category by itself, of each tag set, and of each script."""
        states = self._read(batch)
        tags = self.tags(states)
        set_trust, script_trust = self.trust(states).chunk(2, dim=1)
        count = self.inventory.tags
        sets = self.sets(states) + tags[:, :count] @ self.members[:, :count].T
        scripts = self.scripts(states)
        return tags, add_hints(sets, set_trust, batch, "set"), add_hints(scripts, script_trust, batch, "script")

    def forward(self, batch: Arrays, smoothing: float = 0.0) -> tuple[list[Tensor], Tensor]:
        tags, sets, scripts = self.logits(batch)
        present = functional.binary_cross_entropy_with_logits(tags, self.members[batch["set"]], reduction="none")
        single, categories = present.split([self.inventory.tags, self.inventory.categories], dim=1)
        tag_loss = single.sum() + CATEGORY_WEIGHT * categories.sum() / max(1, self.inventory.categories)
        set_loss, lemma_loss = (
            functional.cross_entropy(logits, labels, ignore_index=IGNORED, reduction="sum", label_smoothing=smoothing)
            for logits, labels in ((sets, batch["set"]), (scripts, batch["script"]))
        )
        return [tag_loss + set_loss, lemma_loss], tags.new_full((2,), len(tags))

    def measure(self, batch: Arrays) -> Tensor:
        """How many words get the right tag set, and the right script."""
        _, sets, scripts = self.logits(batch)
        return torch.stack([(sets.argmax(1) == batch["set"]).sum(), (scripts.argmax(1) == batch["script"]).sum()])


def add_hints(logits: Tensor, trust: Tensor, batch: Arrays, name: str) -> Tensor:
    """Raises each class that the lexicon suggests, by as much as the word's state trusts that kind of hint."""
    words, hints = batch[f"{name}.hinted"], batch[f"{name}.hints"]
    bonus = trust.flatten().index_select(0, words * HINT_KINDS + hints % HINT_KINDS)
    return logits.flatten().index_add(0, words * logits.shape[1] + hints // HINT_KINDS, bonus).view_as(logits)
