"""How long the commands take, and how that grows with their input."""

import json
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench import fleet
from bench.fleet import Json
from bench.tools import report
from tests.harness.process import PLIMSOLL, ROOT, Process, free_port, wait_for


def block_yaml(value: object, indent: str = "") -> str:
    """As kubectl prints it. PyYAML would take minutes over 150,000 pods."""
    if isinstance(value, dict) and value:
        return "".join(f"\n{indent}{key}:{block_yaml(each, indent + '  ')}" for key, each in value.items())
    if isinstance(value, list) and value:
        return "".join(f"\n{indent}- {block_yaml(each, indent + '  ').lstrip()}" for each in value)
    return " " + json.dumps(value)


def cluster_objects(nodes: int) -> Iterator[Json]:
    yield from fleet.fixtures()
    yield from fleet.node_pools(range(50))
    for number in range(nodes):
        yield fleet.node(number)
        yield from fleet.running_pods(number)


def save(path: Path, objects: Iterator[Json]) -> Path:
    document = {"apiVersion": "v1", "kind": "List", "items": list(objects)}
    path.write_text(json.dumps(document) if path.suffix == ".json" else block_yaml(document))
    return path


def seconds(action: Callable[[], object]) -> float:
    started = time.monotonic()
    action()
    return time.monotonic() - started


def run(*args: str | Path) -> None:
    result = subprocess.run([PLIMSOLL, *args], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert result.returncode in (0, 1), result.stderr


def open_page(*args: str | Path, log: Path) -> None:
    """From the start of the command to the last byte of the page's data."""
    address = f"127.0.0.1:{free_port()}"
    server = Process([PLIMSOLL, "capacity", "--serve", "--listen", address, *args], log)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        wait_for(lambda: opener.open(f"http://{address}/api/capacity").read(), "the page", 120, 0.005)
    finally:
        server.kill()


def time_commands(folder: Path, nodes: int, suffix: str) -> dict[str, float]:
    cluster: list[str | Path] = [
        "--cluster",
        save(folder / f"cluster{suffix}", cluster_objects(nodes)),
        "--policy",
        folder / "policy.json",
    ]
    manifests = save(folder / f"manifests{suffix}", (fleet.new_pod(i, i % 10 == 0) for i in range(2 * nodes)))
    one = save(folder / f"one{suffix}", iter([fleet.new_pod(1)]))
    commands: list[list[str | Path]] = [
        ["check", manifests],
        ["explain", one],
        ["analyze"],
        ["capacity"],
        ["plan", manifests],
        ["snapshot"],
    ]
    actions = {str(each[0]): partial(run, *each, *cluster) for each in commands}
    actions["page"] = partial(open_page, *cluster, log=folder / "page.log")
    return {name: min(seconds(action) for _ in range(2)) for name, action in actions.items()}


def growth(folder: Path, nodes: int) -> None:
    one_check: list[str | Path] = ["check", "--example", ROOT / "examples" / "pods" / "too-much-memory.yaml"]
    milliseconds = 1000 * statistics.median(seconds(lambda: run(*one_check)) for _ in range(31))
    report("check, one manifest", f"{milliseconds:.0f} ms", "30 ms", milliseconds <= 30)
    for suffix in (".json", ".yaml"):
        small, large = (time_commands(folder, size, suffix) for size in (nodes // 10, nodes))
        for name, taken in large.items():
            figures = f"{small[name]:.2f} s, then {taken:.2f} s: {taken / small[name]:.1f}x"
            report(f"{name} from {suffix[1:].upper()}, ten times the input", figures, "12x", taken <= 12 * small[name])
