"""An encoder and decoder whose one embedding matrix serves source, target and output, with what tags add to it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ..data import END, START, Ints, Ragged, load_array
from ..job import DecodingSettings, ModelSettings
from ..packed import Arrays, Packed
from ..parts.loss import OutputLoss
from ..parts.randomness import Dropout, WordDropout
from ..parts.search import Hypothesis, Moves, beam_search
from ..task import Model, initialise_layers
from ..training.balance import Balance, GradNorm
from .architecture import Decoder, DecoderState
from .attention import additive_mask
from .corpus import UNIT_WEIGHT, Corpus, Pairs
from .packing import CPU_ROW, GPU_ROW, Layout, arrange
from .recurrent import RECURRENT
from .tags import NO_TAGS, TagPlan
from .transformer import TRANSFORMER

ARCHITECTURES = {"transformer": TRANSFORMER, "recurrent": RECURRENT}
LOSS_NAMES = ["", "Tag", "Feature"]


def most_steps(source_length: Any, length_ratio: float) -> Any:
    """Takes a number, or a tensor of them."""
    return 2 * length_ratio * (source_length + 1) + 10


@dataclass(frozen=True)
class Vocabulary:
    size: int
    target_size: int
    """Target pieces have the lowest ids, so the output layer can leave out all others."""


class TagOutput(nn.Module):
    """What one layer of tags does not share with the words."""

    def __init__(self, width: int, classes: int, decoder: Decoder | None) -> None:
        super().__init__()
        self.decoder = decoder
        self.norm = nn.LayerNorm(width)
        self.classes = nn.Parameter(torch.empty(classes, width))


@dataclass
class SearchState:
    model: "Translator"
    decoders: list[DecoderState]
    steps: int = 0

    def moves(self, tokens: Tensor, scores: Tensor, beam: int) -> Moves:
        return Moves.best_of(self.model.step(tokens, self), beam)

    def advance(self, hypotheses: Tensor, sentences: Tensor | None) -> None:
        self.steps += 1
        for state in self.decoders:
            state.advance(hypotheses, sentences)


class Translator(Model):
    """The plain kind of translator, and the base of all others. `variant` has the settings that a kind adds."""

    corpus_type = Corpus
    scored_side = "target"
    """The side of the corpus that a search's output is compared with."""
    expected: Tensor
    """[ids] With interleaving: after each id, which loss's token must come."""

    def __init__(
        self,
        settings: ModelSettings,
        vocabulary: Vocabulary,
        plan: TagPlan = NO_TAGS,
        variant: dict[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.settings, self.vocabulary, self.plan = settings, vocabulary, plan
        self.architecture = architecture = ARCHITECTURES[settings.architecture]
        self.capturable = architecture.capturable
        self.losses = LOSS_NAMES[: 1 + len(plan.sizes)]
        self.embeddings = nn.Parameter(torch.empty(vocabulary.size, settings.width))
        self.encoder = architecture.encoder(settings)
        self.encoder_norm = nn.LayerNorm(settings.width)
        self.decoder = architecture.decoder(settings)
        self.decoder_norm = nn.LayerNorm(settings.width)
        self.dropout = Dropout(settings.dropout)
        self.word_dropout = WordDropout(settings.word_dropout)
        self.own_outputs = [
            TagOutput(
                settings.width,
                size + plan.ends_sentences(loss),
                architecture.decoder(settings) if plan.sharing == "decoders" else None,
            )
            for loss, size in enumerate(() if plan.sharing == "all" else plan.sizes, 1)
        ]
        self.tag_outputs = nn.ModuleList(self.own_outputs)
        if plan.interleaved:
            self.register_buffer("expected", torch.ones(plan.end, dtype=torch.long))
            for loss, layer in enumerate(plan.layers, 1):
                self.expected[layer.start : layer.stop] = (loss + 1) % (1 + len(plan.sizes))
        self.add_parts(variant or {})

    def add_parts(self, variant: dict[str, Any]) -> None:
        """Makes the layers that a kind has beyond these."""

    def study(self, data: Path, train: Corpus) -> None:
        """Fills the buffers with what a search must know of the training text."""
        if self.plan.interleaved:
            self.expected[load_array(data, "target.unfinished").tolist()] = 0

    def balance(self, tag_weight: float | str) -> Balance:
        if isinstance(tag_weight, str):
            return GradNorm(len(self.losses), self.last_shared_matrix)
        return Balance([2 * (1 - tag_weight), *[2 * tag_weight] * len(self.plan.sizes)])

    def describe_dev(self, means: list[float]) -> dict[str, float]:
        """Names what `measure` gives, a word. `devLoss` leaves tags out."""
        names = [*(f"dev{name}Loss" for name in self.losses), *(f"dev{name}Accuracy" for name in self.losses[1:])]
        return dict(zip(names, means, strict=True))

    def initialise(self, seed: int) -> None:
        generator = torch.Generator().manual_seed(seed)
        deviation = 0.35 / math.sqrt(self.settings.width)
        # In this order, so that cells whose vocabularies or tags differ start with the same layers.
        shared: tuple[nn.Module, ...] = (self.encoder, self.decoder, self.tag_outputs)
        for part in shared:
            initialise_layers(part, generator)
        for matrix in (self.embeddings, *(output.classes for output in self.own_outputs)):
            nn.init.normal_(matrix, std=deviation, generator=generator)
        for part in self.children():
            if part not in shared:
                initialise_layers(part, generator)

    def fixed_norm_matrices(self) -> list[Tensor]:
        return [self.embeddings] if self.settings.fix_norm else []

    def last_shared_matrix(self) -> Tensor:
        return (self.encoder if self.plan.sharing == "decoders" else self.decoder).last_matrix()

    def arrange(self, pairs: Pairs, few_shapes: bool, on_gpu: bool) -> dict[str, Ints]:
        row = (GPU_ROW if on_gpu else CPU_ROW) if self.architecture.shares_rows else None
        return arrange(pairs, few_shapes, row, self.plan, coarse=on_gpu and self.capturable)

    def pack(self, examples: Any, few_shapes: bool, on_gpu: bool) -> Packed:
        return Packed.of(self.arrange(examples, few_shapes, on_gpu))

    def embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        return self.place(nn.functional.embedding(tokens, self.embeddings), positions)

    def place(self, words: Tensor, positions: Tensor) -> Tensor:
        """Turns vectors of the embeddings' size into a decoder's or the encoder's input."""
        width = self.settings.width
        if self.architecture.positions is None:
            return self.dropout(words * math.sqrt(width))
        places = self.architecture.positions(positions, width).to(words.dtype)
        return self.dropout(places.add(words, alpha=math.sqrt(width)))

    def encode(self, source: Layout) -> Tensor:
        """-> [source tokens, width]"""
        return self.encoder_norm(self.encoder(self.embed(source.tokens, source.positions), source, self.dropout))

    def _decoder_of(self, loss: int) -> Decoder:
        own = self.own_outputs[loss - 1].decoder if loss > 0 and self.own_outputs else None
        return self.decoder if own is None else own

    def _output_of(self, loss: int) -> tuple[nn.Module, Tensor]:
        """The last norm before a loss's softmax, and [classes, width] the softmax's matrix."""
        if loss > 0 and self.own_outputs:
            return self.own_outputs[loss - 1].norm, self.own_outputs[loss - 1].classes
        shared_tags = sum(self.plan.sizes) if self.plan.sharing == "all" else 0
        return self.decoder_norm, self.embeddings[: self.vocabulary.target_size + shared_tags]

    def _final_states(self, batch: Arrays) -> list[tuple[Tensor, Tensor]]:
        """For each loss, the states where it predicts, and its classes."""
        source = Layout.of(batch, "source")
        memory = self.encode(source)
        decoded: dict[tuple[Decoder, str], Tensor] = {}
        finals = []
        for loss in range(1 + len(self.plan.sizes)):
            decoder = self._decoder_of(loss)
            name = f"target{loss}" if f"target{loss}.tokens" in batch else "target0"
            if (decoder, name) not in decoded:
                target = Layout.of(batch, name)
                words = self.word_dropout(nn.functional.embedding(target.tokens, self.embeddings))
                inputs = self.place(words, target.positions)
                decoded[decoder, name] = decoder(inputs, target, memory, source, self.dropout)
            states, places = decoded[decoder, name], batch.get(f"places{loss}")
            norm, classes = self._output_of(loss)
            finals.append((norm(states if places is None else states.index_select(0, places)), classes))
        return finals

    def _score(self, batch: Arrays, finals: list[tuple[Tensor, Tensor]], smoothing: float) -> list[Tensor]:
        return [
            OutputLoss.apply(states, classes, batch[f"labels{loss}"], batch[f"weights{loss}"] / UNIT_WEIGHT, smoothing)
            for loss, (states, classes) in enumerate(finals)
        ]

    def forward(self, batch: Arrays, smoothing: float = 0.0) -> tuple[list[Tensor], Tensor]:
        """The losses are summed negative log-likelihoods."""
        predictions = torch.stack([(batch[f"labels{loss}"] >= 0).sum() for loss in range(len(self.losses))])
        return self._score(batch, self._final_states(batch), smoothing), predictions.float()

    def measure(self, batch: Arrays) -> Tensor:
        """Each loss, then for each layer how often the likeliest of its tags is the right one."""
        finals = self._final_states(batch)
        hits = []
        for loss, layer in enumerate(self.plan.layers, 1):
            states, classes = finals[loss]
            first = 0 if self.own_outputs else layer.start
            guesses = (states @ classes[first : first + len(layer)].T).argmax(1) + first
            hits.append((guesses == batch[f"labels{loss}"]).sum().float())
        return torch.stack([*self._score(batch, finals, 0.0), *hits])

    def _searched_decoders(self) -> list[Decoder]:
        losses = 1 + len(self.plan.sizes) if self.plan.interleaved and self.plan.sharing == "decoders" else 1
        return [self._decoder_of(loss) for loss in range(losses)]

    def read_sources(self, sources: Ragged) -> tuple[Tensor, Tensor, Tensor]:
        """What a decoder's `start` takes."""
        device = self.embeddings.device
        nothing = Ragged(sources.values[:0], sources.offsets * 0)
        packed = Packed.of(self.arrange(Pairs(sources, nothing), device.type == "cuda", False))
        memory = self.encode(Layout.of(packed.to(device).unpack(), "source"))
        lengths = torch.as_tensor(sources.lengths + 1, dtype=torch.long, device=device)
        columns = torch.arange(int(lengths.max()), device=device)
        present = columns < lengths[:, None]
        places = ((lengths.cumsum(0) - lengths)[:, None] + columns) * present
        return memory, places, additive_mask(present[:, None, None], memory)

    def start_decoding(self, sources: Ragged, steps: int, beam: int) -> SearchState:
        read = self.read_sources(sources)
        states = [decoder.start(*read) for decoder in self._searched_decoders()]
        for state in states:
            state.reserve(steps, beam * len(sources))
        return SearchState(self, states)

    def search_bytes(self, source_length: int, length_ratio: float) -> float:
        """About what a search reserves for one hypothesis: the keys and values of its longest output."""
        blocks = (self.settings.decoder_layers + 1) * len(self._searched_decoders())
        return most_steps(source_length, length_ratio) * blocks * 2 * self.embeddings[0].nbytes

    def limits(self, sources: Ragged, length_ratio: float) -> Tensor:
        """The most steps that each output may take."""
        return most_steps(torch.as_tensor(sources.lengths, device=self.embeddings.device), length_ratio).long()

    @torch.inference_mode()
    def search(
        self,
        sources: Ragged,
        settings: DecodingSettings,
        length_ratio: float,
        on_step: Callable[[], None] = lambda: None,
    ) -> list[Hypothesis]:
        limits = self.limits(sources, length_ratio)
        return beam_search(self.start_decoding(sources, int(limits.max()), settings.beam), limits, settings, on_step)

    def step(self, tokens: Tensor, state: SearchState) -> Tensor:
        """[hypotheses] -> [hypotheses, ids] log-probabilities of the next token."""
        inputs = self.embed(tokens, tokens.new_full((1,), state.steps))
        decoders = zip(self._searched_decoders(), state.decoders, strict=True)
        states = [decoder.step(inputs, own) for decoder, own in decoders]
        if self.plan.interleaved:
            return self._alternate(self.expected[tokens], states)
        logits = self.decoder_norm(states[0]) @ self.embeddings[: self.vocabulary.target_size].T
        return torch.log_softmax(logits, dim=1, dtype=torch.float32)

    def _alternate(self, expected: Tensor, states: list[Tensor]) -> Tensor:
        """Lets each hypothesis go on only with the kind of token that is due."""
        result = torch.full((len(expected), self.plan.end), -math.inf, device=expected.device)
        for loss, ids in enumerate([range(self.plan.first), *self.plan.layers]):
            rows = (expected == loss).nonzero()[:, 0]
            norm, classes = self._output_of(loss)
            log_probs = torch.log_softmax(norm(states[loss % len(states)][rows]) @ classes.T, 1, dtype=torch.float32)
            first = 0 if self.own_outputs else ids.start
            result[rows, ids.start : ids.stop] = log_probs[:, first : first + len(ids)]
            if loss == 0:
                result[rows, START : END + 1] = -math.inf
            elif self.plan.ends_sentences(loss):
                result[rows, END] = log_probs[:, -1 if self.own_outputs else END]
        return result
