"""Every table and export, against a library writing the same content from memory."""

import csv
import gzip
import io
import json
from collections.abc import Callable

import igraph

import peers
from graphs import Graph, karate
from harness import Bench, median_time
from report import duration, figure
from server import Server

# Below this, a request costs more than its content, and a writer in-process is no peer.
SHORT_REPLY_BYTES = 100_000

LEIDEN_TABLES = (
    "partition",
    "partition?format=csv",
    "levels",
    "edges",
    "edges?format=csv",
    "export?format=json",
    "export?format=cytoscape",
    "export?format=graphml",
)
OTHER_TABLES = {
    "ser": ("series", "partition?tau=0.9", "edges?sort=reliability&limit=100"),
    "information_dynamics": ("memberships", "views", "series"),
    "dynamics": ("trajectory",),
}
GRAPH_FORMATS = ("json", "csv", "cytoscape", "graphml")


def peer_time(bench: Bench, path: str, body: bytes) -> tuple[str, float]:
    if path.endswith("csv"):
        rows = list(csv.reader(io.StringIO(body.decode())))
        return "`csv.writer`", median_time(lambda: csv.writer(io.StringIO()).writerows(rows))
    if path.endswith("graphml"):
        file = bench.folder / "export.graphml"
        file.write_bytes(body)
        return "igraph", median_time(igraph.Graph.Read_GraphML(str(file)).write_graphml, str(file))
    return "`json.dumps`", median_time(json.dumps, json.loads(body))


def race(bench: Bench, server: Server, graph: Graph, work: str, path: str) -> None:
    server.take_peak()
    ours = median_time(server.request, "GET", path)
    peak, body = server.take_peak(), server.request("GET", path)
    if len(body) < SHORT_REPLY_BYTES:
        bench.report.row(work, str(graph), duration(ours), peak=peak)
        return
    peer, theirs = peer_time(bench, path, body)
    bench.report.row(
        work,
        str(graph),
        f"{duration(ours)}, {figure(len(body) / 1e6 / ours)} MB/s",
        f"{peer} {duration(theirs)}",
        ratio=theirs / ours,
        peak=peak,
    )


def race_summaries(bench: Bench, server: Server, graph: Graph, job: str, other: str) -> None:
    """What has to be worked out, against the nearest thing that igraph offers."""
    network = peers.to_igraph(graph)
    first, second = (
        igraph.VertexClustering(
            network, [row["community"] for row in server.get(path)["partition"]]
        )
        for path in (f"/v1/jobs/{job}/partition", f"/v1/jobs/{other}/partition")
    )
    rivals: list[tuple[str, str, Callable[[], object]]] = [
        ("communities", "`crossing`", first.crossing),
        ("community_links", "`cluster_graph`", first.cluster_graph),
        (f"compare/{other}", "NMI alone", lambda: first.compare_to(second, "nmi")),
    ]
    for table, name, rival in rivals:
        server.take_peak()
        ours, peak = (
            median_time(server.request, "GET", f"/v1/jobs/{job}/{table}"),
            server.take_peak(),
        )
        work = f"`{table.split('/')[0]}` of `leiden`"
        bench.report.race(work, str(graph), ours, f"igraph {name}", median_time(rival), peak=peak)


def race_large(bench: Bench, server: Server, graph: Graph) -> None:
    graph_id = server.upload(graph.document())
    job, other = (server.run(graph_id, "leiden", seed=seed)["id"] for seed in (1, 2))
    for table in LEIDEN_TABLES:
        race(bench, server, graph, f"`{table}` of `leiden`", f"/v1/jobs/{job}/{table}")
    race_summaries(bench, server, graph, job, other)

    path = f"/v1/jobs/{job}/edges"
    ours = median_time(server.request, "GET", path, encoding="gzip")
    theirs = median_time(gzip.compress, server.request("GET", path), 1)
    peak = server.take_peak()
    bench.report.race("`edges`, gzipped", str(graph), ours, "zlib -1 alone", theirs, peak=peak)


def run(bench: Bench) -> None:
    bench.report.note(
        "The peer of a long table or an export only writes out what it already holds in memory. "
        "The server also works the rows out and sends them."
    )
    with bench.server() as server:
        race_large(bench, server, bench.million())

    with bench.server() as server:
        graph = bench.planted(10_000).with_weights(bench.seed)
        graph_id = server.upload(graph.document())
        for algorithm, tables in OTHER_TABLES.items():
            job = server.run(graph_id, algorithm)["id"]
            for table in tables:
                race(bench, server, graph, f"`{table}` of `{algorithm}`", f"/v1/jobs/{job}/{table}")
        for form in GRAPH_FORMATS:
            path = f"/v1/graphs/{graph_id}/export?format={form}"
            race(bench, server, graph, f"graph export as {form}", path)

        for graph in karate(), *bench.public("email-enron"):
            job = server.run(server.upload(graph.document()), "auto")["id"]
            for table in "partition", "edges":
                race(bench, server, graph, f"`{table}` of `auto`", f"/v1/jobs/{job}/{table}")
