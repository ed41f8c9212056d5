"""A real scheduler with Plimsoll as its extender and no webhook, so that only the extender steers."""

import json
from collections import Counter

import pytest

from tests.harness import objects as k
from tests.harness.control_plane import extender_for
from tests.harness.process import wait_for
from tests.harness.service import Service

POLICY = k.policy(tiers=[{"name": "secure", "nodeSelector": {"tier": "secure"}, "namespaces": ["bank"]}])


@pytest.fixture(scope="module")
def service(cluster):
    (cluster.folder / "policy.json").write_text(json.dumps(POLICY))
    urgent = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "urgent"}}
    cluster.create(k.namespace("bank"), {**urgent, "value": 1000})
    running = Service(cluster.folder, "--kubeconfig", cluster.kubeconfig, "--policy", cluster.folder / "policy.json")
    cluster.start_scheduler(extenders=[extender_for(running.url, running.certificate)], percentageOfNodesToScore=100)
    yield running
    running.kill()


@pytest.fixture
def stage(cluster, service, request):
    """Creates nodes and bound pods, waits for Plimsoll to see them, and returns a selector for those nodes."""
    selector = {"test": request.node.name[5:40].strip("_")}

    def create(nodes, pods=()):
        expected = [
            service.metric("plimsoll_nodes") + len(nodes),
            len(pods) + len(cluster.must("GET", "/api/v1/pods")["items"]),
        ]
        for node in nodes:
            node["metadata"]["labels"] |= selector
        cluster.create(*nodes, *pods)
        wait_for(lambda: [service.metric("plimsoll_nodes"), service.metric("plimsoll_pods")] == expected, "the cache")
        return selector

    return create


def test_a_pod_lands_on_its_accelerator_type(cluster, stage):
    here = stage([k.node("a100", gpus=1, product="A100-SXM4-40GB"), k.node("a10", gpus=8, product="NVIDIA-A10")])
    pod = k.pod("typed", gpus=1, labels={k.TYPE: "a10"}, nodeSelector=here)
    cluster.create(pod)
    assert cluster.node_of(pod) == "a10"


def test_a_critical_pool_is_avoided_yet_used_when_it_is_the_only_one(cluster, stage):
    def in_pool(name, pool):
        return k.node(name, cpu=1, labels={"plimsoll.dev/pool": pool})

    # The scheduler alone would choose the empty node of the busy pool.
    full = [in_pool(f"busy-{i}", "busy") for i in range(9)]
    running = [k.pod(f"fills-{i}", cpu=1, nodeName=f"busy-{i}") for i in range(9)]
    here = stage(
        [*full, in_pool("busy-empty", "busy"), in_pool("calm", "calm")],
        [*running, k.pod("half", cpu="500m", nodeName="calm")],
    )
    for name, expected in (("first", "calm"), ("second", "busy-empty")):
        pod = k.pod(name, cpu="400m", nodeSelector=here)
        cluster.create(pod)
        assert cluster.node_of(pod) == expected


def test_a_burst_of_small_jobs_leaves_whole_nodes_whole(cluster, stage):
    here = stage([k.node(f"h100-{i}", cpu=96, gpus=8, product="H100") for i in range(6)])
    pods = [k.pod(f"small-{i}", cpu=4, gpus=1, nodeSelector=here) for i in range(24)]
    cluster.create(*pods)
    assert sorted(Counter(cluster.node_of(pod) for pod in pods).values()) == [8, 8, 8]


def test_shortlisted_replicas_spread_over_nodes_and_zones(cluster, stage):
    zone = "topology.kubernetes.io/zone"
    here = stage([k.node(f"zone{i % 3}-{i}", labels={zone: f"zone{i % 3}"}) for i in range(105)])
    (owner,) = cluster.create(k.controller("ReplicaSet", k.pod("web")))
    pods = [k.pod(f"web-{i}", labels={"app": "web"}, nodeSelector=here) for i in range(30)]
    for pod in pods:
        reference = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web", "uid": owner["metadata"]["uid"]}
        pod["metadata"]["ownerReferences"] = [{**reference, "controller": True}]
    cluster.create(*pods)
    nodes = [cluster.node_of(pod) for pod in pods]
    assert len(set(nodes)) == 30 and sorted(Counter(node[:5] for node in nodes).values()) == [10, 10, 10]


def test_preemption_evicts_nothing_on_a_forbidden_node(cluster, stage):
    nodes = [k.node("vault", cpu=4, labels={"tier": "secure"}), k.node("open", cpu=4)]
    # One victim on the forbidden node is cheaper for the scheduler than two on the other.
    protected = k.pod("protected", cpu=4, namespace="bank", nodeName="vault")
    here = stage(nodes, [protected, *(k.pod(f"victim-{i}", cpu=2, nodeName="open") for i in range(2))])
    pod = k.pod("urgent", cpu=4, priorityClassName="urgent", nodeSelector=here)
    cluster.create(pod)
    assert cluster.node_of(pod) == "open"
    assert "deletionTimestamp" not in cluster.get(protected)["metadata"]


def test_pods_still_schedule_with_plimsoll_stopped(cluster, service, stage):
    here = stage([k.node("last")])
    assert service.stop() == 0, service.log()[-4000:]
    pod = k.pod("unsteered", nodeSelector=here)
    cluster.create(pod)
    assert cluster.node_of(pod) == "last"
