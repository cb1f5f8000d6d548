"""The nearest-neighbour chain (Müllner 2011), in place: scipy's needs a copy of the distances."""

import numpy as np

from ppi.core.compiling import compiled

LINKAGES = ("average", "complete", "single", "ward")
_AVERAGE, _COMPLETE, _SINGLE, _WARD = range(4)


def linkage_tree(distances: np.ndarray, leaves: int, linkage: str) -> np.ndarray:
    """scipy's linkage matrix, from condensed distances, which are overwritten."""
    if linkage == "ward":
        distances **= 2
    rows, merges = np.arange(leaves), np.empty((leaves - 1, 4))
    starts = rows * (2 * leaves - rows - 3) // 2 - 1  # The pair i < j is at starts[i] + j.
    _chain(distances, starts, LINKAGES.index(linkage), merges)
    merges = merges[np.argsort(merges[:, 2], kind="stable")]
    # Until here a cluster goes by one of its leaves; from here, by the merge that made it.
    nodes = list(range(leaves))
    for step, (gone, kept) in enumerate(merges[:, :2].astype(int).tolist()):
        merges[step, :2] = sorted((nodes[gone], nodes[kept]))
        nodes[kept] = leaves + step
    if linkage == "ward":
        merges[:, 2] **= 0.5
    return merges


@compiled()
def _chain(distances: np.ndarray, starts: np.ndarray, linkage: int, merges: np.ndarray) -> None:
    """Fills `merges`. It assigns cell by cell, since slices take seconds longer to compile."""
    leaves = len(starts)
    sizes, heights = np.ones(leaves), np.zeros(leaves)
    active, chain, length = np.arange(leaves), np.empty(leaves, np.int64), 0
    for step in range(leaves - 1):
        count = leaves - step
        if length == 0:
            chain[0], length = active[0], 1
        while True:
            last = chain[length - 1]
            # The link before wins a tie, or the chain could go round in a circle.
            nearest = chain[length - 2] if length > 1 else active[int(active[0] == last)]
            least = distances[starts[min(last, nearest)] + max(last, nearest)]
            for other in active[:count]:
                if other != last:
                    distance = distances[starts[min(last, other)] + max(last, other)]
                    if distance < least:
                        nearest, least = other, distance
            if length > 1 and nearest == chain[length - 2]:
                break
            chain[length], length = nearest, length + 1
        length -= 2
        gone, kept = min(last, nearest), max(last, nearest)
        for place in range(count - 1):
            active[place] = active[place + (active[place] >= gone)]
        a, b = sizes[gone], sizes[kept]
        for other in active[: count - 1]:
            if other != kept:
                at = starts[min(kept, other)] + max(kept, other)
                x, y = distances[starts[min(gone, other)] + max(gone, other)], distances[at]
                if linkage == _AVERAGE:
                    distances[at] = (a * x + b * y) / (a + b)
                elif linkage == _WARD:
                    c = sizes[other]
                    distances[at] = ((a + c) * x + (b + c) * y - c * least) / (a + b + c)
                else:
                    distances[at] = max(x, y) if linkage == _COMPLETE else min(x, y)
        # Rounding must not put a merge below those that it joins.
        sizes[kept], heights[kept] = a + b, max(least, heights[gone], heights[kept])
        merges[step, 0], merges[step, 1] = gone, kept
        merges[step, 2], merges[step, 3] = heights[kept], sizes[kept]
