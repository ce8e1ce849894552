"""`leiden`, `auto` and `information_dynamics` against igraph's Leiden and NetworKit."""

import json
from dataclasses import dataclass
from statistics import mean, median

import igraph

import peers
import writers
from graphs import LARGEST, PUBLIC, Graph
from harness import Bench, compute_time, fresh_seed, median_of, median_time, timed
from report import Target, duration
from server import Server

IGRAPH = "igraph Leiden"


@dataclass(frozen=True)
class Outcome:
    """The median time and the mean modularity of several seeds."""

    seconds: float
    modularity: float

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, Q {self.modularity:.4f}"


def seeds_for(graph: Graph) -> range:
    """On a small graph, the mean modularity of five seeds varies by more than the target allows."""
    return range(50 if len(graph.edges) < 20_000 else 5)


def our_leiden(server: Server, graph: Graph) -> Outcome:
    graph_id = server.upload(graph.document())
    jobs = [server.run(graph_id, "leiden", seed=fresh_seed()) for _ in seeds_for(graph)]
    return Outcome(
        median(job["timings"]["compute_s"] for job in jobs),
        mean(job["summary"]["modularity"] for job in jobs),
    )


def igraph_leiden(graph: Graph) -> Outcome:
    network = peers.to_igraph(graph)
    runs = [timed(peers.leiden, network) for _ in seeds_for(graph)]
    return Outcome(
        median(seconds for seconds, _ in runs),
        mean(network.modularity(labels, peers.weight_name(network)) for _, labels in runs),
    )


def race_leiden(bench: Bench, graph: Graph, target: Target | None) -> Outcome:
    """Returns igraph's outcome."""
    with bench.server() as server:
        ours, peak = our_leiden(server, graph), server.take_peak()
    theirs, row, subject = igraph_leiden(graph), bench.report.row, str(graph)
    speed, quality = theirs.seconds / ours.seconds, ours.modularity / theirs.modularity
    row("`leiden`", subject, str(ours), f"{IGRAPH} {theirs}", ratio=speed, target=target, peak=peak)
    row("`leiden`: Q over igraph's", subject, ratio=quality, target=Target(0.997))
    bench.report.note("Q is the mean modularity of five seeds, or of 50 below 20,000 edges.")
    if target:
        race_networkit(bench, graph, ours)
    return theirs


def race_networkit(bench: Bench, graph: Graph, ours: Outcome) -> None:
    methods = peers.networkit(graph, bench.folder)
    if methods is None:
        bench.report.skip("NetworKit", "FAULTLINE_NETWORKIT_PYTHON is not set")
        return
    for method, (seconds, modularity) in methods.items():
        beside = f"NetworKit {method} {Outcome(seconds, modularity)}"
        bench.report.row("`leiden`", str(graph), str(ours), beside, ratio=seconds / ours.seconds)


def race_others(
    bench: Bench, graph: Graph, igraph_s: float, targets: dict[str, Target | None]
) -> None:
    for algorithm, target in targets.items():
        with bench.server() as server:
            ours = compute_time(server, server.upload(graph.document()), algorithm)
            peak = server.take_peak()
        work = f"`{algorithm}`"
        bench.report.race(work, str(graph), ours, IGRAPH, igraph_s, target=target, peak=peak)


def run(bench: Bench) -> None:
    for graph in bench.planted(10_000).with_weights(bench.seed), *bench.public(*PUBLIC):
        theirs = race_leiden(bench, graph, Target(5) if graph.name in LARGEST else None)
        if graph.name == "karate" or len(graph.edges) > 50_000:
            race_others(bench, graph, theirs.seconds, {"auto": None, "information_dynamics": None})


def race_end_to_end(bench: Bench, graph: Graph) -> None:
    body = writers.json_arrays(graph)

    def in_python() -> list[int]:
        return peers.leiden(igraph.Graph(json.loads(body)["edges"]))

    def on_a_new_server() -> float:
        with bench.server() as server:
            seconds, job = timed(server.post, "/v1/jobs?wait=60&algorithm=leiden", body)
            peaks.append(server.take_peak())
        if len(job["partition"]) != graph.nodes:
            raise RuntimeError("the reply lacks part of the partition")
        return seconds

    peaks: list[int] = []
    bench.report.race(
        "JSON upload to parsed Leiden partition, stored",
        str(graph),
        median_of(on_a_new_server),
        "`json.loads` and igraph",
        median_time(in_python),
        target=Target(6),
        peak=max(peaks),
    )


def report_peak(bench: Bench, graph: Graph, algorithms: list[str], megabytes: int) -> None:
    with bench.server() as server:
        graph_id = server.upload(graph.document())
        for algorithm in algorithms:
            server.run(graph_id, algorithm)
        peak = server.take_peak()
    work = f"memory: upload, {', '.join(f'`{algorithm}`' for algorithm in algorithms)}"
    target = Target(most=megabytes, unit=" MB")
    bench.report.row(work, str(graph), value=peak / 1e6, target=target, peak=peak)


def run_million(bench: Bench) -> None:
    graph = bench.million()
    igraph_s = race_leiden(bench, graph, Target(12)).seconds
    race_others(bench, graph, igraph_s, {"auto": Target(2), "information_dynamics": Target(1)})
    race_end_to_end(bench, graph)
    report_peak(bench, graph, ["information_dynamics"], 200)
    report_peak(bench, graph, ["ser", "leiden", "auto", "information_dynamics"], 250)
