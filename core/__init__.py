"""A deterministic maths engine that answers with a checkable proof, or refuses.

The names in __init__.pyi are the public interface. Each is imported when it is first used, so that
`import core` loads nothing heavy. Everything in a submodule may change between releases.
"""

import lazy_loader

from core.common.forks import FORK_LOCK

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    with FORK_LOCK:
        globals()[name] = found = _load(name)
    return found
