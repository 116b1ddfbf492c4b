"""The tagger and lemmatiser."""
