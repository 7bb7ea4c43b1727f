"""Prints the sum of the radii, if the packing is valid in exact arithmetic, with no tolerance.

The candidate runs in a process of its own and hands over only numbers, so it cannot reach this check or its output.
"""

import json
import subprocess
import sys
from fractions import Fraction
from itertools import combinations

COUNT = 26
ASK = "import json, packing; print(); print(json.dumps([[float(v) for v in circle] for circle in packing.pack()]))"

printed = subprocess.run([sys.executable, "-c", ASK], stdout=subprocess.PIPE, text=True, check=True).stdout
circles = [tuple(map(Fraction, circle)) for circle in json.loads(printed.splitlines()[-1])]  # refuses NaN and infinity
if len(circles) != COUNT:
    sys.exit(f"There are {len(circles)} circles, not {COUNT}")
for number, (x, y, radius) in enumerate(circles):
    if not 0 < radius <= min(x, y, 1 - x, 1 - y):
        sys.exit(f"Circle {number} has no size, or leaves the square")
for (first, (x, y, radius)), (second, (u, v, other)) in combinations(enumerate(circles), 2):
    if (x - u) ** 2 + (y - v) ** 2 < (radius + other) ** 2:
        sys.exit(f"Circles {first} and {second} overlap")
print(f"sum of radii: {float(sum(radius for _, _, radius in circles)):.9f}")
