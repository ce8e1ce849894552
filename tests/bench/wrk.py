"""Load from wrk, which is quick enough not to be what is measured."""

import json
import subprocess
from pathlib import Path

from harness import fresh_seed
from server import Json, Server


def load(server: Server, path: str, seconds: int, job: Json | None = None) -> tuple[int, float]:
    """Has 16 clients ask for `path`, or post `job` to it with a new seed each time. Every reply
    must be a job that succeeded. Returns how many there were, and how many a second."""
    script = Path(__file__).with_suffix(".lua")
    command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "--timeout", "60s", "-s", str(script)]
    command.append(f"http://127.0.0.1:{server.port}{path}")
    if job:
        command += ["--", json.dumps({**job, "params": {"seed": "SEED"}}), str(fresh_seed())]
    totals = json.loads(subprocess.check_output(command, timeout=seconds + 60).splitlines()[-1])
    if totals["failures"] or not totals["replies"]:
        raise RuntimeError(f"wrk on {path}: {totals}")
    return totals["replies"], totals["replies"] / totals["seconds"]
