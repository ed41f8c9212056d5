"""The chart on a real API server. The tests share one release, and each upgrades it to what it needs."""

import base64
import json
import os
import re
import shlex
import subprocess

import pytest
import yaml

from tests.harness import objects as k
from tests.harness.accounts import is_allowed
from tests.harness.admission import dry_run
from tests.harness.control_plane import MERGE_PATCH
from tests.harness.process import PLIMSOLL, ROOT, Process, free_port, plimsoll, tool, wait_for
from tests.harness.relay import own_address
from tests.harness.release import CHART, HOST, NAMESPACE, SECRET, WEBHOOKS, ImageReplica, Replica, running_release

TOO_BIG = {"memory": "900Ti"}
ACCOUNT = f"system:serviceaccount:{NAMESPACE}:plimsoll"


@pytest.fixture(scope="module")
def cluster(cluster_for_helm):
    return cluster_for_helm


@pytest.fixture(scope="module")
def release(cluster):
    cluster.install_crds("NodePool", "NodeClaim", "NodeOverlay", "EC2NodeClass", "NodeMetric", "NodeResourceTopology")
    cluster.install_crds("NodeMetrics", "PodMetrics")
    cluster.create(k.namespace(NAMESPACE, {"pod-security.kubernetes.io/enforce": "restricted"}))
    cluster.create(k.node("plain", cpu=8), k.node("gpu", cpu=64, memory="512Gi", gpus=8, product="NVIDIA-H100"))
    with running_release(cluster) as installed:
        yield installed


def assert_reads_every_kind(replica):
    wait_for(lambda: replica.metric("plimsoll_cache_state", state="loading") == 0, "every kind to be listed")
    assert replica.metric("plimsoll_cache_state", state="forbidden") == 0, replica.log()
    assert replica.metric("plimsoll_cache_trusted") == 1


def test_replicas_that_start_together_agree_on_one_certificate(release):
    secret = release.secret()
    assert sorted(secret) == ["ca.crt", "ca.key", "tls.crt", "tls.key"]
    assert release.bundles() == {secret["ca.crt"]}
    assert {each.certificate_served() for each in release.replicas} == {secret["tls.crt"]}
    assert sum(len(each.log_lines("certificates written")) for each in release.replicas) == 1
    assert not any("PRIVATE KEY" in each.log() or each.pod.token in each.log() for each in release.replicas)


def test_the_command_in_the_notes_shows_a_denial(cluster, release):
    command = release.helm("get", "notes", "plimsoll").stdout.rpartition("kubectl")[2]
    assert "memory-exceeds-instance" in cluster.kubectl(*shlex.split(command.replace("\\\n", ""))).stderr


def test_the_role_covers_what_is_read_and_no_other_secret(cluster, release):
    assert_reads_every_kind(release.replicas[0])
    assert is_allowed(cluster, ACCOUNT, verb="get", resource="secrets", name="plimsoll-tls", namespace=NAMESPACE)
    hooks = {"resource": "mutatingwebhookconfigurations", "group": "admissionregistration.k8s.io"}
    for request in (
        {"verb": "get", "resource": "secrets", "name": "other", "namespace": NAMESPACE},
        {"verb": "list", "resource": "secrets", "namespace": NAMESPACE},
        {"verb": "create", "resource": "secrets", "namespace": NAMESPACE},
        {"verb": "list", "resource": "configmaps"},
        {"verb": "patch", "resource": "nodes"},
        {"verb": "patch", "name": "other", **hooks},
    ):
        assert not is_allowed(cluster, ACCOUNT, **request), request


def test_b2_webhooks_are_narrow_quick_and_open(cluster, release):
    for hook in (hook for path in WEBHOOKS for hook in cluster.must("GET", path)["webhooks"]):
        assert (hook["failurePolicy"], hook["timeoutSeconds"]) == ("Ignore", 2)
        for rule in hook["rules"]:
            assert "*" not in json.dumps([rule["apiGroups"], rule["resources"], rule["operations"]])
            assert not {"leases", "nodes"} & set(rule["resources"])
            assert "DELETE" not in rule["operations"]
            assert "pods" not in rule["resources"] or rule["operations"] == ["CREATE"]
    assert dry_run(cluster, k.controller("Deployment", k.pod("big", **TOO_BIG)))[0] == 403


def test_an_upgrade_leaves_the_secret_and_the_bundle_alone(cluster, release):
    before = release.secret()
    release.uplink.flowing.clear()  # So that no replica can hide a wipe by mending it.
    release.upgrade(webhook={"timeoutSeconds": 3})
    assert cluster.must("GET", WEBHOOKS[0])["webhooks"][0]["timeoutSeconds"] == 3
    assert (release.secret(), release.bundles()) == (before, {before["ca.crt"]})
    release.uplink.flowing.set()


def test_a_wiped_secret_and_bundle_come_back_the_same(cluster, release):
    before = release.secret()
    cluster.must("PATCH", SECRET, {"data": None}, MERGE_PATCH)
    for path in WEBHOOKS:
        wipe = [{"op": "remove", "path": "/webhooks/0/clientConfig/caBundle"}]
        cluster.must("PATCH", path, wipe, "application/json-patch+json")
    wait_for(lambda: (release.secret(), release.bundles()) == (before, {before["ca.crt"]}), "the repair", every=0.2)
    release.wait_answering()


@pytest.mark.skipif(os.geteuid() != 0, reason="chroot needs root")
def test_the_images_files_run_the_charts_arguments_as_the_charts_user(release):
    if "san.so" in subprocess.run(["ldd", PLIMSOLL], capture_output=True, text=True).stdout:
        pytest.skip("sanitizers need /proc")
    replica = release.run(ImageReplica(release.pod()))
    assert (replica.root / "var/lib/dpkg/status.d/libssl3").exists()
    replica.wait_ready()
    assert not replica.review(k.pod("big", **TOO_BIG))["allowed"]


def test_b1_failing_closed_spares_the_namespaces_that_recovery_needs(cluster, release):
    deployment = k.controller("Deployment", k.pod("scaled"), replicas=3)
    cluster.create(k.namespace("cni"), deployment)
    release.upgrade(webhook={"failurePolicy": "Fail", "excludeNamespaces": ["cni"]})
    release.service.ports = []
    release.service.drop_connections()
    wait_for(lambda: "failed calling webhook" in dry_run(cluster, k.pod("any"))[1].get("message", ""), "the outage")
    assert dry_run(cluster, k.pod("any", namespace="kube-system"))[0] == 201
    assert dry_run(cluster, k.pod("any", namespace="cni"))[0] == 201
    # This also shows that the chart's pod meets the restricted Pod Security Standard.
    own = {**k.pod("own", namespace=NAMESPACE), "spec": release.replicas[0].pod.spec}
    assert dry_run(cluster, own)[0] == 201
    assert "PodSecurity" in dry_run(cluster, k.pod("lax", namespace=NAMESPACE))[1]["message"]
    cluster.patch(deployment, {"spec": {"replicas": 0}})
    release.service.ports = [each.port for each in release.replicas]


def test_b10_a_self_managed_scheduler_is_heard_only_with_its_certificate(cluster, release, tmp_path):
    if not own_address():
        pytest.skip("needs an address other than loopback")
    assert plimsoll("certs", "--out", tmp_path / "clients", "--name=scheduler", "--host=kube-scheduler").returncode == 0
    own = {"clientCA": (tmp_path / "clients/ca.crt").read_text(), "folder": str(tmp_path)}
    release.upgrade(webhook={}, extender={"mode": "selfManaged", "selfManaged": own})
    release.replace_replicas()
    (replica,) = release.replicas
    (tmp_path / "ca.crt").write_text(release.secret()["ca.crt"])
    configuration = yaml.safe_load(release.scheduler_configuration())
    (extender,) = configuration["extenders"]
    assert extender["nodeCacheCapable"] and "bindVerb" not in extender

    def call(*flags):
        address = "{}:{port}:{clusterIP}".format(HOST, **release.values["service"])
        command = ["curl", "-s", "--noproxy", "*", "--cacert", tmp_path / "ca.crt", "--resolve", address, *flags]
        url = f"https://{HOST}:{release.service.port}/filter"
        return subprocess.run([*command, "-d", "{}", url], capture_output=True, text=True).stdout

    assert plimsoll("certs", "--out", tmp_path / "strangers").returncode == 0
    assert "only loopback peers" in call()
    assert "only loopback peers" in call(
        "--cert", tmp_path / "strangers/tls.crt", "--key", tmp_path / "strangers/tls.key"
    )

    for name in ("scheduler.crt", "scheduler.key"):
        (tmp_path / "clients" / name).rename(tmp_path / name)
    cluster.start_scheduler(**configuration)
    (pod,) = cluster.create(k.pod("steered", cpu=1, memory="1Gi"))
    assert cluster.node_of(pod) == "plain"  # The scheduler alone prefers the emptier node.
    assert replica.metric("plimsoll_requests_total", route="prioritize", code="200") >= 1
    cluster.stop_scheduler()


def test_the_second_scheduler_runs_on_its_own_account(cluster, release):
    port = free_port()
    policy = {"scheduling": {"schedulerName": "plimsoll"}}
    release.upgrade(extender={"mode": "secondScheduler"}, ports={"https": port}, policy=policy)
    release.replace_replicas()
    pod = release.pod("plimsoll-scheduler")
    assert dry_run(cluster, {**k.pod("own", namespace=NAMESPACE), "spec": pod.spec})[0] == 201
    assert plimsoll(*pod.args("certs")).returncode == 0
    sidecar = release.run(Replica(pod, port))
    sidecar.wait_ready()
    assert_reads_every_kind(sidecar)

    path = pod.folder / "scheduler" / "scheduler.yaml"
    configuration = yaml.safe_load(pod.localise("kube-scheduler", path.read_text()))
    path.write_text(json.dumps({**configuration, "clientConnection": {"kubeconfig": str(pod.kubeconfig)}}))
    flags = [*pod.args("kube-scheduler"), "--bind-address=127.0.0.1", f"--secure-port={free_port()}"]
    scheduler = release.run(Process([tool("kube-scheduler"), *flags], pod.folder / "scheduler.log"))
    (created,) = cluster.create(k.pod("second", cpu=1, memory="1Gi"))
    assert created["spec"]["schedulerName"] == "plimsoll"
    assert cluster.node_of(created) == "plain"
    assert sidecar.metric("plimsoll_requests_total", route="prioritize", code="200") >= 1
    assert "forbidden" not in scheduler.log()
    scheduler.kill()
    sidecar.kill()


def test_an_existing_secret_and_the_optional_roles(cluster, release, tmp_path):
    assert plimsoll("certs", "--out", tmp_path / "own", "--host", HOST).returncode == 0
    files = {name: (tmp_path / "own" / name).read_bytes() for name in ("ca.crt", "tls.crt", "tls.key")}
    data = {name: base64.b64encode(text).decode() for name, text in files.items()}
    cluster.create(
        {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "own", "namespace": NAMESPACE}, "data": data}
    )
    release.upgrade(
        "--force-conflicts",  # The caBundle passes from the replicas to Helm.
        certificates={"mode": "existing", "existingSecret": "own", "caBundle": files["ca.crt"].decode()},
        extender={},
        policy={},
        policyFile=(ROOT / "examples" / "policy.yaml").read_text(),
        page={"mode": "portForward"},
        overcommit={"publish": True},
    )
    release.replace_replicas()
    assert_reads_every_kind(release.replicas[0])
    assert "tier-forbidden" in dry_run(cluster, k.pod("tiered", labels={k.TIER: "gpu"}))[1]["message"]
    lease = f"/apis/coordination.k8s.io/v1/namespaces/{NAMESPACE}/leases/plimsoll-overcommit"
    wait_for(lambda: cluster.call("GET", lease)[0] == 200, "the publisher's lease")
    assert not is_allowed(cluster, ACCOUNT, verb="get", resource="secrets", name="own", namespace=NAMESPACE)


def test_the_alerts_and_the_dashboard_name_only_metrics_that_exist(release):
    (replica,) = release.replicas
    files = "".join(path.read_text() for path in (CHART / "files").iterdir())
    used = {name.removesuffix("_bucket") for name in re.findall(r"plimsoll_\w+", files)}
    served = set(re.findall(r"^# TYPE (\w+)", replica.ops("/metrics")[1], re.MULTILINE))
    assert used - served == {"plimsoll_pool_blocked"}  # It appears after a failed launch.
    manual = (ROOT / "docs" / "operations.md").read_text()
    assert not [name for name in served if f"`{name}`" not in manual]


def test_a_policy_file_takes_over_from_policy_keys_as_the_manual_says(release):
    release.upgrade(policy={"mode": "warn"}, policyFile="")
    switch = ["--reset-then-reuse-values", "--set=policy=null", f"--set-file=policyFile={ROOT}/examples/policy.yaml"]
    for flags in (switch, switch, ["--reuse-values", "--set=replicas=3"]):  # Helm keeps the null the second time.
        assert "in enforce mode" in release.helm("upgrade", "plimsoll", CHART, *flags).stdout


def test_uninstall_leaves_no_webhook_behind(cluster, release):
    release.helm("uninstall", "plimsoll")
    assert [cluster.call("GET", path)[0] for path in WEBHOOKS] == [404, 404]
