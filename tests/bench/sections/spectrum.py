"""`spectrum` against SciPy's eigsh, both stopping at the same residual."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

import reference
from graphs import LARGEST, Graph, karate
from harness import Bench, compute_time, median_time
from report import Target

TOLERANCE = 1e-7


def normalized_adjacency(graph: Graph) -> Any:
    labels = reference.components(graph.nodes, graph.edges)
    largest = labels == np.bincount(labels).argmax()
    whole = reference.adjacency(graph.nodes, graph.edges, graph.weights_or_ones())
    matrix = whole[largest][:, largest]
    scale = sparse.diags(np.asarray(matrix.sum(axis=1)).ravel() ** -0.5)
    return sparse.csr_matrix(scale @ matrix @ scale)


def second_eigenvalue(matrix: Any) -> float:
    return float(eigsh(matrix, 2, which="LA", tol=TOLERANCE, return_eigenvectors=False).min())


def run(bench: Bench) -> None:
    weighted = bench.planted(10_000).with_weights(bench.seed)
    for graph in karate(), weighted, bench.planted(100_000), *bench.public(*LARGEST):
        with bench.server() as server:
            graph_id = server.upload(graph.document())
            found = server.run(graph_id, "spectrum", tolerance=TOLERANCE)["summary"]["lambda2"]
            ours = compute_time(server, graph_id, "spectrum", tolerance=TOLERANCE)
            peak = server.take_peak()
        matrix = normalized_adjacency(graph)
        expected, theirs = second_eigenvalue(matrix), median_time(second_eigenvalue, matrix)
        if abs(found - expected) > 2 * TOLERANCE:
            raise RuntimeError(f"{graph}: lambda2 is {found}, and eigsh gives {expected}")
        bench.report.race(
            "`spectrum`", str(graph), ours, "eigsh", theirs, target=Target(1), peak=peak
        )
