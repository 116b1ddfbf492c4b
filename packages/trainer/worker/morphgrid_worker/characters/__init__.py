"""Translators that think in words and write in characters."""
