"""Other people's community detection, set up as its users would."""

import json
import os
import random
import subprocess
from pathlib import Path
from typing import Any

import igraph
import numpy as np

from graphs import Graph


def to_igraph(graph: Graph) -> Any:
    weights = {} if graph.weights is None else {"weight": graph.weights.tolist()}
    return igraph.Graph(graph.nodes, graph.edges.tolist(), edge_attrs=weights)


def weight_name(network: Any) -> str | None:
    return "weight" if network.is_weighted() else None


def leiden(network: Any) -> list[int]:
    found = network.community_leiden("modularity", weight_name(network), n_iterations=2)
    return list(found.membership)


def infomap(network: Any) -> list[int]:
    return list(network.community_infomap(weight_name(network), trials=1).membership)


def ecg(network: Any) -> list[int]:
    """Ensemble clustering (Poulin and Theberge, 2018), with Leiden for the last pass."""
    nodes, votes, voters = network.vcount(), np.zeros(network.ecount()), 16
    for _ in range(voters):
        shuffled = network.permute_vertices(random.sample(range(nodes), nodes))
        levels = shuffled.community_multilevel(weight_name(network), return_levels=True)
        ends = np.array(levels[0].membership)[np.array(shuffled.get_edgelist())]
        votes += (ends[:, 0] == ends[:, 1]) / voters
    in_core = np.array(network.coreness())[np.array(network.get_edgelist())].min(axis=1) >= 2
    weights = np.array(network.es["weight"]) if network.is_weighted() else 1
    reweighted = network.copy()
    reweighted.es["weight"] = (weights * (0.05 + 0.95 * votes * in_core)).tolist()
    return leiden(reweighted)


def networkit(graph: Graph, folder: Path) -> dict[str, list[float]] | None:
    """Seconds and modularity by method, if an interpreter with NetworKit has been named."""
    interpreter = os.environ.get("FAULTLINE_NETWORKIT_PYTHON")
    if not interpreter:
        return None
    path = folder / "networkit.npz"
    np.savez(path, nodes=graph.nodes, edges=graph.edges, weights=graph.weights_or_ones())
    script = Path(__file__).with_name("networkit_peer.py")
    return dict(json.loads(subprocess.check_output([interpreter, script, path], timeout=300)))
