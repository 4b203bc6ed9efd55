"""ChainMath prompts and their keys. Nothing here is shared with the reader in `core.chainmath`."""

from core.chainmath.generator.benchmark import Benchmark, generate_chainmath

__all__ = ["Benchmark", "generate_chainmath"]
