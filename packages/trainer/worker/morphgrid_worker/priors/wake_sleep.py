"""Wake-sleep: the posterior and the generative model each learn from the other's samples."""

import math

import numpy as np
import torch
from torch import Tensor

from ..data import END, START, UNKNOWN, Ragged
from .inflecting import Inflecting, Sentences

# Of a batch's unlabelled sentences, so many are dreamt of. Sampling takes a decoder's step for every character.
DREAMS = 32


class WakeSleep(Inflecting):
    def unlabelled_loss(self, sentences: Sentences, smoothing: float) -> Tensor:
        annotated = self.annotate(sentences, self.noise)
        wake = torch.stack([*self.prior_losses(annotated, smoothing), self.inflection_loss(annotated)]).sum()
        sources = sentences.sources.take(np.arange(min(DREAMS, len(sentences.sources))))
        longest = 2 * int((sentences.forms >= 0).sum()) // len(sentences.sources) + 10
        analyses, counts = self.whole_analyses(self.dream(sources, longest))
        dreamt = Sentences(sources, counts[counts > 0], self.inflect(analyses, self.noise), analyses)
        return wake + self.annotation_loss(dreamt)

    @torch.no_grad()
    def dream(self, sources: Ragged, longest: int) -> list[list[int]]:
        """Samples analyses of a word or more, without dropout."""
        self.dropout.eval()
        try:
            state = self.start_decoding(sources, longest, 1)
            rows = torch.arange(len(sources), device=self.expected.device)
            drawn = rows.new_full((len(sources), longest + 1), END)
            tokens = torch.full_like(rows, START)
            for step in range(longest):
                log_probs = self.step(tokens, state)
                log_probs[:, UNKNOWN : END + (step == 0)] = -math.inf
                drawn[rows, step] = tokens = (log_probs + self.noise.gumbel(log_probs)).argmax(1)
                going = (tokens != END).nonzero()[:, 0]
                if len(going) == 0:
                    break
                state.advance(going, going if len(going) < len(rows) else None)
                rows, tokens = rows[going], tokens[going]
        finally:
            self.dropout.train(self.training)
        return [ids[: ids.index(END)] for ids in drawn.tolist()]
