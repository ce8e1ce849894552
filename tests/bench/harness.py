"""What every section shares: the seed, the scale, servers, graphs and timing."""

import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from graphs import Graph, public_graph
from planted import planted
from report import Report
from server import Server, serve

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

NODES_FOR_A_MILLION_EDGES = 110_000


class Bench:
    def __init__(self, binary: Path, folder: Path, seed: int, quick: bool) -> None:
        self.binary, self.folder, self.seed, self.quick = binary, folder, seed, quick
        self.report = Report()

    def scaled(self, count: int, least: int = 1) -> int:
        return max(least, count // 50) if self.quick else count

    @contextmanager
    def database(self) -> Iterator[str]:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            yield f"{folder}/faultline.db"

    @contextmanager
    def server(self, *flags: str, variables: Mapping[str, str] = {}) -> Iterator[Server]:
        """A new server with an empty database."""
        with self.database() as database, serve(self.binary, database, flags, variables) as server:
            yield server

    def planted(self, nodes: int, mixing: float = 0.3) -> Graph:
        return planted(self.scaled(nodes, least=200), mixing, self.seed)

    def million(self) -> Graph:
        return self.planted(NODES_FOR_A_MILLION_EDGES)

    def public(self, *names: str) -> Iterator[Graph]:
        for name in names:
            graph = public_graph(name)
            if graph is None:
                self.report.skip(name, "not in FAULTLINE_TEST_DATA")
            elif self.quick and len(graph.edges) > 10_000:
                self.report.skip(name, "too large for QUICK")
            else:
                yield graph


def fresh_seed() -> int:
    return random.randrange(1 << 30)


def timed(
    work: Callable[Arguments, Result], *arguments: Arguments.args, **keywords: Arguments.kwargs
) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work(*arguments, **keywords)
    return time.perf_counter() - start, result


def median_of(trial: Callable[[], float]) -> float:
    """Of five trials, or as many as it takes to fill a second."""
    seconds = [trial()]
    while len(seconds) < 5 and sum(seconds) < 1:
        seconds.append(trial())
    return statistics.median(seconds)


def median_time(
    work: Callable[Arguments, object], *arguments: Arguments.args, **keywords: Arguments.kwargs
) -> float:
    return median_of(lambda: timed(work, *arguments, **keywords)[0])


def compute_time(server: Server, graph_id: str, algorithm: str, **params: Any) -> float:
    def trial() -> float:
        job = server.run(graph_id, algorithm, seed=fresh_seed(), **params)
        return float(job["timings"]["compute_s"])

    return median_of(trial)
