import argparse
import contextlib
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench import admission, cache, commands, creation, fleet, placement, scheduler
from bench.tools import create_all, report, serving
from tests.harness.control_plane import PROGRAMS, ControlPlane
from tests.harness.process import tool

AT_FULL_SIZE = ["admission", "cache", "scheduler", "creation"]
PARTS = [*AT_FULL_SIZE, "placement", "commands"]


@contextlib.contextmanager
def control_plane(folder: Path) -> Iterator[ControlPlane]:
    folder.mkdir()
    cluster = ControlPlane(folder)
    try:
        yield cluster
    finally:
        cluster.stop()


def add_nodes(cluster: ControlPlane, numbers: range) -> None:
    create_all(cluster, ([fleet.node(number)] for number in numbers))
    create_all(cluster, (fleet.running_pods(number) for number in numbers))


def on_a_live_cluster(cluster: ControlPlane, folder: Path, nodes: int, parts: list[str]) -> None:
    cluster.install_crds("NodePool", "EC2NodeClass")
    cluster.create(*fleet.fixtures(), *fleet.node_pools(range(5)))
    add_nodes(cluster, range(50))
    cache.memory_when_small(cluster, folder)
    cluster.create(*fleet.node_pools(range(5, 50)))
    with serving(cluster, folder) as service:
        small_cost = admission.review_cost_us(service, folder)

    print(f"Creating {nodes:,} nodes and {nodes * fleet.PODS_PER_NODE:,} pods.", file=sys.stderr)
    add_nodes(cluster, range(50, nodes))
    with serving(cluster, folder) as service:
        if "admission" in parts:
            cost = admission.review_cost_us(service, folder)
            figures = f"{small_cost:.1f} us of CPU, then {cost:.1f} us: {cost / small_cost:.2f}x"
            report(f"Review cost, 50 nodes against {nodes:,}", figures, "1.5x", cost <= 1.5 * small_cost)
            with cache.events_flowing(cluster, folder, nodes, 50):
                admission.beside_opa(cluster, service, folder)
        if "cache" in parts:
            cache.event_to_verdict(cluster, service, folder, nodes)
            cache.memory_through_a_relist(cluster, service)
    if "scheduler" in parts:
        scheduler.throughput(cluster, folder, nodes)
    if "creation" in parts:
        creation.throughput(cluster, folder)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description="See docs/benchmarks.md.")
    parser.add_argument("--only", action="append", choices=PARTS, help="run this part; repeatable")
    parser.add_argument("--nodes", type=int, default=5000, help="the full size, at least 500; each node runs 30 pods")
    parser.add_argument("--traces", type=Path, help="a folder with the CSV files of Alibaba's GPU trace")
    options = parser.parse_args()
    parts = options.only or PARTS
    if missing := [name for name in (*PROGRAMS, "opa", "wrk") if not tool(name)]:
        sys.exit(f"needs {', '.join(missing)}: install micromamba, mamba or conda, then run `make bench`")
    model = next(
        line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line or "CPU part" in line
    )
    print(f"{len(os.sched_getaffinity(0))} cores of{model.partition(':')[2]}, shared by every process.")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "policy.json").write_text(json.dumps(fleet.POLICY))
        if set(parts) & set(AT_FULL_SIZE):
            with control_plane(folder / "large") as cluster:
                on_a_live_cluster(cluster, folder, options.nodes, parts)
        if "placement" in parts:
            mixes = (placement.trace_mixes(options.traces) if options.traces else []) + placement.invented_mixes(folder)
            placement.simulated(mixes)
            with control_plane(folder / "small") as cluster:
                placement.through_the_scheduler(cluster, mixes)
        if "commands" in parts:
            commands.growth(folder, options.nodes)


main()
