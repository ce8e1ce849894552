"""Planted communities with power-law degrees and sizes, in the style of the ABCD benchmark."""

import numpy as np

from graphs import Graph, Integers

DEGREES = 10, 100
SIZES = 20, 250


def power_law(
    rng: np.random.Generator, exponent: float, low: int, high: int, count: int
) -> Integers:
    power = 1 - exponent
    draws = low**power + rng.random(count) * ((high + 1) ** power - low**power)
    return np.array(draws ** (1 / power), np.int64)


def community_sizes(rng: np.random.Generator, nodes: int) -> Integers:
    sizes = power_law(rng, 1.5, *SIZES, nodes // SIZES[0] + 1)
    sizes = sizes[: int(np.searchsorted(np.cumsum(sizes), nodes)) + 1]
    sizes[-1] -= sizes.sum() - nodes
    if sizes[-1] < SIZES[0] and len(sizes) > 1:
        sizes = np.r_[sizes[:-2], sizes[-2] + sizes[-1]]
    return sizes


def pair_up(ends: Integers) -> Integers:
    return ends[: len(ends) // 2 * 2].reshape(-1, 2)


def planted(nodes: int, mixing: float, seed: int) -> Graph:
    """`mixing` is the share of edge ends that are wired at random across the whole graph."""
    rng = np.random.default_rng(seed)
    sizes = community_sizes(rng, nodes)
    group = np.repeat(np.arange(len(sizes)), sizes)

    room = np.maximum(DEGREES[0], (sizes[group] - 1) / (1 - mixing)).astype(int)
    degree = np.minimum(power_law(rng, 2.5, *DEGREES, nodes), room)
    outward = rng.binomial(degree, mixing)
    inner = np.repeat(np.arange(nodes), degree - outward)
    inner = inner[np.lexsort((rng.random(len(inner)), group[inner]))]
    outer = rng.permutation(np.repeat(np.arange(nodes), outward))

    name = rng.permutation(nodes)
    edges = name[np.vstack([pair_up(inner), pair_up(outer)])]
    edges = np.sort(edges[edges[:, 0] != edges[:, 1]], axis=1)
    keys = np.unique(edges[:, 0] * nodes + edges[:, 1])
    truth = np.empty(nodes, np.int64)
    truth[name] = group
    title = f"planted {nodes:,} at {mixing}"
    return Graph(title, nodes, np.c_[keys // nodes, keys % nodes], truth=truth)
