"""The graphs that both sides are given."""

import gzip
import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

LABELLED = ("karate", "dolphins", "football", "polbooks", "email-eu-core", "cora")
LARGEST = ("ego-facebook", "ca-condmat", "email-enron")
PUBLIC = (*LABELLED, "lesmis", *LARGEST)


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes are 0 to nodes - 1. Each pair is listed once, and there are no self-loops."""

    name: str
    nodes: int
    edges: Integers
    weights: Floats | None = None
    truth: Integers | None = None

    def __str__(self) -> str:
        weighted = "" if self.weights is None else " weighted"
        return f"{self.name}, {len(self.edges):,}{weighted} edges"

    def weights_or_ones(self) -> Floats:
        return np.ones(len(self.edges)) if self.weights is None else self.weights

    def with_weights(self, seed: int) -> "Graph":
        weights = np.random.default_rng(seed).lognormal(0, 0.5, len(self.edges))
        return replace(self, weights=weights.round(2) + 0.25)

    def document(self, with_truth: bool = False) -> dict[str, Any]:
        edges = self.edges.tolist()
        if self.weights is not None:
            edges = [[*ends, w] for ends, w in zip(edges, self.weights.tolist(), strict=True)]
        if with_truth and self.truth is not None:
            nodes = [{"id": i, "truth": label} for i, label in enumerate(self.truth.tolist())]
        else:
            nodes = [{"id": i} for i in np.setdiff1d(np.arange(self.nodes), self.edges).tolist()]
        return {"nodes": nodes, "edges": edges} if nodes else {"edges": edges}


def read_graph(path: Path) -> Graph:
    stored = path.read_bytes()
    document = json.loads(gzip.decompress(stored) if path.suffix == ".gz" else stored)
    nodes, edges = document["nodes"], document["edges"]
    number = {node["id"]: i for i, node in enumerate(nodes)}
    labels = [node.get("truth") for node in nodes]
    return Graph(
        path.name.split(".")[0],
        len(nodes),
        np.array([(number[edge[0]], number[edge[1]]) for edge in edges]),
        np.array([edge[2] for edge in edges], float) if len(edges[0]) > 2 else None,
        None if None in labels else np.unique(labels, return_inverse=True)[1],
    )


def karate() -> Graph:
    return read_graph(Path(__file__).parents[2] / "src/samples/data/karate.json")


def public_graph(name: str) -> Graph | None:
    """One of the graphs that are not ours to ship, if FAULTLINE_TEST_DATA has it."""
    folder = Path(os.environ.get("FAULTLINE_TEST_DATA", ""), "graphs")
    return next(map(read_graph, folder.glob(f"{name}.json*")), None)
