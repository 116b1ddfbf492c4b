"""morphgrid's worker: integer ids in; integer ids, checkpoints and events out."""
