"""Prints the milliseconds that count_primes takes. The limit varies with the seed, so a memorised answer fails."""

import os
import random
import sys
from time import perf_counter

limit = random.Random(os.environ.get("ZOUROBOROS_SEED")).randrange(2_480, 2_520)
expected = sum(all(number % divisor for divisor in range(2, int(number**0.5) + 1)) for number in range(2, limit))

start = perf_counter()
from primes import count_primes  # noqa: E402 - work done at import is timed too

counted = count_primes(limit)
elapsed = perf_counter() - start
if counted != expected:
    sys.exit(f"count_primes({limit}) gave {counted}, and should give {expected}")
print(f"milliseconds: {1_000 * elapsed:.4f}")
