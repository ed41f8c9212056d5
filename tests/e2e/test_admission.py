"""The main job: a real API server asks Plimsoll, and a real scheduler is steered by it."""

import json

import pytest
import yaml

from tests.harness import objects as k
from tests.harness.admission import dry_run, register_webhooks
from tests.harness.control_plane import extender_for
from tests.harness.process import ROOT, wait_for
from tests.harness.service import Service

PODS = ROOT / "examples" / "pods"
RULES = [
    {
        "apiGroups": [""],
        "apiVersions": ["v1"],
        "operations": ["CREATE", "UPDATE"],
        "resources": ["pods", "pods/resize"],
    },
    {
        "apiGroups": ["apps", "karpenter.sh"],
        "apiVersions": ["v1"],
        "operations": ["CREATE", "UPDATE"],
        "resources": ["*"],
    },
]


@pytest.fixture(scope="module")
def service(cluster):
    cluster.create_example()
    running = Service(cluster.folder, "--kubeconfig", cluster.kubeconfig, "--policy", ROOT / "examples" / "policy.yaml")
    register_webhooks(cluster, running, RULES)
    cluster.start_scheduler(extenders=[extender_for(running.url, running.certificate)])
    yield running
    assert running.stop() == 0, running.log()[-4000:]


pytestmark = pytest.mark.usefixtures("service")


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("too-many-gpus", ["accelerator-count-exceeds-node", "Request at most 1", 'use pool "gpu-']),
        ("wrong-tier", ["tier-forbidden", 'namespace "web" may not use tier "gpu"', "use tier compute"]),
        ("too-much-memory", ["memory-exceeds-instance", "30Gi + 2574Mi sidecars = 33294Mi", "at most 26743Mi"]),
    ],
)
def test_kubectl_shows_each_denial_with_its_fix(cluster, file, expected):
    result = cluster.kubectl("apply", "-f", PODS / f"{file}.yaml")
    assert result.returncode == 1
    for text in expected:
        assert text in result.stderr


def test_the_fixed_pod_is_admitted_and_bound_to_its_accelerator(cluster):
    pod = yaml.safe_load((PODS / "too-much-memory.yaml").read_text())
    pod["spec"]["containers"][0]["resources"]["limits"]["memory"] = "26744Mi"
    assert dry_run(cluster, pod)[0] == 403
    pod["spec"]["containers"][0]["resources"]["limits"]["memory"] = "26743Mi"
    assert cluster.kubectl("apply", "-f", "-", stdin=json.dumps(pod)).returncode == 0
    assert cluster.node_of(pod).startswith("a10g-")


def test_a_type_alone_gets_one_device_and_lands_on_its_tier(cluster):
    pod = k.pod("typed", namespace="ml-training", labels={k.TIER: "gpu", k.TYPE: "NVIDIA-H100-80GB-HBM3"})
    (stored,) = cluster.create(pod)
    assert stored["spec"]["containers"][0]["resources"]["limits"] == {k.GPU: "1"}
    assert cluster.node_of(pod).startswith("h100-")


def test_a_node_pool_edit_changes_the_verdict(cluster):
    pool = k.node_pool("edited", k.of_types("m6i.large"), labels={"team": "edited"})
    pod = k.pod("wants-room", memory="20Gi", nodeSelector={"team": "edited"})
    cluster.create(pool)
    wait_for(lambda: "memory-exceeds-instance" in dry_run(cluster, pod)[1].get("message", ""), "the new pool")
    cluster.patch(pool, {"spec": {"template": {"spec": {"requirements": k.of_types("m6i.4xlarge")}}}})
    wait_for(lambda: dry_run(cluster, pod)[0] == 201, "the edit")


def test_b4_updates_that_leave_the_pod_alone_pass_once_it_would_be_denied(cluster):
    pool = k.node_pool("doomed", k.of_types("m6i.4xlarge"), labels={"team": "doomed"})
    pod = k.pod("stays", memory="20Gi", nodeSelector={"team": "doomed"})
    pod["metadata"]["finalizers"] = ["example.com/hold"]
    deployment = k.controller("Deployment", pod, replicas=3)
    cluster.create(pool)
    wait_for(lambda: dry_run(cluster, pod)[0] == 201, "the new pool")
    cluster.create(pod, deployment)

    shrink = {"spec": {"template": {"spec": {"requirements": k.of_types("m6i.large")}}}}
    edit = ["patch", "nodepool", "doomed", "--type=merge", "-p", json.dumps(shrink)]
    wait_for(
        lambda: "2 workloads would fit on no node" in cluster.kubectl(*edit, "--dry-run=server").stderr, "a warning"
    )
    assert cluster.kubectl(*edit).returncode == 0
    wait_for(lambda: dry_run(cluster, pod)[0] == 403, "the edit")

    cluster.patch(deployment, {"spec": {"replicas": 1}, "metadata": {"labels": {"note": "edited"}}})
    assert cluster.kubectl("set", "image", "deployment/stays", "main=other").returncode == 1
    cluster.delete(pod)
    cluster.patch(pod, {"metadata": {"finalizers": None}})
    cluster.delete(deployment)


def test_a_resize_is_judged_against_the_pods_own_node(cluster):
    pod = k.pod("resized", cpu=1, memory="1Gi")
    cluster.create(pod)
    cluster.node_of(pod)
    cluster.patch(pod, {"status": {"containerStatuses": [{"name": "main", "resources": {}}]}}, "/status")

    def resize(memory):
        change = {"spec": {"containers": k.pod("resized", cpu=1, memory=memory)["spec"]["containers"]}}
        return cluster.kubectl("patch", "pod", "resized", "--subresource=resize", "-p", json.dumps(change))

    assert resize("8Gi").returncode == 0
    assert 'memory-exceeds-instance: needs 100Gi, but node "compute-' in resize("100Gi").stderr


def test_a_template_that_could_be_mended_only_warns(cluster):
    deployment = k.controller("Deployment", k.pod("early", nodeSelector={"team": "not-yet"}))
    result = cluster.kubectl("apply", "-f", "-", stdin=json.dumps(deployment))
    assert result.returncode == 0
    assert "Warning: selector-unsatisfiable" in result.stderr
