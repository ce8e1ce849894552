"""Every format from bytes to a built graph, and how that grows with ten times the input."""

import ctypes
import gzip
import statistics
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

import igraph
from scipy.io import mmread

import writers
from graphs import Graph
from harness import NODES_FOR_A_MILLION_EDGES, Bench, median_of, median_time, timed
from report import Target, duration, figure
from server import Server


def jansson_time(body: bytes) -> float:
    """Parsing alone: no graph is built, and freeing the tree is not counted."""
    jansson = ctypes.CDLL("libjansson.so.4")
    jansson.json_loadb.restype = ctypes.c_void_p
    seconds, tree = timed(jansson.json_loadb, body, ctypes.c_size_t(len(body)), 0, None)
    if not tree:
        raise RuntimeError("jansson refused the input")
    jansson.json_delete(ctypes.c_void_p(tree))
    return seconds


def expat_parse(path: str) -> None:
    expat.ParserCreate().Parse(Path(path).read_bytes(), True)


@dataclass(frozen=True)
class Format:
    name: str
    write: Callable[[Graph], bytes]
    peer: str = "jansson alone"
    peer_read: Callable[[str], object] | None = None  # None for jansson, on the same edges
    target: Target | None = None


FORMATS = (
    Format("JSON arrays", writers.json_arrays, target=Target(5)),
    Format("JSON node-link, text ids", writers.node_link, target=Target(5)),
    Format("Cytoscape.js", writers.cytoscape, target=Target(5)),
    Format("gzipped JSON arrays", lambda graph: gzip.compress(writers.json_arrays(graph), 1)),
    Format("CSV", writers.csv, target=Target(5)),
    Format("SNAP edge list", writers.snap, target=Target(5)),
    Format("GraphML", writers.graphml, "igraph", igraph.Graph.Read_GraphML),
    Format("GEXF", writers.gexf, "expat alone", expat_parse),
    Format("GML", writers.gml, "igraph", igraph.Graph.Read_GML),
    Format("Pajek", writers.pajek, "igraph", igraph.Graph.Read_Pajek),
    Format("MatrixMarket", writers.matrix_market, "SciPy", mmread),
)


def peer_time(bench: Bench, form: Format, graph: Graph, body: bytes) -> float:
    if form.peer_read is None:
        as_json = body if body.startswith(b"{") else writers.json_arrays(graph)
        return median_of(lambda: jansson_time(as_json))
    path = bench.folder / "graph.mtx"  # only SciPy minds the extension
    path.write_bytes(body)
    return median_time(form.peer_read, str(path))


@dataclass(frozen=True)
class Upload:
    read_s: float
    request_s: float
    peak: int


def dry_run(server: Server, body: bytes) -> float:
    """The seconds that the server says it took to read the body."""
    with closing(server.connect()) as connection:
        connection.request("POST", "/v1/jobs?dry_run=true&algorithm=spectrum", body)
        response = connection.getresponse()
        reply = response.read()
    if response.status != 200:
        raise RuntimeError(f"a dry run gave {response.status} {reply[:500]!r}")
    return float(response.headers["Server-Timing"].removeprefix("read;dur=")) / 1000


def upload(bench: Bench, graph: Graph, body: bytes) -> Upload:
    with bench.server() as server:
        reads: list[float] = []
        request_s = median_time(lambda: reads.append(dry_run(server, body)))
        peak = server.take_peak()
        if server.post("/v1/graphs", body)["edges"] != len(graph.edges):
            raise RuntimeError(f"{graph} was misread")
    return Upload(statistics.median(reads), request_s, peak)


def race(bench: Bench, form: Format, graph: Graph) -> float:
    body = form.write(graph)
    ours, theirs = upload(bench, graph, body), peer_time(bench, form, graph, body)
    for work, seconds, target in (
        (f"read {form.name}", ours.read_s, form.target),
        (f"read {form.name}: the whole request", ours.request_s, None),
    ):
        bench.report.row(
            work,
            f"{graph}, {figure(len(body) / 1e6)} MB",
            f"{duration(seconds)}, {figure(len(body) / 1e6 / seconds)} MB/s",
            f"{form.peer} {duration(theirs)}",
            ratio=theirs / seconds,
            target=target,
            peak=ours.peak,
        )
    return ours.read_s


def run(bench: Bench) -> None:
    bench.report.note(
        "Reading is from bytes to a built graph, by the `Server-Timing` header of a `dry_run` job. "
        "The whole request adds the socket, the spool file and the graph's hash, none of which a "
        "peer has. For edge lists and gzip, jansson parses the same edges as plain JSON arrays."
    )
    large, small = bench.million(), bench.planted(NODES_FOR_A_MILLION_EDGES // 10)
    for form in FORMATS:
        ours = race(bench, form, large)
        tenth = upload(bench, small, form.write(small)).read_s
        bench.report.row(
            f"read {form.name}: time over that of a tenth",
            str(large),
            duration(ours),
            f"a tenth {duration(tenth)}",
            ratio=ours / tenth,
            target=Target(most=15),
        )
    for graph in large.with_weights(bench.seed), *bench.public("email-enron"):
        race(bench, FORMATS[0], graph)
