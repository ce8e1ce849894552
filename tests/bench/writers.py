"""An unweighted graph as a file of each format that the server reads."""

import json
from collections.abc import Iterable

from graphs import Graph


def lines(*parts: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for part in parts for line in part).encode()


def json_arrays(graph: Graph) -> bytes:
    return json.dumps(graph.document(), separators=(",", ":")).encode()


def node_link(graph: Graph) -> bytes:
    nodes = [{"id": f"user{i}"} for i in range(graph.nodes)]
    links = [{"source": f"user{u}", "target": f"user{v}"} for u, v in graph.edges.tolist()]
    return json.dumps({"nodes": nodes, "links": links}).encode()


def cytoscape(graph: Graph) -> bytes:
    nodes = [{"data": {"id": f"n{i}"}} for i in range(graph.nodes)]
    edges = [{"data": {"source": f"n{u}", "target": f"n{v}"}} for u, v in graph.edges.tolist()]
    return json.dumps({"elements": {"nodes": nodes, "edges": edges}}).encode()


def csv(graph: Graph) -> bytes:
    return lines(["source,target"], (f"{u},{v}" for u, v in graph.edges.tolist()))


def snap(graph: Graph) -> bytes:
    return lines(["# FromNodeId\tToNodeId"], (f"{u}\t{v}" for u, v in graph.edges.tolist()))


def graphml(graph: Graph) -> bytes:
    return lines(
        ['<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'],
        ['<graph edgedefault="undirected">'],
        (f'<node id="n{i}"/>' for i in range(graph.nodes)),
        (f'<edge source="n{u}" target="n{v}"/>' for u, v in graph.edges.tolist()),
        ["</graph></graphml>"],
    )


def gexf(graph: Graph) -> bytes:
    return lines(
        ['<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2"><graph><nodes>'],
        (f'<node id="{i}"/>' for i in range(graph.nodes)),
        ["</nodes><edges>"],
        (f'<edge source="{u}" target="{v}"/>' for u, v in graph.edges.tolist()),
        ["</edges></graph></gexf>"],
    )


def gml(graph: Graph) -> bytes:
    return lines(
        ["graph ["],
        (f"  node [ id {i} ]" for i in range(graph.nodes)),
        (f"  edge [ source {u} target {v} ]" for u, v in graph.edges.tolist()),
        ["]"],
    )


def pajek(graph: Graph) -> bytes:
    edges = (f"{u + 1} {v + 1}" for u, v in graph.edges.tolist())
    return lines([f"*Vertices {graph.nodes}", "*Edges"], edges)


def matrix_market(graph: Graph) -> bytes:
    return lines(
        ["%%MatrixMarket matrix coordinate pattern symmetric"],
        [f"{graph.nodes} {graph.nodes} {len(graph.edges)}"],
        (f"{max(ends) + 1} {min(ends) + 1}" for ends in graph.edges.tolist()),
    )
