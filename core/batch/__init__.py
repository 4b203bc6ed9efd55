"""Work on many items: in order, in bounded memory, on one process, a pool or a cluster."""

from core.batch.engine import Engine
from core.batch.workers import Workers

__all__ = ["Engine", "Workers"]
