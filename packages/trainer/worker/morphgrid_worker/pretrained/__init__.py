"""Models from transformers. Nothing here is imported until a job needs it."""
