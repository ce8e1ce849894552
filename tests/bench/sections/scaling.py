"""Each algorithm's real peak against its estimate, and 10 million edges against 1 million."""

from dataclasses import dataclass

from harness import NODES_FOR_A_MILLION_EDGES, Bench
from report import Target, duration, figure
from server import Json, Server, serve

# With its default frames, `dynamics` would store over a gigabyte.
SETTINGS: dict[str, Json] = {
    "leiden": {},
    "auto": {},
    "information_dynamics": {},
    "ser": {},
    "rnp": {},
    "rnp_dc": {},
    "dynamics": {"frames": 8},
    "spectrum": {},
    "evaluate": {"labels": "truth"},
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak: int
    added: int  # to what the idle server held: like the estimate, it includes the graph
    estimate: int


def warm_up(bench: Bench, server: Server) -> None:
    """Fills the database's cache, which is of a fixed size and no part of a job's estimate."""
    graph = server.post("/v1/samples/planted", {"nodes": bench.scaled(NODES_FOR_A_MILLION_EDGES)})
    server.request("DELETE", f"/v1/graphs/{graph['id']}")


def measure(bench: Bench, database: str, graph: Json, algorithm: str) -> Cost:
    """On a new server, which has little freed memory to hide the job in."""
    with serve(bench.binary, database) as server:
        warm_up(bench, server)
        idle = server.memory()
        plan = server.submit(graph["id"], algorithm, SETTINGS[algorithm], "?dry_run=true")
        server.take_peak()
        job = server.run(graph["id"], algorithm, **SETTINGS[algorithm])
        peak = server.take_peak()
        server.request("DELETE", f"/v1/jobs/{job['id']}")
    return Cost(job["timings"]["compute_s"], peak, peak - idle, plan["estimate"]["memory_bytes"])


def report(bench: Bench, algorithm: str, graphs: list[Json], small: Cost, large: Cost) -> None:
    settings = "".join(f", {name} {value}" for name, value in SETTINGS[algorithm].items())
    work, row = f"`{algorithm}`{settings}", bench.report.row
    few, many = (f"{graph['edges']:,} edges" for graph in graphs)
    for edges, cost in (few, small), (many, large):
        row(
            f"{work}: memory over its estimate",
            edges,
            f"{figure(cost.added / 1e6)} MB",
            f"`dry_run` {figure(cost.estimate / 1e6)} MB",
            ratio=cost.added / cost.estimate,
            target=Target(0.333, 1),
            peak=cost.peak,
        )
    row(
        f"{work}: time over that of a tenth",
        many,
        duration(large.seconds),
        f"a tenth {duration(small.seconds)}",
        ratio=large.seconds / small.seconds,
        target=Target(most=15),
    )
    row(
        f"{work}: peak over that of a tenth",
        many,
        ratio=large.peak / small.peak,
        target=Target(most=11),
        peak=large.peak,
    )


def run(bench: Bench) -> None:
    bench.report.note(
        "Scaling is one try each, on the server's own `planted` graphs at mixing 0.2, with their "
        "truth. Memory beside an estimate is the job's peak less what the idle server held."
    )
    nodes = bench.scaled(NODES_FOR_A_MILLION_EDGES)
    with bench.database() as database:
        with serve(bench.binary, database) as server:
            models = ({"nodes": n, "mixing": 0.2, "seed": bench.seed} for n in (nodes, 10 * nodes))
            graphs = [server.post("/v1/samples/planted", model) for model in models]
        for algorithm in SETTINGS:
            small, large = (measure(bench, database, graph, algorithm) for graph in graphs)
            report(bench, algorithm, graphs, small, large)
