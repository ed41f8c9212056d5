"""The fit engine against kube-scheduler, node for node."""

import json
import os
import random
from pathlib import Path

from tests.harness.control_plane import collection_of
from tests.harness.process import json_report, wait_for
from tests.harness.random_pods import random_node, random_pod
from tests.harness.recording_extender import RecordingExtender


def feasible_by_plimsoll(write, nodes, pods):
    """For each pod, the nodes that would each give the verdict `now` as a cluster of one."""
    manifests = write("pods.json", *pods)
    feasible = [[] for _ in pods]
    for node in sorted(nodes, key=lambda each: each["metadata"]["name"]):
        report = json_report("check", manifests, "--cluster", write("node.json", node))
        for names, each in zip(feasible, report["results"], strict=True):
            if each["verdict"] == "now":
                names.append(node["metadata"]["name"])
    return feasible


def test_random_pods_fit_where_the_live_scheduler_says(cluster, write):
    dice = random.Random(int(os.environ.get("PLIMSOLL_SEED", "1")))
    nodes = [random_node(dice, f"node-{i:02}") for i in range(14)]
    overhead = {"podFixed": {"cpu": "80m", "memory": "100Mi"}}
    sandbox = {"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "sandbox"}}
    cluster.create(*nodes, {**sandbox, "handler": "sandbox", "overhead": overhead})
    names = [node["metadata"]["name"] for node in nodes]
    # Plimsoll reads each pod as it was written, so its defaulting is compared too.
    drafts = [random_pod(dice, f"pod-{i}", names) for i in range(500)]
    pods = [pod for pod in drafts if cluster.call("POST", collection_of(pod), pod)[0] == 201]

    def all_tried():
        return all(pod["status"].get("conditions") for pod in cluster.must("GET", "/api/v1/pods")["items"])

    with RecordingExtender() as recorder:
        cluster.start_scheduler(extenders=[recorder.config], podInitialBackoffSeconds=60, podMaxBackoffSeconds=60)
        wait_for(all_tried, "the scheduler to try every pod", 120, 0.5)
        cluster.stop_scheduler()
        recorder.shutdown()

    expected = [recorder.feasible.get(pod["metadata"]["name"], []) for pod in pods]
    assert sum(map(bool, expected)) > 200 and sum(not each for each in expected) > 30
    for pod, ours, theirs in zip(pods, feasible_by_plimsoll(write, nodes, pods), expected, strict=True):
        assert ours == theirs, json.dumps(pod["spec"])


if "PLIMSOLL_ORACLES" in os.environ:

    def test_recorded_cases(write):
        folder = Path(os.environ["PLIMSOLL_ORACLES"]) / "kube-scheduler"
        nodes = [{"kind": "Node", **each} for each in json.loads((folder / "nodes.json").read_text())["items"]]
        cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text().splitlines()]
        ours = feasible_by_plimsoll(write, nodes, [{"kind": "Pod", **case["pod"]} for case in cases])
        assert cases and ours == [sorted(case["feasible"]) for case in cases]
