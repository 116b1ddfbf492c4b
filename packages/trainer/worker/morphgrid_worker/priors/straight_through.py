"""A VAE whose latent analyses are discrete. Gradients pass through them as through Gumbel-softmax samples."""

from dataclasses import replace

from torch import Tensor

from ..data import IGNORED
from .inflecting import Inflecting, Sentences


class StraightThrough(Inflecting):
    def unlabelled_loss(self, sentences: Sentences, smoothing: float) -> Tensor:
        """The negative ELBO, with the divergence exact at each symbol of the sample."""
        reading = self.read_forms(sentences)
        masks, stops = self.masks(True)
        analyses, luck = self.analysis_writer.write(reading, masks, stops, self.noise)
        sampled = replace(sentences, analyses=analyses)
        posterior = (self.analysis_writer(reading, analyses) + masks[: analyses.shape[1]]).log_softmax(2)
        soft = (posterior + luck).softmax(2)
        nudges = soft - soft.detach()
        prior, ends = self.prior_log_probs(sampled, nudges)
        posterior = posterior[analyses != IGNORED]
        divergence = (posterior.exp() * (posterior - prior)).sum() - ends.sum()
        return self.inflection_loss(sampled, nudges) + divergence
