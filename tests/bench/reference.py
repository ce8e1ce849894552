"""SER, RNP and RNP-DC in plain NumPy: the baseline for their speed and their results.

Like the authors' Python package, it advances a batch of runs with one float64 sparse-times-dense
product a step. All but the step `h` are the server's defaults.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from graphs import Floats, Graph, Integers

K, T, EPSILON, R, RHO = 4, 300, 0.5, 20, 0.99
DEFAULT_H, N_RUNS, N_RETRY = 0.36, 200, 50
SETTLED = 1e-4


def actions(opinions: Floats) -> Floats:
    return np.clip(K * opinions, -1, 1)


def adjacency(nodes: int, edges: Integers, weights: Floats) -> Any:
    u, v = edges.T
    entries = np.r_[weights, weights], (np.r_[u, v], np.r_[v, u])
    return sparse.csr_matrix(entries, shape=(nodes, nodes))


def walk(nodes: int, edges: Integers, weights: Floats) -> Any:
    """P = D^-1 A."""
    matrix = adjacency(nodes, edges, weights)
    degree = np.asarray(matrix.sum(axis=1)).ravel()
    return sparse.csr_matrix(sparse.diags(1 / np.where(degree > 0, degree, 1)) @ matrix)


def components(nodes: int, edges: Integers) -> Integers:
    matrix = adjacency(nodes, edges, np.ones(len(edges)))
    return np.asarray(connected_components(matrix, directed=False)[1])


def settle(matrix: Any, opinions: Floats, h: float) -> Floats:
    """Advances each column until all rest or time is up, and returns their actions."""
    for step in range(round(T / h)):
        pull = matrix @ actions(opinions)
        pull -= opinions
        opinions += h * pull
        if step % 10 == 0 and np.abs(pull).max() < SETTLED:
            break
    return actions(opinions)


def batch_size(graph: Graph) -> int:
    return max(1, 10_000_000 // len(graph.edges))


def ser(graph: Graph, seed: int, h: float = DEFAULT_H, n_runs: int = N_RUNS) -> Integers:
    rng, batch, (u, v) = np.random.default_rng(seed), batch_size(graph), graph.edges.T
    matrix = walk(graph.nodes, graph.edges, graph.weights_or_ones())
    agreed = np.zeros(len(graph.edges))
    for done in range(0, n_runs, batch):
        s = settle(matrix, rng.uniform(-1, 1, (graph.nodes, min(batch, n_runs - done))), h)
        agreed += (np.abs(s[u] - s[v]) < EPSILON).sum(axis=1)
    return components(graph.nodes, graph.edges[agreed == n_runs])


def rnp(graph: Graph, seed: int, h: float = DEFAULT_H) -> Integers:
    rng, edges, weights = np.random.default_rng(seed), graph.edges, graph.weights_or_ones()
    while len(edges):
        s = settle(walk(graph.nodes, edges, weights), rng.uniform(-1, 1, (graph.nodes, N_RETRY)), h)
        a, b = s[edges[:, 0]], s[edges[:, 1]]
        opposed = ((a * b < 0) & (np.abs(a - b) > 0.01)).any(axis=1)
        if not opposed.any():
            break
        edges, weights = edges[~opposed], weights[~opposed]
    return components(graph.nodes, edges)


def rnp_dc(graph: Graph, seed: int, h: float = DEFAULT_H) -> Integers:
    rng, edges, weights = np.random.default_rng(seed), graph.edges, graph.weights_or_ones()
    before = 0
    while len(edges) not in (0, before):
        before = len(edges)
        matrix = walk(graph.nodes, edges, weights)
        opinions = rng.uniform(-1, 1, (graph.nodes, N_RETRY))
        for step in range(round(T / h)):
            s, radius = actions(opinions), R * RHO**step
            if radius < 2:
                tense = (np.abs(s[edges[:, 0]] - s[edges[:, 1]]) > radius).any(axis=1)
                if tense.any():
                    edges, weights = edges[~tense], weights[~tense]
                    matrix = walk(graph.nodes, edges, weights)
            pull = matrix @ s - opinions
            opinions += h * pull
            if radius < 1e-3 and np.abs(pull).max() < SETTLED:
                break
    return components(graph.nodes, edges)
