"""Markdown tables whose rows are printed as they are measured."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

COLUMNS = ("work", "input", "Faultline", "beside", "ratio", "target", "peak MB")
LEGEND = (
    "A ratio is Faultline's speed over its peer's, unless the row names another. An algorithm's "
    "time is the job's `compute_s`; other times are the client's. Each is the median of up to five "
    "tries. Peak MB is the server's resident peak during the row."
)


@dataclass(frozen=True)
class Target:
    least: float = -math.inf
    most: float = math.inf
    unit: str = ""

    def judge(self, value: float) -> str:
        if math.isinf(self.most):
            goal = f"≥ {self.least:,g}"
        elif math.isinf(self.least):
            goal = f"≤ {self.most:g}"
        else:
            goal = f"{self.least:g} to {self.most:g}"
        return f"{goal}{self.unit}: {'met' if self.least <= value <= self.most else '**missed**'}"


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(seconds * 1000)} ms"


class Report:
    def __init__(self) -> None:
        self.columns: Sequence[str] = ()
        self.notes: list[str] = []

    def cells(self, columns: Sequence[str], cells: Sequence[str]) -> None:
        """Prints a row, and before it a new table's head if the columns have changed."""
        if columns != self.columns:
            if self.columns:
                self.finish()
            self.columns = columns
            print(f"\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
        padding = [""] * (len(columns) - len(cells))
        print(f"| {' | '.join([*cells, *padding])} |", flush=True)

    def row(
        self,
        work: str,
        subject: str,
        ours: str = "",
        beside: str = "",
        *,
        ratio: float | None = None,
        value: float | None = None,
        target: Target | None = None,
        peak: float | None = None,
    ) -> None:
        """The target applies to `value` where there is one, and otherwise to the ratio."""
        judged = ratio if value is None else value
        verdict = target.judge(judged) if target and judged is not None else ""
        shown_ratio = "" if ratio is None else f"{ratio:.4g}"
        shown_peak = "" if peak is None else f"{peak / 1e6:.0f}"
        self.cells(COLUMNS, [work, subject, ours, beside, shown_ratio, verdict, shown_peak])
        self.note(LEGEND)

    def race(
        self,
        work: str,
        subject: str,
        ours: float,
        peer: str,
        theirs: float,
        *,
        target: Target | None = None,
        peak: float | None = None,
    ) -> None:
        """A row of two times in seconds."""
        times = duration(ours), f"{peer} {duration(theirs)}"
        self.row(work, subject, *times, ratio=theirs / ours, target=target, peak=peak)

    def remark(self, work: str, text: str) -> None:
        self.cells(self.columns or COLUMNS, [work, text])

    def skip(self, work: str, reason: str) -> None:
        self.remark(work, f"skipped: {reason}")

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def finish(self) -> None:
        """Prints the notes to the table so far."""
        if self.notes:
            print("", *(f"- {note}" for note in self.notes), sep="\n")
        self.notes = []
