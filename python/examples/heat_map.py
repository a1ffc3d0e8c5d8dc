"""Draws how often each square holds a queen: python heat_map.py [N [FILE]]."""

import sys

import matplotlib.pyplot as plt

import nqueens

n = int(sys.argv[1]) if len(sys.argv) > 1 else 14
total = nqueens.count(n)
shares = [
    [100 * nqueens.count(n, queens=[(row, column)]) / total for column in range(n)]
    for row in range(n)
]

plt.figure(figsize=(5.5, 4.5), layout="constrained")
plt.imshow(shares)
plt.colorbar(label="% of the solutions")
plt.title(f"Where the queens stand, for n = {n}")
plt.savefig(sys.argv[2] if len(sys.argv) > 2 else "heat-map.png")
