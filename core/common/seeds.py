"""Seeds the random numbers of every generator."""

from hashlib import sha256
from random import Random


def random_for(lane: str, version: int, seed: int, index: int) -> Random:
    """Return the random numbers of one case.

    All four parts are hashed, so that neighbouring seeds share no cases, and a case does not
    depend on how many were made before it.
    """
    digest = sha256(f"{lane}/v{version}/{seed}/{index}".encode()).digest()
    return Random(int.from_bytes(digest))
