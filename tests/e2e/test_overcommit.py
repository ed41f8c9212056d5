"""Batch and mid resources on a real control plane: published, scheduled against, and withdrawn."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.harness import objects as k
from tests.harness.accounts import kubeconfig_with, rule
from tests.harness.control_plane import extender_for
from tests.harness.process import json_report, wait_for

BATCH_CPU, BATCH_MEMORY = "kubernetes.io/batch-cpu", "kubernetes.io/batch-memory"
LEASE = "/apis/coordination.k8s.io/v1/namespaces/default/leases/plimsoll-overcommit"


def timestamp(age):
    return (datetime.now(UTC) - timedelta(seconds=age)).strftime("%Y-%m-%dT%H:%M:%SZ")


def metric(name, cpu, age=0):
    used = {"resources": k.amounts(cpu, "5Gi")}
    return {
        "apiVersion": "slo.koordinator.sh/v1alpha1",
        "kind": "NodeMetric",
        "metadata": {"name": name},
        "status": {"updateTime": timestamp(age), "nodeMetric": {"nodeUsage": used, "systemUsage": used}},
    }


def topology(name):
    size = k.amounts(10, "50Gi").items()
    resources = [{"name": each, "capacity": amount, "allocatable": amount} for each, amount in size]
    return {
        "apiVersion": "topology.node.k8s.io/v1alpha1",
        "kind": "NodeResourceTopology",
        "metadata": {"name": name},
        "zones": [{"name": f"node-{zone}", "type": "Node", "resources": resources} for zone in (0, 1)],
    }


def batch_pod(name, millicores, **spec):
    pod = k.pod(name, **spec)
    size = {BATCH_CPU: str(millicores)}
    pod["spec"]["containers"][0]["resources"] = {"requests": size, "limits": size}
    return pod


@pytest.fixture
def add(cluster):
    """Creates objects for one test. Nodes have 20 cores and 100Gi, so an idle one lends 12 cores and 65Gi."""
    added = []

    def create(*manifests):
        manifests = [k.node(each, 20, "100Gi") if isinstance(each, str) else each for each in manifests]
        added.extend(manifests)
        cluster.create(*manifests)

    yield create
    cluster.stop_scheduler()
    for each in added:
        cluster.delete(each)


@pytest.fixture(scope="module", autouse=True)
def crds(cluster):
    cluster.install_crds("NodeMetric", "NodeResourceTopology", "NodeMetrics", "PodMetrics")


@pytest.fixture(scope="module")
def account(cluster):
    """A kubeconfig that can read, and has beyond that only the rights that docs/overcommit.md lists."""
    return kubeconfig_with(
        cluster,
        "publisher",
        rule("*", "*", "list", "watch"),
        rule("", "nodes/status", "patch"),
        rule("topology.node.k8s.io", "noderesourcetopologies", "get", "update"),
        rule("coordination.k8s.io", "leases", "create", "get", "update"),
    )


@pytest.fixture
def publisher(account, serve):
    return lambda: serve("--kubeconfig", account, "--publish-overcommit", "--lease-namespace=default")


def published(cluster, name, resource=BATCH_CPU):
    status = cluster.get(k.node(name))["status"]
    assert status["capacity"].get(resource) == status["allocatable"].get(resource)
    return status["allocatable"].get(resource)


def in_zones(cluster, name, resource=BATCH_CPU):
    zones = cluster.get(topology(name))["zones"]
    return [each["allocatable"] for zone in zones for each in zone["resources"] if each["name"] == resource]


def test_values_are_published_damped_and_withdrawn_when_the_metric_goes_stale(cluster, add, publisher):
    add("a", "b", metric("a", "1500m"), metric("b", "1500m"), topology("a"))
    service = publisher()
    wait_for(lambda: published(cluster, "a") == published(cluster, "b") == "10500", "the first values")
    assert published(cluster, "a", BATCH_MEMORY) == str(60 << 30)
    wait_for(lambda: in_zones(cluster, "a") == ["5250", "5250"], "the zones' values")

    cluster.patch(metric("a", 0), metric("a", "1900m"))  # 4% less, and seen no later than b's change.
    cluster.patch(metric("b", 0), metric("b", "5500m"))
    wait_for(lambda: published(cluster, "b") == "6500", "a large change")
    assert published(cluster, "a") == "10500"

    cluster.patch(metric("a", 0), metric("a", "1900m", age=899))  # Valid now; only time makes it stale.
    wait_for(lambda: published(cluster, "a") is None, "the reset")
    wait_for(lambda: in_zones(cluster, "a") == ["0", "0"], "the zones' reset")
    assert set(cluster.get(k.node("a"))["status"]["allocatable"]) == {"cpu", "memory", "pods"}
    assert in_zones(cluster, "a", "cpu") == ["10", "10"]
    assert service.metric("plimsoll_overcommit_writes_total", result="failed") == 0


def test_one_replica_writes_and_the_other_takes_over(cluster, add, publisher):
    add("a", metric("a", "1500m"))
    replicas = [publisher(), publisher()]
    wait_for(lambda: published(cluster, "a") == "10500", "the first value")
    follower, leader = sorted(replicas, key=lambda each: each.metric("plimsoll_overcommit_leader"))
    assert [each.metric("plimsoll_overcommit_leader") for each in (follower, leader)] == [0, 1]
    assert follower.metric("plimsoll_overcommit_writes_total") == 0
    first = cluster.must("GET", LEASE)["spec"]["holderIdentity"]

    assert leader.stop() == 0
    cluster.patch(metric("a", 0), metric("a", "5500m"))
    wait_for(lambda: published(cluster, "a") == "6500", "the other replica's value")
    assert cluster.must("GET", LEASE)["spec"]["holderIdentity"] not in ("", first)


def test_the_lease_of_a_replica_that_died_is_taken_once_it_expires(cluster, publisher):
    cluster.call("DELETE", LEASE)
    # By its own clock, the holder has years left.
    spec = {"holderIdentity": "dead", "leaseDurationSeconds": 1, "renewTime": "2099-01-01T00:00:00.000000Z"}
    cluster.must("POST", LEASE.rpartition("/")[0], {"metadata": {"name": "plimsoll-overcommit"}, "spec": spec})
    service = publisher()
    wait_for(lambda: service.metric("plimsoll_overcommit_leader") == 1, "the takeover")


def test_the_metrics_api_stands_in_for_koordinator(cluster, add, publisher):
    common = {"apiVersion": "metrics.k8s.io/v1beta1", "timestamp": timestamp(0)}
    pod = k.pod("quiet", cpu=8, nodeName="a")
    add("a", pod, {**common, "kind": "NodeMetrics", "metadata": {"name": "a"}, "usage": k.amounts("2500m", "1Gi")})
    add({**common, "kind": "PodMetrics", "metadata": pod["metadata"], "containers": [{"usage": k.amounts(2, "1Gi")}]})
    report = json_report("capacity", "--kubeconfig", cluster.kubeconfig)
    assert report["nodes"][0]["overcommit"]["cpu"]["batch"] == 12 - 0.5 - 2
    publisher()
    wait_for(lambda: published(cluster, "a") == "9500", "a value that counts the pod's usage")


def test_a_batch_pod_is_bound_where_there_is_reclaimable_room_now(cluster, add, serve):
    # Every node still advertises an idle node's value, so only the extender can tell them apart.
    metrics = [metric("busy", 11), metric("stale", 0, age=1000), metric("tight", 7), metric("roomy", 1)]
    for each in metrics:
        node = k.node(each["metadata"]["name"], 20, "100Gi")
        node["status"]["capacity"][BATCH_CPU] = node["status"]["allocatable"][BATCH_CPU] = "12000"
        add(node, each)
    service = serve("--kubeconfig", cluster.kubeconfig)
    pod = batch_pod("batch", 4000)

    def passing():
        reply = service.post("/filter", {"Pod": pod, "NodeNames": ["busy", "stale", "tight", "roomy"]})
        return reply["NodeNames"]

    wait_for(lambda: set(passing()) == {"tight", "roomy"}, "the extender to see the metrics")
    cluster.start_scheduler(extenders=[extender_for(service.url, service.certificate)])
    add(pod)
    assert cluster.node_of(pod) == "roomy"


def test_admission_denies_only_more_than_an_idle_node_could_lend(write):
    busy = write("cluster.json", k.node("a", 20, "100Gi"), metric("a", 19))
    pods = write("pods.json", batch_pod("most", 12000), batch_pod("more", 12001))
    results = json_report("check", "--cluster", busy, pods)["results"]
    assert [(each["verdict"], each["allowed"]) for each in results] == [("later", True), ("never", False)]
