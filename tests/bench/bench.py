"""Measures the server through HTTP, each feature beside its peer, and prints Markdown tables."""

import argparse
import os
import platform
import random
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from harness import Bench
from sections import (
    accuracy,
    dynamics,
    leiden,
    load,
    postgres,
    readers,
    scaling,
    spectrum,
    tables,
)

SECTIONS: dict[str, Callable[[Bench], None]] = {
    "dynamics": dynamics.run,
    "spectrum": spectrum.run,
    "leiden": leiden.run,
    "million": leiden.run_million,
    "readers": readers.run,
    "tables": tables.run,
    "load": load.run,
    "endurance": load.run_endurance,
    "scaling": scaling.run,
    "postgres": postgres.run,
    "accuracy": accuracy.run,
    "fidelity": accuracy.run_fidelity,
}


def section_names(text: str) -> list[str]:
    names = text.split(",")
    for name in names:
        if name not in SECTIONS:
            raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(SECTIONS)}")
    return [name for name in SECTIONS if name in names]


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--only", type=section_names, default=list(SECTIONS))
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000))
    parser.add_argument("--quick", action="store_true", help="small inputs, to test the bench")
    arguments = parser.parse_args()

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    random.seed(arguments.seed)  # igraph draws from it too
    print(f"SEED={arguments.seed}, {hardware()}.")
    if arguments.quick:
        print("QUICK: the inputs are too small for these figures to mean anything.")

    failed, durations = False, []
    # Beside the binary, since /tmp may be memory, where a durable write costs nothing.
    with tempfile.TemporaryDirectory(prefix="bench-", dir=arguments.binary.parent) as folder:
        bench = Bench(arguments.binary, Path(folder), arguments.seed, arguments.quick)
        for name in arguments.only:
            start = time.perf_counter()
            try:
                SECTIONS[name](bench)
            except Exception:  # one broken section should not cost the others their figures
                traceback.print_exc()
                bench.report.remark(name, "**failed**")
                failed = True
            durations.append(f"{name} {time.perf_counter() - start:.0f} s")
    bench.report.finish()
    print(f"\nTime taken: {', '.join(durations)}.", file=sys.stderr)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
