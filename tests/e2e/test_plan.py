"""`plan` and `catalog` from the command line, and a plan carried out by a real scheduler."""

from collections import Counter

import pytest

from tests.harness.objects import (
    GPU_TAINT,
    GPU_TOLERATION,
    TIER,
    controller,
    node,
    node_class,
    node_pool,
    of_types,
    pod,
    policy,
)
from tests.harness.process import json_report, plimsoll, refusal, wait_for

ZONE = "topology.kubernetes.io/zone"


def report(*args, status=0):
    return json_report(*args, statuses=[status])


@pytest.fixture
def gpu_cluster(write):
    pool = node_pool("gpu", of_types("g5.xlarge"), labels={TIER: "gpu"}, taints=[GPU_TAINT])
    tier = {"name": "gpu", "nodeSelector": {TIER: "gpu"}, "taints": [GPU_TAINT], "namespaces": ["ml"]}
    objects = write(
        "cluster.json", node_class(), pool, pod("stuck", memory="1Ti", namespace="ml", tolerations=[GPU_TOLERATION])
    )
    return ["--cluster", objects, "--policy", write("policy.json", policy(tiers=[tier]))]


def trainer(namespace, replicas=2):
    return controller("Deployment", pod("train", gpus=1, namespace=namespace, labels={TIER: "gpu"}), replicas=replicas)


def test_given_workloads_are_planned_as_admission_leaves_them(write, gpu_cluster):
    plan = report("plan", write("work.json", trainer("ml"), trainer("web", 1)), *gpu_cluster, status=1)
    assert [(each["name"], each["instanceType"], each["pods"]) for each in plan["launch"]] == [
        ("ml-train-0", "g5.xlarge", ["ml/train-0"]),
        ("ml-train-1", "g5.xlarge", ["ml/train-1"]),
    ]
    assert plan["hourlyCost"] == 2.012
    [denied] = plan["unplaced"]
    assert denied["pod"] == "web/train-0"
    assert "tier-forbidden" in denied["reason"]


def test_pending_pods_are_the_default_and_otherwise_optional(write, gpu_cluster):
    work = write("work.json", trainer("ml"))
    assert "2 of 2 pods placed, with 2 new nodes: $2.01 an hour" in plimsoll("plan", work, *gpu_cluster).stdout
    for args in ([], [work, "--pending"]):
        [stuck] = report("plan", *args, *gpu_cluster, status=1)["unplaced"]
        assert "memory-exceeds-instance" in stuck["reason"]


def test_files_that_make_no_pods_point_to_the_pending_ones(write, gpu_cluster):
    [note] = report("plan", write("class.json", node_class()), *gpu_cluster)["notes"]
    assert "--pending" in note


def test_a_daemon_set_with_no_namespace_replaces_the_one_in_the_namespace_given(write, gpu_cluster):
    def agent(namespace):
        return controller("DaemonSet", pod("agent", memory="4Gi", namespace=namespace, tolerations=[GPU_TOLERATION]))

    def room(*manifests):
        work = write("work.json", trainer("ml", 1), *manifests)
        running = write("running.json", agent("ops"))
        return report("plan", work, "-n", "ops", *gpu_cluster, "--cluster", running)["launch"][0]["room"]["memory"]

    assert room(agent(None)) == room() == room(agent("other")) + (4 << 30)


def test_bad_requests_are_refused(write, gpu_cluster):
    work = write("work.json", trainer("ml", 2_000_000_000))
    for args, message in [
        (["plan", work, *gpu_cluster], "limit of 200000 pods"),
        (["plan", work, "--consolidate", *gpu_cluster], "takes no workloads"),
        (["catalog", "--min-memory", "32"], "give a unit"),
        (["catalog", "--min-cpu", "many"], "not a quantity"),
        (["catalog", "--provider", "acme"], "no catalog"),
        (["catalog", "--pool", "gpus", *gpu_cluster], "the cluster has gpu"),
    ]:
        assert message in refusal(*args)


def test_catalog_lists_with_or_without_the_word_list():
    assert plimsoll("catalog").stdout == plimsoll("catalog", "list").stdout
    types = report("catalog", "--arch", "arm64", "--min-cpu", "64")["instanceTypes"]
    scores = [each["costEfficiency"] for each in types]
    priced = [score for score in scores if score]
    assert scores == sorted(priced) + [None] * (len(scores) - len(priced))
    assert {(each["arch"], each["cpu"] >= 64) for each in types} == {("arm64", True)}


def test_catalog_sizes_ibm_profiles_and_follows_a_pools_node_class(write):
    [profile] = report("catalog", "--type", "bx2-4x16")["instanceTypes"]
    assert (profile["allocatable"]["cpu"], profile["allocatable"]["memory"]) == (3.9, 14860 * 2**20)
    objects = write("cluster.json", node_class(kubelet={"maxPods": 20}), node_pool("p", of_types("m5.large")))
    [only] = report("catalog", "list", "--pool", "p", "--cluster", objects)["instanceTypes"]
    assert (only["name"], only["allocatable"]["pods"]) == ("m5.large", 20)


def test_the_scheduler_fills_the_planned_nodes_and_consolidation_finds_the_spare(cluster):
    cluster.install_crds("NodePool", "EC2NodeClass")
    zones = {"key": ZONE, "operator": "In", "values": ["a", "b", "c"]}
    spread = [
        {
            "maxSkew": 1,
            "topologyKey": ZONE,
            "whenUnsatisfiable": "DoNotSchedule",
            "labelSelector": {"matchLabels": {"app": "web"}},
        }
    ]
    pods = [pod(f"web-{i}", "900m", "1Gi", labels={"app": "web"}, topologySpreadConstraints=spread) for i in range(12)]
    cluster.create(node_class(), node_pool("p", [*of_types("m5.large", "r5.xlarge"), zones]), *pods)
    live = ["--kubeconfig", cluster.kubeconfig]
    launch = report("plan", *live)["launch"]
    assert Counter(each["zone"] for each in launch) == {"a": 2, "b": 2, "c": 2}

    for each in launch:
        labels = {ZONE: each["zone"], "node.kubernetes.io/instance-type": each["instanceType"]}
        cluster.create(node(each["name"], each["room"]["cpu"], each["room"]["memory"], labels=labels))
    cluster.start_scheduler()
    wait_for(lambda: all(cluster.node_of(each) for each in pods), "every pod to be scheduled")
    assert report("plan", *live)["launch"] == []

    cluster.create(node("spare", labels={"node.kubernetes.io/instance-type": "m5.4xlarge"}))
    advice = report("plan", "--consolidate", *live)
    assert [(each["node"], each["action"]) for each in advice["remove"]] == [("spare", "drain")]
    assert advice["hourlySaving"] == 0.768
