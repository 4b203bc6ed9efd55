"""Asks a model behind an OpenAI-compatible endpoint. Only `client` needs the extra `[models]`."""
