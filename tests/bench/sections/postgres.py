"""Servers sharing PostgreSQL: two workers against one, and what the database sustains."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import wrk
from graphs import karate
from harness import Bench, timed
from report import Target, figure
from server import Server, serve

ONE_THREAD = "--workers", "1", "--threads", "1"


@contextmanager
def temporary_postgres() -> Iterator[str]:
    """The URL of a new cluster, which lives until its command's input closes."""
    script = Path(__file__).parents[3] / "tests/postgres/with-postgres"
    command = [str(script), "sh", "-c", "printenv FAULTLINE_TEST_POSTGRES && cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        url = process.stdout.readline().decode().strip() if process.stdout else ""
        if not url.startswith("postgres"):
            raise RuntimeError("PostgreSQL did not start")
        yield url


def run_batch(front: Server, graph_id: str, algorithm: str, count: int) -> None:
    jobs = [front.submit(graph_id, algorithm, {"seed": seed}) for seed in range(count)]
    for job in jobs:
        front.finish(job)


def report_speedup(bench: Bench, url: str) -> None:
    graph, count = bench.planted(10_000), bench.scaled(24, least=4)
    with serve(bench.binary, url, ("--workers", "0")) as front:
        batch = partial(run_batch, front, front.upload(graph.document()), "ser", count)
        with serve(bench.binary, url, ONE_THREAD):
            one, _ = timed(batch)
            with serve(bench.binary, url, ONE_THREAD) as second:
                two, _ = timed(batch)
                peak = second.take_peak()
    work = f"PostgreSQL: {count} `ser` jobs on two one-thread workers"
    bench.report.race(work, str(graph), two, "one worker", one, target=Target(1.7), peak=peak)


def database_bytes(url: str) -> int:
    query = "SELECT pg_database_size(current_database())"
    return int(subprocess.check_output(["psql", "-XAtc", query, url]))


def report_capacity(bench: Bench, url: str) -> None:
    with serve(bench.binary, url) as server:
        # With a time-out under a second, even a tiny job goes through the queue.
        graph_id = server.upload(karate().document())
        job = {"graph_id": graph_id, "algorithm": "leiden", "timeout_s": 0.9}
        _, rate = wrk.load(server, "/v1/jobs?wait=30", bench.scaled(4), job)
        work = "PostgreSQL: jobs submitted, claimed and published"
        bench.report.row(work, "karate, 16 clients", f"{figure(rate)}/s", peak=server.take_peak())

        graph = bench.planted(10_000, 0.2)
        graph_id, before = server.upload(graph.document()), database_bytes(url)
        seconds, _ = timed(run_batch, server, graph_id, "dynamics", bench.scaled(32, least=2))
        stored = f"{figure((database_bytes(url) - before) / 1e6 / seconds)} MB/s"
        work = "PostgreSQL: results of `dynamics` stored"
        bench.report.row(work, str(graph), stored, peak=server.take_peak())


def run(bench: Bench) -> None:
    if not shutil.which("psql"):
        bench.report.skip("PostgreSQL", "it is not installed")
        return
    bench.report.note("PostgreSQL shares the cores with the servers and the clients.")
    with temporary_postgres() as url:
        report_speedup(bench, url)
        report_capacity(bench, url)
