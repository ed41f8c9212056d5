"""analyze, explain and the findings on /metrics, against a real API server."""

import copy
import json

import pytest
import yaml

from tests.harness import objects as k
from tests.harness.control_plane import collection_of
from tests.harness.process import ROOT, plimsoll, wait_for
from tests.harness.service import Service

EXAMPLES = ROOT / "examples"
POLICY = ("--policy", EXAMPLES / "policy.yaml")


def report(command, *args, **options):
    run = plimsoll(command, "-o", "json", *POLICY, *args, **options)
    assert run.returncode in (0, 1), run.stderr
    return json.loads(run.stdout)


def findings(*args):
    return {(each["analyzer"], each["subject"]): each for each in report("analyze", *args)["findings"]}


def dry_run(cluster, manifest):
    return cluster.call("POST", collection_of(manifest) + "?dryRun=All", manifest)


def reader(cluster, name, *resources):
    """The kubeconfig of a user who may list only these."""
    accounts = "/api/v1/namespaces/default/serviceaccounts"
    cluster.must("POST", accounts, {"metadata": {"name": name}})
    rbac = "/apis/rbac.authorization.k8s.io/v1"
    rules = [{"apiGroups": ["*"], "resources": resources, "verbs": ["list"]}]
    cluster.must("POST", f"{rbac}/clusterroles", {"metadata": {"name": name}, "rules": rules})
    subjects = [{"kind": "ServiceAccount", "name": name, "namespace": "default"}]
    binding = {"metadata": {"name": name}, "roleRef": {"kind": "ClusterRole", "name": name}, "subjects": subjects}
    cluster.must("POST", f"{rbac}/clusterrolebindings", binding)
    token = cluster.must("POST", f"{accounts}/{name}/token", {"spec": {}})["status"]["token"]
    path = cluster.write_kubeconfig(name, {"token": token})
    wait_for(lambda: "without Node:" not in plimsoll("analyze", "--kubeconfig", path).stderr, "the role to apply")
    return path


@pytest.fixture(scope="module")
def live(cluster):
    """The example's pools and nodes, and pods that were made while no webhook ran."""
    cluster.create_example()
    intruder = k.pod("intruder", gpus=1, namespace="web", labels={k.TYPE: "a10g"}, nodeName="a10g-1")
    intruder["spec"]["tolerations"] = [k.GPU_TOLERATION]
    cluster.create(
        intruder,
        k.pod("innocent", cpu=1, namespace="web", nodeName="compute-1"),
        k.pod("oversized", memory="9Ti", namespace="web"),
        k.controller("Deployment", k.pod("shop", cpu=2, namespace="web", labels={k.TIER: "compute"}), replicas=3),
    )
    return ("--kubeconfig", cluster.kubeconfig)


@pytest.fixture(scope="module")
def service(cluster, live):
    running = Service(cluster.folder, *live, *POLICY, "--analysis-seconds=0.2")
    cluster.register_webhook(running.url + "/mutate", running.certificate, "Mutating")
    cluster.register_webhook(running.url + "/validate", running.certificate)
    wait_for(lambda: dry_run(cluster, k.pod("probe", memory="9Ti"))[0] == 403, "the validating webhook")
    probe = k.pod("probe", labels={k.TIER: "compute"})
    wait_for(lambda: "nodeSelector" in dry_run(cluster, probe)[1]["spec"], "the mutating webhook")
    yield running
    assert running.stop() == 0, running.log()[-4000:]


def test_analyze_reads_a_live_cluster(live):
    found = findings(*live)
    assert found["capacity-utilization", "NodePool/gpu-a10g"]["severity"] == "critical"
    assert found["idle-accelerators", "NodePool/gpu-h100"]["values"]["idleDevices"] == 24
    assert "memory-exceeds-instance" in found["pending-pods", "Pod/web/oversized"]["message"]
    assert [subject for analyzer, subject in found if analyzer == "policy-violations"] == ["Pod/web/intruder"]
    assert found["coverage", "Kind/NodeClaim"]["values"] == {"state": "absent"}


def test_text_is_worst_first_and_the_status_follows_it():
    run = plimsoll("analyze", "--example")
    order = ["critical", "warning", "info", "ok"]
    headings = [line.split()[0] for line in run.stdout.splitlines() if line[:1].isalpha()]
    assert (run.returncode, headings[0]) == (1, "critical")
    assert headings == sorted(headings, key=order.index)
    assert "\x1b" not in run.stdout
    assert plimsoll("analyze", "--example", "--analyzer=idle-accelerators").returncode == 0
    assert plimsoll("analyze", "--example", "--analyzer=idle-accelerators", "--strict").returncode == 1
    assert findings("--example", "--warning=10")["capacity-utilization", "NodePool/compute"]["severity"] == "warning"
    assert plimsoll("analyze", "--example", "--warning=95").returncode == 2


def test_a_user_who_cannot_list_pods_gets_a_partial_report(cluster, live):
    path = reader(cluster, "no-pods", "nodes", "nodepools", "ec2nodeclasses", "daemonsets", "configmaps")
    found = findings("--kubeconfig", path)
    assert found["coverage", "Kind/Pod"]["fix"] == "Grant list on pods."
    assert found["tier-mapping", "NodePool/gpu-h100"]["severity"] == "ok"
    assert not {"idle-accelerators", "pending-pods", "policy-violations"} & {analyzer for analyzer, _ in found}
    assert "This report is partial: cannot read pods (forbidden)" in plimsoll("analyze", "--kubeconfig", path).stdout
    run = plimsoll("explain", "--kubeconfig", path, "-n", "web", "oversized")
    assert run.returncode == 2
    assert "cannot list pods (forbidden)" in run.stderr


def test_a_user_who_cannot_list_pools_is_told_nothing_false(cluster, live):
    limited = ("--kubeconfig", reader(cluster, "no-pools", "nodes", "pods"))
    assert findings(*limited)["pending-pods", "Pod/web/oversized"]["values"]["verdict"] == "unknown"
    explanation = report("explain", *limited, "-n", "web", "oversized")
    assert {row["verdict"] for row in explanation["pools"]} == {"unknown"}
    assert "nodepools (forbidden)" in explanation["missing"]
    checked = report("check", *limited, EXAMPLES / "pods" / "too-much-memory.yaml")
    assert checked["results"][0]["allowed"]
    assert "nodepools (forbidden)" in checked["missing"]


def test_explain_finds_a_workload_in_the_cluster(live):
    explanation = report("explain", *live, "-n", "web", "deploy/shop")
    best = explanation["pools"][0]
    assert (explanation["replicas"], best["pool"], best["verdict"], best["usable"]) == (3, "compute", "now", True)
    assert 0 < best["hourlyCost"] < best["nodePrice"]
    assert report("explain", *live, "-n", "web", "innocent")["runningOn"] == "compute-1"
    run = plimsoll("explain", *live, "deploy/shop")
    assert (run.returncode, run.stderr) == (2, 'plimsoll: no unfinished Deployment "shop" in namespace "default"\n')


def test_explain_picks_one_workload_from_many():
    assert "name one of" in plimsoll("explain", "--example", EXAMPLES / "pods").stderr
    assert report("explain", "--example", "-f", EXAMPLES / "pods", "notebook-large")["verdict"] == "never"


def edited(pod, edits):
    pod = copy.deepcopy(pod)
    spec = pod["spec"]
    for edit in edits:
        op, key, value = edit["op"], edit["key"], edit["value"]
        if op == "set-label":
            pod["metadata"]["labels"][key] = value
        elif op == "set-selector":
            spec["nodeSelector"][key] = value
        elif op == "remove-selector":
            del spec["nodeSelector"][key]
        elif op == "add-toleration":
            spec.setdefault("tolerations", []).append({each: edit[each] for each in edit if each != "op"})
        else:
            assert op == "set-request"
            [container] = [each for each in spec["containers"] if each["name"] == edit["container"]]
            for amounts in container["resources"].values():
                amounts[key] = value
    return pod


@pytest.mark.parametrize(
    "pod",
    [
        yaml.safe_load((EXAMPLES / "pods" / "too-much-memory.yaml").read_text()),
        yaml.safe_load((EXAMPLES / "pods" / "too-many-gpus.yaml").read_text()),
        k.pod("untyped", gpus=1, namespace="ml-training"),
        k.pod("misspelt", gpus=1, namespace="ml-training", labels={k.TIER: "gpus", k.TYPE: "h1000"}),
        k.pod("selective", cpu=500, nodeSelector={"rack": "r9", "kubernetes.io/arch": "arm64"}),
        k.pod("shut-out", cpu=1, namespace="web", labels={k.TIER: "gpu"}),
    ],
    ids=lambda pod: pod["metadata"]["name"],
)
def test_each_suggested_fix_gets_the_pod_admitted(cluster, live, service, pod):
    assert dry_run(cluster, pod)[0] == 403
    rows = [row for row in report("explain", *live, "-", stdin=json.dumps(pod))["pools"] if row["edits"]]
    assert rows
    for row in rows:
        status, reply = dry_run(cluster, edited(pod, row["edits"]))
        assert status == 201, (row["fix"], reply)


def test_serve_exports_findings_and_follows_the_cluster(cluster, service):
    wait_for(lambda: service.metric("plimsoll_policy_violating_pods", rule="tier-forbidden") == 1, "the analysis")
    assert service.metric("plimsoll_pending_pods", verdict="never") == 1
    assert service.metric("plimsoll_pool_idle_accelerators", pool="gpu-h100") == 24
    assert service.metric("plimsoll_pool_finding_severity", analyzer="capacity-utilization", pool="gpu-a10g") == 3
    assert "intruder" not in service.ops("/metrics")[1]
    untainted = k.node_pool("untainted", k.of_types("g5.xlarge"))
    critical = {"analyzer": "tier-mapping", "severity": "critical"}
    cluster.create(untainted)
    wait_for(lambda: service.metric("plimsoll_analysis_findings", **critical) == 1, "the new finding")
    cluster.delete(untainted)
    wait_for(lambda: service.metric("plimsoll_analysis_findings", **critical) == 0, "the finding to clear")
