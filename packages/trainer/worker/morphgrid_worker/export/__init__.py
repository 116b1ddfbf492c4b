"""Writes models for CTranslate2. Nothing here is imported until a job needs it."""
