"""ChainMath prompts and their keys. Nothing here is shared with the reader in `core.chain`."""

from core.generate.chainmath.benchmark import Benchmark, generate_chainmath

__all__ = ["Benchmark", "generate_chainmath"]
