"""Times NetworKit on all cores. Debian lacks it, so this runs under an interpreter of its own."""

import json
import statistics
import sys
import time
from typing import Any

import networkit
import numpy as np


def read(path: str) -> Any:
    arrays = np.load(path)
    weights = arrays["weights"]
    graph = networkit.Graph(int(arrays["nodes"]), weighted=bool((weights != 1).any()))
    for (source, target), weight in zip(arrays["edges"].tolist(), weights.tolist(), strict=True):
        graph.addEdge(source, target, weight)
    return graph


def measure(method: Any, graph: Any, **settings: Any) -> tuple[float, float]:
    seconds, modularities = [], []
    for _ in range(3):
        start = time.perf_counter()
        partition = method(graph, **settings).run().getPartition()
        seconds.append(time.perf_counter() - start)
        modularities.append(networkit.community.Modularity().getQuality(partition, graph))
    return statistics.median(seconds), statistics.mean(modularities)


if __name__ == "__main__":
    network = read(sys.argv[1])
    results = {
        "PLM": measure(networkit.community.PLM, network),
        "ParallelLeiden": measure(networkit.community.ParallelLeiden, network, iterations=2),
    }
    json.dump(results, sys.stdout)
