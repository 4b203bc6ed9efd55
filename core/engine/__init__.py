"""The word-problem engine. `pipeline` shows its stages."""
