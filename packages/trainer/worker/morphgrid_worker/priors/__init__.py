"""Translators that write lemmas and tags, and then inflect them."""
