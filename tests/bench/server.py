"""The real binary on a free loopback port, and a client for it."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PATIENCE_S = 900


class Server:
    def __init__(self, pid: int, port: int) -> None:
        self.pid, self.port = pid, port

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)

    def request(
        self, method: str, path: str, body: bytes | None = None, encoding: str = "identity"
    ) -> bytes:
        with closing(self.connect()) as connection:
            connection.request(method, path, body, {"Accept-Encoding": encoding})
            response = connection.getresponse()
            reply = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {response.status} {reply[:500]!r}")
        return reply

    def get(self, path: str) -> Json:
        return dict(json.loads(self.request("GET", path)))

    def post(self, path: str, body: Json | bytes) -> Json:
        encoded = body if isinstance(body, bytes) else json.dumps(body).encode()
        return dict(json.loads(self.request("POST", path, encoded)))

    def upload(self, body: Json | bytes) -> str:
        return str(self.post("/v1/graphs", body)["id"])

    def submit(self, graph_id: str, algorithm: str, params: Json, query: str = "") -> Json:
        envelope = {"graph_id": graph_id, "algorithm": algorithm, "params": params}
        return self.post(f"/v1/jobs{query}", envelope)

    def finish(self, job: Json) -> Json:
        """Waits for a job, which has to succeed."""
        deadline = time.monotonic() + PATIENCE_S
        while job["status"] in ("queued", "running") and time.monotonic() < deadline:
            job = self.get(f"/v1/jobs/{job['id']}?wait=60")
        if job["status"] != "succeeded":
            raise RuntimeError(f"a {job['algorithm']} job is {job['status']}: {job['error']}")
        return job

    def run(self, graph_id: str, algorithm: str, **params: Any) -> Json:
        return self.finish(self.submit(graph_id, algorithm, params, "?wait=60&include="))

    def memory(self, field: str = "VmRSS") -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return 1024 * int(re.findall(rf"{field}:\s*(\d+)", status)[0])

    def take_peak(self) -> int:
        """The most resident bytes since the last call."""
        peak = self.memory("VmHWM")
        Path(f"/proc/{self.pid}/clear_refs").write_text("5")
        return peak


@contextmanager
def serve(
    binary: Path, database: str, flags: Sequence[str] = (), variables: Mapping[str, str] = {}
) -> Iterator[Server]:
    command = [str(binary), "serve", "--listen", "127.0.0.1:0", "--db", database, *flags]
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("FAULTLINE_")}
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(
            command, env={**inherited, **variables}, stdout=subprocess.PIPE, stderr=log, text=True
        ) as process,
    ):
        try:
            greeting = process.stdout.readline() if process.stdout else ""
            if not greeting.startswith("listening on"):
                log.seek(0)
                raise RuntimeError(f"the server did not start: {log.read()}")
            yield Server(process.pid, int(greeting.rsplit(":", 1)[1]))
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()
