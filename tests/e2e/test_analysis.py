"""analyze, explain and the findings on /metrics, against a real API server."""

import copy
import json

import pytest
import yaml

from tests.harness import objects as k
from tests.harness.accounts import reader
from tests.harness.admission import dry_run, register_webhooks
from tests.harness.process import ROOT, json_report, plimsoll, refusal, wait_for
from tests.harness.service import Service

EXAMPLES = ROOT / "examples"
POLICY = ("--policy", EXAMPLES / "policy.yaml")


def report(command, *args, **options):
    return json_report(command, *POLICY, *args, **options)


def findings(*args):
    return {(each["analyzer"], each["subject"]): each for each in report("analyze", *args)["findings"]}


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
    register_webhooks(cluster, running)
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


def test_without_pods_no_node_is_called_empty_and_no_report_passes_for_whole(cluster, live, tmp_path):
    limited = ("--kubeconfig", reader(cluster, "nodes-only", "nodes"))
    (tmp_path / "dump.yaml").write_text(plimsoll("snapshot", *limited).stdout)
    pod = EXAMPLES / "pods" / "good.yaml"
    for source in (limited, ("--cluster", tmp_path / "dump.yaml")):
        for command in (["plan"], ["plan", "--consolidate"], ["explain", "-n", "web", "oversized"]):
            assert "cannot list pods (forbidden)" in refusal(*command, *source)
        for command in (["capacity"], ["plan", pod], ["simulate", pod]):
            assert "This report is partial: cannot read pods" in plimsoll(*command, *source, *POLICY).stdout
        assert "pods (forbidden)" in report("capacity", *source)["missing"]
        assert "This report is partial" in plimsoll("capacity", "-o", "csv", *source).stderr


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


def test_explain_tells_namesakes_apart(write):
    path = write("pods.json", k.pod("a", namespace="web"), k.pod("a", namespace="ml-training"))
    assert "or a namespace with -n" in refusal("explain", "--example", "-f", path, "a")
    assert report("explain", "--example", "-f", path, "a", "-n", "web")["namespace"] == "web"


def test_explain_does_not_round_a_small_pod_to_nothing(write):
    path = write("pod.json", k.pod("small", cpu="25m", memory="32Mi"))
    assert "It needs 25m cpu, 2606Mi memory (2574Mi for sidecars)." in plimsoll("explain", "--example", path).stdout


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


def test_a_failed_launch_blocks_what_its_claim_asked_for(cluster, live, serve):
    cluster.install_crds("NodeClaim")
    claim = {"apiVersion": "karpenter.sh/v1", "kind": "NodeClaim", "metadata": {"name": "gpu-l40s-x7k2p"}}
    cluster.create({**claim, "spec": {"requirements": k.of_types("g6e.12xlarge")}})
    running = serve(*live, *POLICY)
    event = {
        "metadata": {"name": "gpu-l40s-x7k2p.1"},
        "reason": "InsufficientCapacityError",
        "involvedObject": {"kind": "NodeClaim", "name": "gpu-l40s-x7k2p"},
    }
    # Plimsoll watches only "default", and the API server takes such an event nowhere else.
    assert cluster.call("POST", "/api/v1/namespaces/kube-system/events", event)[0] == 422
    cluster.must("POST", "/api/v1/namespaces/default/events", event)
    wait_for(lambda: running.metric("plimsoll_pool_blocked", devices="4") == 1, "the pool to be blocked")
