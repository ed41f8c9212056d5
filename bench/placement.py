"""GPU demand left unplaced: in `plimsoll simulate`, and in a fill through the real scheduler."""

import csv
import json
import random
from collections import Counter
from pathlib import Path

from bench.fleet import Json
from bench.tools import report
from tests.harness import objects as k
from tests.harness.control_plane import ControlPlane, extender_for
from tests.harness.process import plimsoll, wait_for
from tests.harness.service import Service

# The weights were tuned on every 12th and every 5th node of the trace, with seeds 1 to 6.
EVERY = 11
SEED = 101
PRODUCT = "nvidia.com/gpu.product"
MOST_ALLOCATED = {
    "type": "MostAllocated",
    "resources": [{"name": "cpu", "weight": 1}, {"name": "memory", "weight": 1}, {"name": k.GPU, "weight": 10}],
}

Mix = tuple[str, Path, Path, int]  # A name, a node list, a pod list, and the step through the node list.


def invented_mixes(folder: Path) -> list[Mix]:
    """Machines and jobs unlike the trace's, which nothing was tuned on."""
    dice = random.Random(SEED)
    machines = [
        "192000,2000000,8,H100",
        "96000,1100000,8,A100",
        "48000,190000,4,A10G",
        "16000,64000,1,L4",
        "64000,256000,0,",
    ]
    nodes = folder / "nodes.csv"
    nodes.write_text("\n".join(["cpu_milli,memory_mib,gpu,model", *dice.choices(machines, [3, 3, 4, 3, 3], k=140)]))
    mixes = []
    for name, weights, picky in (
        ("serving", [1, 12, 3, 1, 0.5], 0),
        ("training", [1.0, 4, 2, 2, 2], 0),
        ("typed", [1.0, 8, 2, 2, 1], 0.3),
    ):
        rows = ["cpu_milli,memory_mib,num_gpu,gpu_spec"]
        for gpus in dice.choices([0, 1, 2, 4, 8], weights, k=2000):
            models = (
                dice.choice(["H100", "A100", "H100|A100"] + ["A10G|L4"] * (gpus < 8))
                if gpus and dice.random() < picky
                else ""
            )
            cores, gibibytes = dice.choice([2, 4, 8, 11, 14]), dice.choice([8, 16, 32, 45, 60])
            rows.append(f"{cores * 1000 * max(gpus, 1)},{gibibytes * 1024 * max(gpus, 1)},{gpus},{models}")
        (folder / f"{name}.csv").write_text("\n".join(rows))
        mixes.append((name, nodes, folder / f"{name}.csv", 1))
    return mixes


def trace_mixes(traces: Path) -> list[Mix]:
    nodes = traces / "openb_node_list_all_node.csv"
    return [
        (name, nodes, traces / f"openb_pod_list_{name}.csv", EVERY) for name in ("default", "multigpu50", "gpuspec33")
    ]


def compare(measure: str, unplaced: Counter[str], judged: bool) -> None:
    ours = unplaced["Plimsoll"]
    met = ours <= min(unplaced["LeastAllocated"] / 10, unplaced["MostAllocated"] / 2, unplaced.get("FGD", ours))
    report(
        measure,
        ", ".join(f"{name} {count}" for name, count in unplaced.items()),
        "1/10, 1/2, 1",
        met if judged else None,
    )


def simulated(mixes: list[Mix]) -> None:
    total: Counter[str] = Counter()
    for name, nodes, pods, every in mixes:
        result = plimsoll(
            "simulate", pods, "--nodes", nodes, "--every", every, "--runs", 10, "--seed", SEED, "-o", "json"
        )
        unplaced: Counter[str] = Counter()
        for row in json.loads(result.stdout)["results"]:
            unplaced[row["policy"]] += row["unplacedGpus"]
        compare(f"  {name}", unplaced, False)
        total.update(unplaced)
    compare("Unplaced GPUs, simulated", total, True)


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def pods_to_fill(path: Path, gpus: int) -> list[Json]:
    rows = rows_of(path)
    random.Random(SEED).shuffle(rows)
    pods = []
    for number, row in enumerate(rows):
        if gpus == 0 or int(row["num_gpu"]) > gpus:
            continue
        gpus -= int(row["num_gpu"])
        pods.append(
            k.pod(f"job-{number}", row["cpu_milli"] + "m", row["memory_mib"] + "Mi", int(row["num_gpu"]) or None)
        )
        if row.get("gpu_spec"):
            term = {"matchExpressions": [{"key": PRODUCT, "operator": "In", "values": row["gpu_spec"].split("|")}]}
            required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
            pods[-1]["spec"]["affinity"] = {"nodeAffinity": required}
    return pods


def fill(cluster: ControlPlane, pods: list[Json], configuration: Json) -> int:
    """Creates the pods in one burst, with the scheduler running. Returns the GPUs of those that stay Pending."""
    cluster.start_scheduler(**configuration)
    cluster.node_of(cluster.create(k.pod("first"))[0])
    cluster.create(*pods)

    def pending() -> list[Json]:
        return cluster.must("GET", "/api/v1/pods?fieldSelector=spec.nodeName%3D")["items"]

    wait_for(lambda: all(pod["status"].get("conditions") for pod in pending()), "the scheduler", 120, 0.3)
    unplaced = sum(int(pod["spec"]["containers"][0]["resources"]["limits"].get(k.GPU, 0)) for pod in pending())
    cluster.stop_scheduler()
    cluster.must("DELETE", "/api/v1/namespaces/default/pods?gracePeriodSeconds=0")
    return unplaced


def through_the_scheduler(cluster: ControlPlane, mixes: list[Mix]) -> None:
    service = Service(cluster.folder, "--kubeconfig", cluster.kubeconfig)
    packing = [{"pluginConfig": [{"name": "NodeResourcesFit", "args": {"scoringStrategy": MOST_ALLOCATED}}]}]
    configurations: dict[str, Json] = {
        "LeastAllocated": {},
        "MostAllocated": {"profiles": packing},
        "Plimsoll": {"extenders": [extender_for(service.url, service.certificate)]},
    }
    total: Counter[str] = Counter()
    try:
        for name, nodes, pods, every in mixes:
            rows = rows_of(nodes)[::every]
            for number, row in enumerate(rows):
                cluster.create(
                    k.node(
                        f"node-{number}",
                        row["cpu_milli"] + "m",
                        row["memory_mib"] + "Mi",
                        int(row["gpu"]) or None,
                        row["model"],
                    )
                )
            gpus = sum(int(row["gpu"]) for row in rows)
            unplaced = Counter(
                {each: fill(cluster, pods_to_fill(pods, gpus), fields) for each, fields in configurations.items()}
            )
            compare(f"  {name}, {len(rows)} nodes, {gpus} GPUs", unplaced, False)
            total.update(unplaced)
            cluster.must("DELETE", "/api/v1/nodes")
    finally:
        service.kill()
    compare("Unplaced GPUs, real scheduler", total, True)
