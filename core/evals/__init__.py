"""Benchmarks, called lanes. `python -m core.evals.run` runs one, and so does `evaluate`.

`runner.evaluate` shows the stages: `data` reads the cases, `prompts` words them, `models` asks,
`responses` pairs replies with cases, `scoring` marks them, and `metrics` and `report` sum them up.
`leaderboard` compares reports. `lanes/__init__.py` says how to add a lane.

The names in __init__.pyi are the public interface. Everything in a submodule may change.
"""

import lazy_loader

from core.common.forks import FORK_LOCK

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    with FORK_LOCK:
        return _load(name)
