"""The lottery: a person's draw depends on their id and the seed, and on nothing else."""

from collections.abc import Iterable
from hashlib import sha256

import numpy as np

from evenhand.mitigation._goal import Floats

#: Named in every policy, so that the recipe can never change unnoticed.
RECIPE = "sha256/1"


def draws(ids: Iterable[str], seed: int) -> Floats:
    """A number in [0, 1) for each id: the first 48 bits of the SHA-256 of ``<seed>:<id>`` in UTF-8, over 2^48.

    A person gets the positive decision when their draw is below their probability.
    """
    digests = (sha256(f"{seed}:{person}".encode(errors="surrogatepass")).digest() for person in ids)
    return np.array([int.from_bytes(digest[:6]) for digest in digests], dtype=np.float64) / 2**48
