"""How well each method finds known groups, and whether ours score as the reference does."""

from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import mean

from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score

import peers
import reference
from graphs import LABELLED, Graph, Integers
from harness import Bench, fresh_seed
from report import Target
from server import Server

OURS = "auto", "leiden", "ser", "information_dynamics"
PEERS = {"igraph Leiden": peers.leiden, "ECG": peers.ecg, "Infomap": peers.infomap}
REFERENCES: dict[str, Callable[[Graph, int], Integers]] = {
    "ser": reference.ser,
    "rnp": reference.rnp,
    "rnp_dc": reference.rnp_dc,
}
AMI_COLUMNS = ("AMI", *(f"`{algorithm}`" for algorithm in OURS), *PEERS)
NMI_COLUMNS = ("mean NMI", "input", "Faultline", "NumPy", "difference", "target")

Scores = dict[str, float]


def score(server: Server, graph: Graph) -> Scores:
    graph_id, network = server.upload(graph.document(with_truth=True)), peers.to_igraph(graph)
    scores = {
        name: server.run(graph_id, name, seed=fresh_seed())["summary"]["ami"] for name in OURS
    }
    for name, detect in PEERS.items():
        scores[name] = adjusted_mutual_info_score(graph.truth, detect(network))
    return scores


def report_scores(bench: Bench, title: str, scores: Scores) -> None:
    rounded = [round(value, 3) + 0.0 for value in scores.values()]  # adding 0.0 mends -0.0
    cells = [f"**{ami:.3f}**" if ami == max(rounded) else f"{ami:.3f}" for ami in rounded]
    bench.report.cells(AMI_COLUMNS, [title, *cells])


def report_family(bench: Bench, server: Server, family: str, graphs: Iterable[Graph]) -> Scores:
    """Returns the mean scores, or none without graphs."""
    rows = []
    for graph in graphs:
        rows.append(score(server, graph))
        report_scores(bench, graph.name, rows[-1])
    if not rows:
        return {}
    means = {name: mean(row[name] for row in rows) for name in rows[0]}
    report_scores(bench, f"mean of {len(rows)} {family}", means)
    return means


def run(bench: Bench) -> None:
    def judge(claim: str, value: float, target: Target) -> None:
        bench.report.note(f"{claim} is {value:.3f} ({target.judge(value)}).")

    mixings = 0.3, 0.4, 0.5, 0.6, 0.7
    graphs = (bench.planted(nodes, mixing) for nodes in (1_000, 5_000) for mixing in mixings)
    with bench.server() as server:
        planted = report_family(bench, server, "planted", graphs)
        labelled = report_family(bench, server, "labelled", bench.public(*LABELLED))
    bench.report.note("One seed each, with default parameters. Infomap makes one trial.")
    judge(
        "On planted graphs, `auto` less Leiden", planted["auto"] - planted["leiden"], Target(0.06)
    )
    judge("On planted graphs, `auto` less ECG", planted["auto"] - planted["ECG"], Target(-0.01))
    if labelled:
        judge("On labelled graphs, `auto`", labelled["auto"], Target(0.65))


def run_fidelity(bench: Bench) -> None:
    seeds = [fresh_seed() for _ in range(bench.scaled(20, least=2))]
    with ProcessPoolExecutor() as pool, bench.server() as server:
        for graph in (bench.planted(1_000, mixing) for mixing in (0.2, 0.3, 0.35)):
            graph_id = server.upload(graph.document(with_truth=True))
            for name, detect in REFERENCES.items():
                ours = mean(server.run(graph_id, name, seed=s)["summary"]["nmi"] for s in seeds)
                found = pool.map(partial(detect, graph), seeds)
                theirs = mean(normalized_mutual_info_score(graph.truth, each) for each in found)
                figures = f"{ours:.3f}", f"{theirs:.3f}", f"{ours - theirs:+.3f}"
                verdict = Target(-0.02, 0.02).judge(ours - theirs)
                title = f"`{name}`, {len(seeds)} seeds"
                bench.report.cells(NMI_COLUMNS, [title, str(graph), *figures, verdict])
