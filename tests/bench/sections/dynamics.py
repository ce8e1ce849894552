"""SER, RNP and RNP-DC against the NumPy reference, on the default vector path and on AVX2."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import reference
from graphs import Graph
from harness import Bench, compute_time, fresh_seed, median_time
from report import Target

H = 0.5
TARGETS = {"ser": Target(60), "rnp": Target(40), "rnp_dc": Target(60)}
PRUNERS = {"rnp": reference.rnp, "rnp_dc": reference.rnp_dc}


@dataclass(frozen=True)
class Case:
    graph: Graph
    reference_s: float
    scaled: bool = False


def time_reference(algorithm: str, graph: Graph) -> Case:
    if algorithm in PRUNERS:
        return Case(graph, median_time(PRUNERS[algorithm], graph, fresh_seed(), H))
    runs = min(reference.N_RUNS, reference.batch_size(graph))
    seconds = median_time(reference.ser, graph, fresh_seed(), H, runs)
    return Case(graph, seconds * reference.N_RUNS / runs, scaled=runs < reference.N_RUNS)


def planted_cases(algorithm: str, graphs: list[Graph]) -> list[Case]:
    if algorithm != "rnp_dc":  # which alone would take minutes on the largest
        return [time_reference(algorithm, graph) for graph in graphs]
    *smaller, largest = graphs
    cases = [time_reference(algorithm, graph) for graph in smaller]
    growth = len(largest.edges) / len(cases[-1].graph.edges)
    return [*cases, Case(largest, cases[-1].reference_s * growth, scaled=True)]


def race(
    bench: Bench, work: str, algorithm: str, case: Case, variables: Mapping[str, str] = {}
) -> float:
    with bench.server(variables=variables) as server:
        ours = compute_time(server, server.upload(case.graph.document()), algorithm, h=H)
        peer, peak = "NumPy, scaled," if case.scaled else "NumPy", server.take_peak()
    bench.report.race(work, str(case.graph), ours, peer, case.reference_s, peak=peak)
    return case.reference_s / ours


def run(bench: Bench) -> None:
    bench.report.note(
        f"SER, RNP and RNP-DC have h = {H} on both sides, and NumPy uses one core. Where it is "
        "scaled, SER's time is that of one of its batches of runs times their number, and "
        "RNP-DC's is that of the graph ten times smaller times the ratio of their edges."
    )
    paths: dict[str, dict[str, str]] = {"": {}}
    if " avx2" in Path("/proc/cpuinfo").read_text():
        paths[", AVX2"] = {"FAULTLINE_VECTORS": "avx2"}
    else:
        bench.report.skip("AVX2", "this processor lacks it")

    graphs = [bench.planted(nodes, 0.2) for nodes in (1_000, 10_000, 100_000)]
    for algorithm, target in TARGETS.items():
        cases = planted_cases(algorithm, graphs)
        for suffix, variables in paths.items():
            work = f"`{algorithm}`{suffix}"
            mean = geometric_mean([race(bench, work, algorithm, case, variables) for case in cases])
            goal = None if variables else target
            bench.report.row(work, "geometric mean of these three", ratio=mean, target=goal)
        for graph in graphs[0].with_weights(bench.seed), *bench.public("cora"):
            race(bench, f"`{algorithm}`", algorithm, time_reference(algorithm, graph))

    for graph in bench.planted(10_000, 0.3), *bench.public("ca-condmat", "email-enron"):
        race(bench, "`ser`", "ser", time_reference("ser", graph))

    with bench.server() as server:
        graph = graphs[1]
        ours = compute_time(server, server.upload(graph.document()), "dynamics", h=H)
        peak = server.take_peak()
    theirs = median_time(reference.ser, graph, fresh_seed(), H, n_runs=1)
    bench.report.race(
        "`dynamics`", str(graph), ours, "one NumPy run, no frames,", theirs, peak=peak
    )
