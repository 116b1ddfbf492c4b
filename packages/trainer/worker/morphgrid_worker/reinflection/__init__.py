"""Models of single words: inflecting them, and telling their attributes."""
