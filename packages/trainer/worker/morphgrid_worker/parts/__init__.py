"""Layers, distributions and the beam search, which several kinds of model share."""
