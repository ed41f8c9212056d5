"""Pods a second through the real scheduler: alone, with an extender that does nothing, and with Plimsoll."""

import collections
import json
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from bench import fleet
from bench.fleet import Json
from bench.tools import ADMIN, collect_garbage, create_all, do_nothing, report, serving
from tests.harness import objects as k
from tests.harness.control_plane import ControlPlane, extender_for
from tests.harness.process import make_certificate

NAMESPACE = "ml-scheduled"
PODS = f"/api/v1/namespaces/{NAMESPACE}/pods"
WAITING_PER_NODE = {"jobs": 0.5, "replicas": 0.2}  # So that each takes the scheduler some ten seconds.
GROUP = 20
ROUNDS = 5


def pending_pod(kind: str, number: int) -> Json:
    """They come in groups, a third of which take a GPU each. Jobs have the higher priority, and so go first."""
    group = number // GROUP
    name, labels = f"{kind}-{number}", {"app": f"{kind}-{group}"}
    spec: Json = {"priorityClassName": "jobs"} if kind == "jobs" else {}
    if group % 3:
        return k.pod(name, f"{100 + group * 37 % 900}m", "1Gi", None, NAMESPACE, labels, **spec)
    labels[k.TYPE] = model = fleet.GPU_NAMES[group // 3 % 3]
    spec |= {"tolerations": [k.GPU_TOLERATION], "nodeSelector": {fleet.AWS + "gpu-name": model}}
    return k.pod(name, 2, f"{4 + group % 8}Gi", 1, NAMESPACE, labels, **spec)


def create_workload(cluster: ControlPlane, nodes: int) -> list[Json]:
    """Creates what the pods refer to, and returns them. The scheduler spreads those that a ReplicaSet owns."""
    priority = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "jobs"}, "value": 1}
    cluster.create(k.namespace(NAMESPACE), priority)
    jobs, replicas = (
        [pending_pod(kind, i) for i in range(int(share * nodes))] for kind, share in WAITING_PER_NODE.items()
    )
    for first in range(0, len(replicas), GROUP):
        template = pending_pod("replicas", first)
        template["metadata"]["name"] = template["metadata"]["labels"]["app"]
        (created,) = cluster.create(k.controller("ReplicaSet", template))
        owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "controller": True}
        owner |= {key: created["metadata"][key] for key in ("name", "uid")}
        for pod in replicas[first : first + GROUP]:
            pod["metadata"]["ownerReferences"] = [owner]
    return jobs + replicas


@dataclass
class Binding:
    at: float
    group: str
    node: str


def bind_all(cluster: ControlPlane, pods: list[Json], extenders: list[Json]) -> list[Binding]:
    """All the pods wait before the scheduler starts."""
    create_all(cluster, ([pod] for pod in pods))
    version = cluster.must("GET", PODS + "?limit=1")["metadata"]["resourceVersion"]
    watch = cluster.connect(timeout=300)
    watch.request("GET", f"{PODS}?watch=true&resourceVersion={version}", headers={"Authorization": ADMIN})
    collect_garbage(cluster)
    # Not ignorable, so that an extender that fails cannot look fast.
    cluster.start_scheduler(extenders=[{**each, "ignorable": False, "httpTimeout": "30s"} for each in extenders])
    bound: dict[str, Binding] = {}
    for line in watch.getresponse():
        pod = json.loads(line)["object"]
        assert "nodeName" in pod["spec"], pod["status"]
        binding = Binding(time.monotonic(), pod["metadata"]["labels"]["app"], pod["spec"]["nodeName"])
        bound.setdefault(pod["metadata"]["name"], binding)
        if len(bound) == len(pods):
            break
    watch.close()
    cluster.stop_scheduler()
    cluster.must("DELETE", PODS + "?gracePeriodSeconds=0")
    return list(bound.values())


def rate_of(kind: str, bindings: list[Binding]) -> float:
    """The first tenth warms the scheduler up, and is not timed."""
    times = [each.at for each in bindings if each.group.startswith(kind)]
    times = times[len(times) // 10 :]
    return (len(times) - 1) / (times[-1] - times[0])


def spread_of(bindings: list[Binding], zones: dict[str, str]) -> str:
    """Of a ReplicaSet's pods, on average: how many share its fullest node, and its fullest zone."""
    groups = collections.defaultdict(list)
    for each in bindings:
        if each.group.startswith("replicas"):
            groups[each.group].append(each.node)
    on_node = statistics.mean(max(collections.Counter(nodes).values()) for nodes in groups.values())
    in_zone = statistics.mean(max(collections.Counter(map(zones.get, nodes)).values()) for nodes in groups.values())
    return f"{on_node:.1f} and {in_zone:.1f}"


def throughput(cluster: ControlPlane, folder: Path, nodes: int) -> None:
    pods = create_workload(cluster, nodes)
    certificate, _ = make_certificate(folder)
    alone, idle, ours = [], [], []
    for _ in range(ROUNDS):
        alone.append(bind_all(cluster, pods, []))
        with do_nothing(folder) as url:
            idle.append(bind_all(cluster, pods, [extender_for(url, certificate)]))
        with serving(cluster, folder) as service:
            ours.append(bind_all(cluster, pods, [extender_for(service.url, certificate)]))
    for kind in WAITING_PER_NODE:
        none, nothing, rate = (statistics.median(rate_of(kind, each) for each in arm) for arm in (alone, idle, ours))
        figures = f"Plimsoll {rate:.0f}, do-nothing {nothing:.0f} ({rate / nothing:.2f}x), "
        figures += f"none {none:.0f} ({100 * rate / none:.0f}%)"
        report(
            f"Pods scheduled a second, {kind}", figures, "1.3x and 70%", rate >= 1.3 * nothing and rate >= 0.7 * none
        )
    metadata = (fleet.node(number)["metadata"] for number in range(nodes))
    zones = {each["name"]: each["labels"]["topology.kubernetes.io/zone"] for each in metadata}
    figures = f"Plimsoll {spread_of(ours[-1], zones)}, none {spread_of(alone[-1], zones)}"
    report(f"  of {GROUP} replicas, most on a node and in a zone", figures)
