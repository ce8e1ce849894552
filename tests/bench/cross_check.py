"""Holds the server's metrics and exports to NetworkX and scikit-learn, on seeded random graphs."""

import io
import math
import random
import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

import networkx as nx
from sklearn import metrics

from server import Json, Server, serve

TRIALS = 60
AWKWARD_NAMES = "a b", 'say "hi"', "x,y", "<&>", "Zoë", "東京", "=1+1", "007", "tab\tbed", "it's"


def expect(what: str, found: object, expected: object) -> None:
    if isinstance(found, int | float) and isinstance(expected, int | float):
        same = math.isclose(found, expected, rel_tol=1e-9, abs_tol=1e-9)
    else:
        same = found == expected
    if not same:
        sys.exit(f"{what}: the server has {found!r}, and it should be {expected!r}")


def random_graph(seed: int) -> Any:
    """By turns with and without weights, self-loops and awkward names."""
    rng = random.Random(seed)
    nodes = rng.randint(10, 120)
    graph = nx.gnm_random_graph(nodes, rng.randint(1, 4 * nodes), seed)
    if seed % 3 == 0:
        graph.add_edges_from((node, node) for node in rng.sample(range(nodes), 4))
    if seed % 2 == 0:
        nx.set_edge_attributes(graph, {e: rng.lognormvariate(0, 1) for e in graph.edges}, "weight")
    groups = rng.randint(1, 9), rng.randint(1, nodes // 2)
    for _, data in graph.nodes(data=True):
        data["truth"] = rng.randrange(groups[0])
        data["guess"] = data["truth"] if rng.random() < 0.5 else rng.randrange(groups[1])
    return nx.relabel_nodes(graph, dict(enumerate(AWKWARD_NAMES)) if seed % 5 < 2 else {})


def conductance(graph: Any, communities: list[set[Any]]) -> float | None:
    """NetworkX's `volume` counts a self-loop twice, as its modularity does."""
    total = 2 * graph.size("weight")
    volumes = [nx.volume(graph, community, "weight") for community in communities]
    defined = [
        nx.conductance(graph, community, weight="weight")
        for community, volume in zip(communities, volumes, strict=True)
        if 1e-9 < volume < total - 1e-9
    ]
    return mean(defined) if defined else None


def expected_summary(graph: Any) -> Json:
    guess, truth = (dict(graph.nodes(data=name)) for name in ("guess", "truth"))
    communities = list(nx.utils.groups(guess).values())
    inside = sum(graph.subgraph(community).size("weight") for community in communities)
    labels = list(truth.values()), list(guess.values())
    return {
        "nodes": len(graph),
        "edges": graph.number_of_edges() - nx.number_of_selfloops(graph),
        "communities": len(communities),
        "modularity": nx.community.modularity(graph, communities),
        "coverage": inside / graph.size("weight"),
        "conductance": conductance(graph, communities),
        "nmi": metrics.normalized_mutual_info_score(*labels),
        "ami": metrics.adjusted_mutual_info_score(*labels),
        "ari": metrics.adjusted_rand_score(*labels),
    }


def edges_of(graph: Any) -> list[tuple[list[str], float]]:
    return sorted((sorted((str(u), str(v))), w) for u, v, w in graph.edges.data("weight", 1))


def values_of(graph: Any, attribute: str) -> Json:
    return {str(node): value for node, value in graph.nodes.data(attribute)}


def read_exports(server: Server, owner: str) -> dict[str, Any]:
    document = server.get(f"{owner}/export?format=json")
    return {
        "JSON": nx.node_link_graph(document),
        "GraphML": nx.read_graphml(
            io.BytesIO(server.request("GET", f"{owner}/export?format=graphml"))
        ),
    }


def check(server: Server, seed: int) -> None:
    graph = random_graph(seed)
    graph_id = server.upload(nx.node_link_data(graph))
    job = server.run(graph_id, "evaluate", labels="guess")
    for name, expected in expected_summary(graph).items():
        expect(f"seed {seed}, {name}", job["summary"][name], expected)

    rows = server.get(f"/v1/jobs/{job['id']}/partition")["partition"]
    partition = {str(row["node"]): row["community"] for row in rows}
    for owner in f"/v1/graphs/{graph_id}", f"/v1/jobs/{job['id']}":
        for form, exported in read_exports(server, owner).items():
            what = f"seed {seed}, {owner} as {form}"
            expect(f"{what}, direction", exported.is_directed(), False)
            expect(f"{what}, edges", edges_of(exported), edges_of(graph))
            expect(f"{what}, truth", values_of(exported, "truth"), values_of(graph, "truth"))
            if "jobs" in owner:
                expect(f"{what}, communities", values_of(exported, "community"), partition)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(Path(sys.argv[1]), f"{folder}/faultline.db") as server,
    ):
        for seed in range(TRIALS):
            check(server, seed)
    print(f"NetworkX and scikit-learn agree on the metrics and exports of {TRIALS} graphs.")


if __name__ == "__main__":
    main()
