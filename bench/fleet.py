"""A seeded cluster of any size, and the pods that are sent to it."""

import random
from collections.abc import Iterator
from typing import Any

from tests.harness import objects as k

Json = dict[str, Any]

PODS_PER_NODE = 30
TEAMS = 200
DISTINCT_PODS = 5000  # Of those that are sent to admission.
AWS = "karpenter.k8s.aws/instance-"
# By instance type: (cores, allocatable MiB, GPUs, GPU name)
CPU_TYPES = {
    "m6i.8xlarge": (32, 118312, 0, ""),
    "c6i.16xlarge": (64, 112779, 0, ""),
    "r6i.8xlarge": (32, 239554, 0, ""),
}
GPU_TYPES = {
    "p5.48xlarge": (192, 1938410, 8, "h100"),
    "g5.12xlarge": (48, 173400, 4, "a10g"),
    "g6.24xlarge": (96, 355262, 4, "l4"),
}
GPU_NAMES = [size[3] for size in GPU_TYPES.values()]

POLICY = k.policy(
    accelerators={"requireType": True},
    sidecars={"memory": "2574Mi", "containers": ["istio-proxy", "executor", "nginx"]},
    tiers=[
        {"name": "compute", "nodeSelector": {k.TIER: "compute"}},
        {"name": "gpu", "nodeSelector": {k.TIER: "gpu"}, "taints": [k.GPU_TAINT], "namespaces": ["ml-*"]},
    ],
)


def is_gpu_pool(number: int) -> bool:
    return number % 5 == 0


def namespace_of(team: int) -> str:
    return f"ml-{team}" if team % 4 == 0 else f"team-{team}"


def node_pools(numbers: range) -> Iterator[Json]:
    """Open-ended: a CPU pool allows some 900 instance types."""
    for number in numbers:
        gpu = is_gpu_pool(number)
        category = {"key": AWS + "category", "operator": "In", "values": ["g", "p"] if gpu else ["c", "m", "r"]}
        generation = {"key": AWS + "generation", "operator": "Gt", "values": [str(2 + number % 3)]}
        labels = {k.TIER: "gpu" if gpu else "compute", "example.com/group": f"group-{number}"}
        yield k.node_pool(f"pool-{number}", [category, generation], labels, [k.GPU_TAINT] if gpu else [])


def fixtures() -> Iterator[Json]:
    yield k.node_class(amiSelectorTerms=[{"alias": "al2023@latest"}])
    yield from (k.namespace(namespace_of(team)) for team in range(TEAMS))
    for number in range(6):
        agent = k.pod(f"agent-{number}", "50m", "128Mi", namespace="kube-system", tolerations=[{"operator": "Exists"}])
        yield k.controller("DaemonSet", agent)


def node(number: int) -> Json:
    pool = number % 50
    gpu = is_gpu_pool(pool)
    name, (cores, memory, gpus, model) = list((GPU_TYPES if gpu else CPU_TYPES).items())[number // 50 % 3]
    labels = {
        "kubernetes.io/arch": "amd64",
        "kubernetes.io/os": "linux",
        "topology.kubernetes.io/region": "us-east-1",
        "topology.kubernetes.io/zone": "us-east-1" + "abc"[number // 7 % 3],
        "node.kubernetes.io/instance-type": name,
        "karpenter.sh/nodepool": f"pool-{pool}",
        "karpenter.sh/capacity-type": "on-demand",
        AWS + "family": name.partition(".")[0],
        AWS + "size": name.partition(".")[2],
        AWS + "category": name[0],
        AWS + "cpu": str(cores),
        k.TIER: "gpu" if gpu else "compute",
        "example.com/group": f"group-{pool}",
        **({AWS + "gpu-name": model, AWS + "gpu-count": str(gpus)} if gpu else {}),
    }
    address = f"ip-10-{number // 250}-{number % 250}-7.ec2.internal"
    return k.node(address, cores, f"{memory}Mi", gpus or None, labels=labels, taints=[k.GPU_TAINT] if gpu else [])


def running_pods(number: int) -> Iterator[Json]:
    """Replicas of some ten thousand workloads at full size. One in ten has a label of its own, as in a StatefulSet."""
    host = node(number)["metadata"]["name"]
    dice = random.Random(number)
    for slot in range(PODS_PER_NODE):
        app = dice.randrange(10_000)
        gpus = 1 if is_gpu_pool(number % 50) and slot < number // 50 % 4 else None
        name = f"workload-{app}-7d9c6b5f4-{number:x}x{slot}"
        labels = {"app": f"workload-{app}", "pod-template-hash": "7d9c6b5f4"}
        if app % 10 == 0:
            labels["statefulset.kubernetes.io/pod-name"] = name
        if gpus:
            labels[k.TYPE] = GPU_NAMES[number // 50 % 3]
        team = app % TEAMS // 4 * 4 if is_gpu_pool(number % 50) else app % TEAMS
        pod = k.pod(
            name, f"{100 + app % 70 * 10}m", f"{256 + app % 1500}Mi", gpus, namespace_of(team), labels, nodeName=host
        )
        pod["spec"]["tolerations"] = [k.GPU_TOLERATION] if gpus else []
        owner: Json = {
            "apiVersion": "apps/v1",
            "kind": "ReplicaSet",
            "name": f"workload-{app}-7d9c6b5f4",
            "controller": True,
        }
        pod["metadata"]["ownerReferences"] = [{**owner, "uid": f"00000000-0000-4000-8000-{app:012}"}]
        yield pod


def new_pod(number: int, faulty: bool = False) -> Json:
    """A three-container pod as it is after mutation, of about the size that reaches a webhook. No two are alike."""
    dice = random.Random(number)
    fault = dice.choice(["no type", "unknown type", "count", "tier", "toleration", "memory"]) if faulty else ""
    gpu = fault not in ("", "memory") or dice.random() < 0.4
    tier = "gpu" if gpu else "compute"
    team = dice.randrange(TEAMS // 4) * 4 + (1 if fault == "tier" or not gpu else 0)
    labels = {"app": f"service-{number}", "version": f"v{number % 7}", k.TIER: tier}
    if gpu and fault != "no type":
        labels[k.TYPE] = "h10" if fault == "unknown type" else dice.choice(GPU_NAMES)
    memory = f"{dice.randrange(5000, 9000)}Gi" if fault == "memory" else f"{dice.randrange(256, 16000)}Mi"
    gpus = (16 if fault == "count" else dice.choice([1, 1, 1, 2, 4])) if gpu else None
    pod = k.pod(f"service-{number}", f"{dice.randrange(100, 4000)}m", memory, gpus, namespace_of(team), labels)
    spec = pod["spec"]
    spec["nodeSelector"] = {k.TIER: tier}
    spec["tolerations"] = [
        {"key": f"node.kubernetes.io/{state}", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
        for state in ("not-ready", "unreachable")
    ] + ([k.GPU_TOLERATION] if gpu and fault != "toleration" else [])
    if dice.random() < 0.3:
        zones = {"key": "topology.kubernetes.io/zone", "operator": "In", "values": ["us-east-1a", "us-east-1b"]}
        terms = {"nodeSelectorTerms": [{"matchExpressions": [zones]}]}
        spec["affinity"] = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}
    for name in ("istio-proxy", "executor"):
        spec["containers"].append(
            {**k.pod(name, "100m", f"{dice.randrange(64, 512)}Mi")["spec"]["containers"][0], "name": name}
        )
    spec["volumes"] = [{"name": f"volume-{i}", "emptyDir": {}} for i in range(4)]
    for container in spec["containers"]:
        container["env"] = [{"name": f"SETTING_{i}", "value": f"{dice.getrandbits(128):x}"} for i in range(18)]
        container["volumeMounts"] = [{"name": f"volume-{i}", "mountPath": f"/var/run/data/{i}"} for i in range(4)]
        container["readinessProbe"] = {"httpGet": {"path": "/ready", "port": 8080}, "periodSeconds": 10}
    return pod
