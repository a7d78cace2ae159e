"""The pair that a seed stands for. A recorded table holds only while this is unchanged."""

import hashlib

import chip_patterns
import stride_patterns
from pairs import Pair

PATTERNS = stride_patterns.PATTERNS + chip_patterns.PATTERNS
BUFFERS = "struct Buffers { float *in, *data; int *keys; float *side, *sink, *out; };\n"


def generate(seed: int) -> Pair:
    pair = Pair(seed)
    pattern = PATTERNS[seed % len(PATTERNS)]
    pair.pattern = pattern.__name__
    pattern(pair)
    return pair


def digest(pair: Pair) -> str:
    """Ties a row of times to the kernels that were timed."""
    text = "".join(map(pair.source, pair.forms)) + f"{pair.threads} {pair.n}"
    return hashlib.sha256(text.encode()).hexdigest()[:8]
