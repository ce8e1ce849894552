"""Many small requests, a busy server, many waiting clients, and memory over many jobs."""

import json
import time
from contextlib import ExitStack, closing

import reference
import wrk
from graphs import karate
from harness import Bench, fresh_seed, timed
from report import Target, duration, figure
from server import Server

WORKERS = 2
WAIT = "/v1/jobs?wait=30"


def report_rates(bench: Bench, server: Server) -> None:
    graph, seconds, calls = karate(), bench.scaled(4), bench.scaled(200)
    elapsed, _ = timed(lambda: [reference.ser(graph, fresh_seed()) for _ in range(calls)])
    graph_id = server.upload(graph.document())
    for subject, source in ("stored", {"graph_id": graph_id}), ("inline", graph.document()):
        _, rate = wrk.load(server, WAIT, seconds, {**source, "algorithm": "ser"})
        bench.report.row(
            "`ser` jobs from 16 clients, durable",
            f"karate, {subject}",
            f"{figure(rate)}/s",
            f"NumPy in-process {figure(calls / elapsed)}/s",
            ratio=rate * elapsed / calls,
            target=Target(8),
            peak=server.take_peak(),
        )
    _, rate = wrk.load(server, f"/v1/jobs/{server.run(graph_id, 'ser')['id']}", seconds)
    bench.report.row(
        "a job's status under `wrk`",
        "16 clients",
        f"{figure(rate)}/s",
        value=rate,
        target=Target(20_000, unit="/s"),
        peak=server.take_peak(),
    )


def occupy_workers(bench: Bench, server: Server) -> str:
    """Submits more long jobs than there are workers, and returns the first."""
    graph_id = server.upload(bench.planted(50_000, 0.35).document())
    params = [{"n_runs": 100_000, "seed": seed} for seed in range(2 * WORKERS)]
    jobs = [server.submit(graph_id, "ser", each)["id"] for each in params]
    for _ in range(100):
        if len(server.get("/v1/jobs?status=running")["jobs"]) >= WORKERS:
            return str(jobs[0])
        time.sleep(0.05)
    raise RuntimeError("the long jobs did not occupy the workers")


def report_latency(bench: Bench, server: Server) -> None:
    graph_id = server.upload(karate().document())
    slowest = max(timed(server.run, graph_id, "ser", seed=seed)[0] for seed in range(20))
    bench.report.row(
        "slowest of 20 jobs with every worker busy",
        "karate",
        duration(slowest),
        value=slowest * 1000,
        target=Target(most=250, unit=" ms"),
        peak=server.take_peak(),
    )


def report_waiters(bench: Bench, server: Server, long_job: str) -> None:
    count = bench.scaled(2000)
    with ExitStack() as stack:
        clients = [stack.enter_context(closing(server.connect())) for _ in range(count)]
        for client in clients:
            client.request("GET", f"/v1/jobs/{long_job}?wait=120")
        server.get("/healthz")  # accepted after all of them
        start = time.perf_counter()
        server.post(f"/v1/jobs/{long_job}/cancel", b"")
        statuses = [json.load(client.getresponse()).get("status") for client in clients]
        seconds, answered = time.perf_counter() - start, statuses.count("cancelled")
    bench.report.row(
        "waiting clients answered when their job ends",
        f"{count:,} clients",
        f"{answered:,} in {duration(seconds)}",
        value=answered,
        target=Target(count),
        peak=server.take_peak(),
    )


def run(bench: Bench) -> None:
    with bench.server() as server:
        report_rates(bench, server)
    with bench.server("--workers", str(WORKERS)) as server:
        long_job = occupy_workers(bench, server)
        report_latency(bench, server)
        report_waiters(bench, server, long_job)


def run_endurance(bench: Bench) -> None:
    goal, job = bench.scaled(100_000), {**karate().document(), "algorithm": "leiden"}
    resident: list[tuple[int, int]] = []  # jobs so far, and bytes
    with bench.server() as server:
        done = 0
        while done < goal:
            done += wrk.load(server, WAIT, bench.scaled(2), job)[0]
            resident.append((done, server.memory()))
        peak = server.take_peak()
    warm_jobs, warm = next(point for point in resident if point[0] >= goal / 5)
    bench.report.row(
        "memory after many jobs, over that after a fifth of them",
        f"karate, {done:,} jobs",
        f"{figure(resident[-1][1] / 1e6)} MB",
        f"{figure(warm / 1e6)} MB after {warm_jobs:,}",
        ratio=resident[-1][1] / warm,
        target=Target(most=1.1),
        peak=peak,
    )
