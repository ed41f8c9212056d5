"""Load, timing and reporting, shared by the benchmarks."""

import contextlib
import json
import os
import socket
import subprocess
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bench.fleet import Json
from tests.harness.control_plane import ADMIN_TOKEN, ControlPlane
from tests.harness.process import PLIMSOLL, Process, free_port, make_certificate, wait_for
from tests.harness.service import Service

HERE = Path(__file__).resolve().parent
ADMIN = f"Bearer {ADMIN_TOKEN}"


def report(measure: str, figures: str, target: str = "", met: bool | None = None) -> None:
    verdict = "" if met is None else f"  [{target}: {'met' if met else 'MISSED'}]"
    print(f"{measure:<44} {figures}{verdict}", flush=True)


@dataclass
class Load:
    requests: int
    seconds: float
    p99_ms: float
    wrong: int
    errors: int

    @property
    def rate(self) -> float:
        return self.requests / self.seconds


def write_requests(path: Path, requests: Iterable[tuple[str, Json]]) -> Path:
    path.write_text("".join(f"{route} {json.dumps(body, separators=(',', ':'))}\n" for route, body in requests))
    return path


def run_load(url: str, requests: Path, connections: int, seconds: int, authorization: str = "none") -> Load:
    """Fails if any answer is wrong."""
    flags = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", "-s", str(HERE / "load.lua")]
    output = subprocess.run(["wrk", *flags, url, "--", requests, authorization], capture_output=True, check=True).stdout
    load = Load(**json.loads(output.splitlines()[-1]))
    assert load.requests > 0 and load.wrong == 0, f"{url}: {load}"
    return load


def cpu_seconds(process: Process) -> float:
    fields = Path(f"/proc/{process.popen.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextlib.contextmanager
def listening(folder: Path, command: list[str]) -> Iterator[str]:
    """Runs a server whose command has {address}, {certificate} and {key} in it, and yields its URL."""
    port = free_port()
    certificate, key = make_certificate(folder)
    parts = [part.format(address=f"127.0.0.1:{port}", certificate=certificate, key=key) for part in command]
    process = Process(parts, folder / f"server-{port}.log")
    try:
        wait_for(lambda: socket.create_connection(("127.0.0.1", port)), parts[0]).close()
        yield f"https://127.0.0.1:{port}"
    finally:
        process.kill()


@contextlib.contextmanager
def serving(cluster: ControlPlane, folder: Path) -> Iterator[Service]:
    service = Service(folder, "--kubeconfig", cluster.kubeconfig, "--policy", folder / "policy.json")
    try:
        yield service
    finally:
        service.kill()


def do_nothing(folder: Path) -> contextlib.AbstractContextManager[str]:
    return listening(
        folder, [str(Path(PLIMSOLL).parent / "bench" / "do_nothing"), "{address}", "{certificate}", "{key}"]
    )


def collect_garbage(cluster: ControlPlane) -> None:
    """At full size one collection takes the API server seconds, and would halve whichever short round it fell in."""
    heap = cluster.connect()
    heap.request("GET", "/debug/pprof/heap?gc=1", headers={"Authorization": ADMIN})
    assert heap.getresponse().status == 200
    heap.close()


def create_all(cluster: ControlPlane, batches: Iterable[Iterable[Json]]) -> None:
    with ThreadPoolExecutor(8) as pool:
        for _ in pool.map(lambda batch: len(cluster.create(*batch)), batches):
            pass
