"""Faults on a real control plane, under load. The webhook fails closed, so that no failed call goes unseen."""

import contextlib
import json
import socket
import ssl
import threading
import time

import pytest

from tests.harness import objects as k
from tests.harness.admission import dry_run
from tests.harness.control_plane import MERGE_PATCH, extender_for
from tests.harness.process import plimsoll, wait_for
from tests.harness.release import HOST, SECRET, running_release

POLICY = {"tiers": [{"name": "gpu", "nodeSelector": {k.TIER: "gpu"}, "namespaces": ["ml-*"]}]}
FORBIDDEN = k.pod("forbidden", labels={k.TIER: "gpu"})
EXPIRY = "plimsoll_certificate_expiry_timestamp_seconds"


@pytest.fixture(scope="module")
def cluster(cluster_for_helm):
    return cluster_for_helm


@pytest.fixture(scope="module")
def release(cluster):
    cluster.create(k.node("small"), k.node("tiered", labels={k.TIER: "gpu"}))
    with running_release(
        cluster,
        policy=POLICY,
        webhook={"failurePolicy": "Fail", "timeoutSeconds": 10},
        certificates={"days": 0.0004},  # 35 s, so that renewals go on during the first tests.
        shutdownDelaySeconds=1,
    ) as installed:
        yield installed


class Load:
    """Dry-run creations through the API server: pods that fit must be admitted, and a forbidden one refused."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.fitting = [k.pod("fits", memory="1Gi")]
        self.wrong = []
        self.answers = 0
        self.api_may_be_down = False
        self.done = threading.Event()
        self.threads = [threading.Thread(target=self.run) for _ in range(3)]

    def run(self):
        while not self.done.wait(0.02):
            for pod in [*self.fitting, FORBIDDEN]:
                excused = self.api_may_be_down
                try:
                    status, reply = dry_run(self.cluster, pod)
                except ConnectionError as error:
                    status, reply = 0, str(error)
                if "tier-forbidden" in str(reply) if pod is FORBIDDEN else status == 201:
                    self.answers += 1
                elif status == 201 or "webhook" in str(reply) or not (excused or self.api_may_be_down):
                    self.wrong.append((pod["metadata"]["name"], status, reply))

    def settle(self):
        target = self.answers + 30
        wait_for(lambda: self.answers >= target or self.wrong, "more answers")


@pytest.fixture
def load(cluster, release):
    running = Load(cluster)
    for thread in running.threads:
        thread.start()
    try:
        running.settle()
        yield running
        running.settle()
    finally:
        running.done.set()
        for thread in running.threads:
            thread.join()
    assert not running.wrong, f"{len(running.wrong)} wrong, first {running.wrong[0]}"


@contextlib.contextmanager
def new_connections(release):
    """Kept connections would hide a bad certificate, so this shakes hands as the API server would, again and again."""
    failures, done = [], threading.Event()

    def run():
        while not done.wait(0.05):
            for replica in release.replicas:
                bundles = release.bundles()
                failures.extend(error for bundle in bundles if (error := handshake(replica.port, bundle)))

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
    assert not failures


def handshake(port, bundle):
    try:
        with socket.create_connection(("127.0.0.1", port)) as plain:
            ssl.create_default_context(cadata=bundle).wrap_socket(plain, server_hostname=HOST).close()
    except OSError as error:
        return error
    return None


def wait_trusted(release, trusted):
    release.wait_all(lambda each: each.metric("plimsoll_cache_trusted") == trusted, f"trust to be {trusted}")


def grow_unseen(cluster, release, load, memory):
    """Adds the only node that fits a pod, while the replicas cannot know. That pod must not be denied from here on."""
    wait_trusted(release, 0)
    cluster.create(k.node(f"with-{memory.lower()}", memory=memory))
    load.fitting.append(k.pod("needs-the-new-node", memory=memory))
    assert release.replicas[0].review(k.pod("huge", memory="900Ti"))["warnings"][0].startswith("verdict-unknown")
    load.settle()


def wait_converged(cluster, release):
    wait_trusted(release, 1)
    for kind in ("nodes", "pods"):
        truth = len(cluster.must("GET", f"/api/v1/{kind}")["items"])
        release.wait_all(lambda each, name=f"plimsoll_{kind}", truth=truth: each.metric(name) == truth, kind)
    release.wait_answering()


def test_b3_the_authority_and_the_certificate_rotate(cluster, release, load):
    before = release.secret()
    started = time.time()
    with new_connections(release):
        cluster.must("PATCH", SECRET, {"data": {"ca.key": None}}, MERGE_PATCH)
        wait_for(lambda: release.secret()["ca.crt"].count("BEGIN") == 2, "both authorities", every=0.1)
        assert release.secret()["tls.crt"] == before["tls.crt"]
        wait_for(lambda: all(before["ca.crt"] not in each for each in release.bundles()), "one authority", every=0.1)
    assert {each.certificate_served() for each in release.replicas} == {release.secret()["tls.crt"]}
    for replica in release.replicas:
        assert started + 349 < replica.metric(EXPIRY, certificate="ca") < time.time() + 351
        assert time.time() < replica.metric(EXPIRY, certificate="serving") < time.time() + 36


def test_a_rolling_restart_drains(release, load):
    for old in release.replicas.copy():
        release.scale_up(1)
        old.popen.terminate()
        wait_for(lambda old=old: old.ops("/readyz")[0] == 503, "the replica to turn unready")
        time.sleep(0.3)  # A pod leaves its Service some time after it gets the signal.
        release.withdraw(old)
        assert old.popen.wait(30) == 0
        assert old.log_lines("finding")


def test_a_broken_policy_is_reported_and_the_last_good_one_stays(release, load):
    release.upgrade(policy={"teirs": []})
    release.wait_all(lambda each: each.metric("plimsoll_policy_valid") == 0, "the report")
    load.settle()
    (line,) = release.replicas[0].log_lines("cannot reload the policy; the last good one stays")
    assert "policy.yaml:3" in line["error"] and "teirs" in line["error"]
    release.upgrade(policy=POLICY)
    release.wait_all(lambda each: each.metric("plimsoll_policy_valid") == 1, "the mended policy")


@pytest.fixture(scope="module")
def lasting_certificates(cluster, release):
    """For tests that cut the replicas off for longer than the short ones last."""
    release.upgrade(certificates={})
    for replica in release.replicas:
        replica.kill()
    cluster.must("PATCH", SECRET, {"data": None}, MERGE_PATCH)
    release.replace_replicas(2)


@pytest.mark.usefixtures("lasting_certificates")
def test_b6_a_partition_gives_unknown_and_delays_no_answer(cluster, release, load):
    release.uplink.flowing.clear()
    grow_unseen(cluster, release, load, "1Ti")
    assert all(each.ops("/readyz")[0] == 200 for each in release.replicas)
    release.uplink.flowing.set()
    wait_converged(cluster, release)


@pytest.mark.usefixtures("lasting_certificates")
def test_b9_a_restart_expires_the_watches_and_missed_deletions_vanish(cluster, release, load):
    ghost, node = cluster.create(k.pod("ghost", nodeName="small"), k.node("ghost"))
    wait_converged(cluster, release)
    release.uplink.ports = []
    release.uplink.drop_connections()
    cluster.delete(ghost)
    cluster.delete(node)
    grow_unseen(cluster, release, load, "2Ti")

    load.api_may_be_down = True
    cluster.apiserver.kill()
    cluster.apiserver.start()
    cluster.wait_ready()
    load.settle()
    load.api_may_be_down = False
    resumed = cluster.must("GET", f"/api/v1/pods?watch=true&resourceVersion={ghost['metadata']['resourceVersion']}")
    assert resumed["object"]["code"] == 410
    release.uplink.ports = [cluster.port]
    wait_converged(cluster, release)


@pytest.mark.usefixtures("lasting_certificates")
def test_revoked_permissions_give_unknown_until_they_return(cluster, release, load):
    path = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/plimsoll"
    subjects = cluster.must("GET", path)["subjects"]
    cluster.must("PATCH", path, {"subjects": []}, MERGE_PATCH)
    release.uplink.drop_connections()  # The API server lets an open watch run on.
    release.wait_all(lambda each: each.metric("plimsoll_cache_state", kind="Node", state="forbidden"), "the refusal")
    grow_unseen(cluster, release, load, "3Ti")
    cluster.must("PATCH", path, {"subjects": subjects}, MERGE_PATCH)
    wait_converged(cluster, release)


@pytest.fixture(scope="module")
def scheduling(cluster, release, lasting_certificates):
    """Fails open from here on, and has a scheduler call the first replica."""
    release.upgrade(webhook={})
    replica = release.replicas[0]
    authority = cluster.folder / "ca.crt"
    authority.write_text(release.secret()["ca.crt"])
    extender = extender_for(f"https://127.0.0.1:{replica.port}", authority)
    extender["tlsConfig"]["serverName"] = HOST
    cluster.start_scheduler(extenders=[extender])
    (first,) = cluster.create(k.pod("first"))
    cluster.node_of(first)
    assert replica.metric("plimsoll_requests_total", route="filter", code="200") >= 1


def test_findings_are_logged_and_false_denials_counted(cluster, release, scheduling):
    release.upgrade(policy={"mode": "audit"})
    doomed, stays = k.pod("doomed", memory="4Ti"), k.pod("stays-pending", memory="900Ti")
    release.wait_all(lambda each: each.review(doomed, dryRun=True)["allowed"], "audit mode")
    fits, _, _ = cluster.create(k.pod("fits"), doomed, stays)

    def total(name):
        return sum(each.metric(name) for each in release.replicas)

    def lines(message):
        return [line for each in release.replicas for line in each.log_lines(message) if line["name"] == "doomed"]

    (line,) = wait_for(lambda: [each for each in lines("finding") if each["dryRun"] == "false"], "the audit line")
    expected = {"rule": "memory-exceeds-instance", "action": "audit", "verdict": "never", "user": "admin"}
    assert expected.items() <= line.items() and "at most" in line["fix"]
    assert total("plimsoll_false_denials_total") == 0

    cluster.create(k.node("unforeseen", memory="5Ti"))
    assert cluster.node_of(doomed) == "unforeseen"
    cluster.patch(doomed, {"metadata": {"labels": {"seen": "twice"}}})
    cluster.delete(fits)
    remaining = len(cluster.must("GET", "/api/v1/pods")["items"])
    release.wait_all(lambda each: each.metric("plimsoll_pods") == remaining, "the later events")
    assert total("plimsoll_false_denials_total") == 1
    assert (
        wait_for(lambda: lines("a pod that was judged never to fit got a node"), "its line")[0]["node"] == "unforeseen"
    )


def test_b11_with_both_replicas_killed_pods_are_created_and_scheduled(cluster, release, scheduling, write):
    pods = []
    for index in range(20):
        if index == 5:
            for replica in release.replicas:
                replica.kill()
        pods += cluster.create(k.pod(f"outage-{index}", cpu="100m"))
    assert all(cluster.node_of(pod) for pod in pods)

    intruder = k.pod("intruder", nodeSelector={k.TIER: "gpu"})
    cluster.create(intruder)
    assert cluster.node_of(intruder) == "tiered"
    policy = write("policy.json", k.policy(**POLICY))
    report = plimsoll("analyze", "--kubeconfig", cluster.kubeconfig, "--policy", policy, "-o", "json")
    assert any(
        "intruder" in json.dumps(each) for each in json.loads(report.stdout)["findings"] if each["severity"] != "ok"
    )
