"""Translation models, with and without tags."""
