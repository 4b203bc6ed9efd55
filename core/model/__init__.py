"""The values that pass between stages. Nothing here depends on another part of the engine."""
