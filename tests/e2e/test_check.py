"""`check` as a CI job uses it, and on changes to the cluster's shapes."""

import copy
import json
import subprocess

import pytest
import yaml

from tests.harness import objects as k
from tests.harness.process import ROOT, json_report, plimsoll, refusal, tool

PODS = ROOT / "examples" / "pods"


def results(*args, **options):
    return json_report("check", *args, **options)["results"]


def test_a_folder_is_reported_worst_first_with_a_summary():
    run = plimsoll("check", "--example", PODS)
    assert run.returncode == 1
    assert [line.split()[0] for line in run.stdout.splitlines() if line[:1].islower()] == ["denied"] * 3 + ["allowed"]
    assert "+ nodeSelector plimsoll.dev/tier: gpu" in run.stdout
    assert run.stdout.endswith("Checked 4 objects: 3 denied, 0 with warnings, 1 clean.\n")
    assert "\x1b" not in run.stdout


@pytest.mark.parametrize("dump", [yaml.safe_dump, lambda each: json.dumps(each, indent=2)], ids=["yaml", "json"])
@pytest.mark.parametrize(
    ("rule", "pod", "culprit"),
    [
        ("memory-exceeds-instance", k.pod("p", cpu=1, memory="9Ti"), "9Ti"),
        ("cpu-exceeds-instance", k.pod("p", cpu=999, memory="1Gi"), "999"),
        ("tier-unknown", k.pod("p", labels={"app": "a", k.TIER: "gpus"}), "gpus"),
        ("tier-forbidden", k.pod("p", labels={"app": "a", k.TIER: "neuron"}), "neuron"),
        ("accelerator-type-unknown", k.pod("p", gpus=1, labels={k.TYPE: "h900"}), "h900"),
        ("accelerator-type-missing", k.pod("p", cpu=1, gpus=1), k.GPU),
        ("selector-unsatisfiable", k.pod("p", nodeSelector={"kubernetes.io/os": "linux", "rack": "r9"}), "r9"),
    ],
)
def test_a_finding_points_at_the_line_to_edit(tmp_path, dump, rule, pod, culprit):
    text = "\n\n" + dump(k.controller("Deployment", pod))
    (tmp_path / "app.yaml").write_text(text)
    [result] = results("--example", tmp_path)
    [finding] = [each for each in result["findings"] if each["rule"] == rule]
    assert finding["file"] == str(tmp_path / "app.yaml")
    assert culprit in text.splitlines()[finding["line"] - 1]


def test_strict_fails_on_warnings(write):
    warned = write("pod.json", k.pod("p", memory="400m"))
    assert plimsoll("check", "--example", warned).returncode == 0
    assert plimsoll("check", "--example", "--strict", warned).returncode == 1
    assert plimsoll("check", "--example", "--strict", PODS / "good.yaml").returncode == 0


def test_helm_output_names_the_template(require, tmp_path):
    require("helm")
    (tmp_path / "templates").mkdir()
    (tmp_path / "Chart.yaml").write_text("{apiVersion: v2, name: shop, version: 1.0.0}")
    for name, memory in (("big", "9Ti"), ("small", "1Gi")):
        manifests = [k.namespace(name), k.controller("Deployment", k.pod(name, memory=memory))]
        (tmp_path / "templates" / f"{name}.yaml").write_text(yaml.safe_dump_all(manifests))
    rendered = subprocess.run([tool("helm"), "template", tmp_path], capture_output=True, text=True, check=True).stdout
    assert {each["source"]: each["allowed"] for each in results("--example", "-", stdin=rendered)} == {
        "shop/templates/big.yaml": False,
        "shop/templates/small.yaml": True,
    }


def test_a_pipe_that_delivers_nothing_is_an_error():
    assert "standard input:1: it is empty" in refusal("check", "--example", "-", stdin="")


@pytest.mark.parametrize(("given", "expected"), [("web", "web"), ("", "default")])
def test_a_manifest_with_no_namespace_takes_the_one_given(write, given, expected):
    path = write("pods.json", k.pod("a", namespace=None), k.pod("b", namespace="own"))
    assert [each["namespace"] for each in results("--example", "-n", given, path)] == [expected, "own"]


def test_sarif(write):
    path = write("my pods.json", k.pod("big", memory="9Ti"), k.pod("odd", memory="400m"))
    log = json.loads(plimsoll("check", "--example", "-o", "sarif", path).stdout)
    assert log["version"] == "2.1.0"
    [run] = log["runs"]
    assert [each["level"] for each in run["results"]] == ["error", "warning"]
    for line, result in enumerate(run["results"], 1):
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        place = result["locations"][0]["physicalLocation"]
        assert place == {"artifactLocation": {"uri": path.as_uri()}, "region": {"startLine": line}}
    clean = json.loads(plimsoll("check", "--example", "-o", "sarif", PODS / "good.yaml").stdout)
    assert clean["runs"][0]["results"] == []


def pool(name="gpu", types=("g5.xlarge", "g5.2xlarge"), team="ml", **spec):
    return k.node_pool(name, k.of_types(*types), labels={"team": team}, **spec)


def agent(memory, **spec):
    return k.controller("DaemonSet", k.pod("agent", memory=memory, **spec))


def overlay(**capacity):
    spec = {"requirements": [], "capacity": {f"example.com/{name}": count for name, count in capacity.items()}}
    return {"apiVersion": "karpenter.sh/v1alpha1", "kind": "NodeOverlay", "metadata": {"name": "fuse"}, "spec": spec}


def trainer(team="ml"):
    template = k.pod("trainer", memory="28Gi", nodeSelector={"team": team})
    template["spec"]["containers"][0]["resources"] = {"limits": {"memory": "28Gi", "example.com/fuse": "1"}}
    return k.controller("Deployment", template)


@pytest.fixture
def impact(write):
    labels = {"karpenter.sh/nodepool": "gpu", "node.kubernetes.io/instance-type": "g5.2xlarge", "team": "ml"}
    replica = k.pod("trainer-5d9c7-x", nodeName="n1")
    replica["spec"].update(copy.deepcopy(trainer()["spec"]["template"]["spec"]))
    replica["metadata"]["ownerReferences"] = [{"kind": "ReplicaSet", "name": "trainer-5d9c7", "controller": True}]
    pinned = k.pod("pinned", nodeName="n1", nodeSelector={"kubernetes.io/hostname": "n1"})
    hopeless = k.pod("hopeless", memory="9Ti")
    node = k.node("n1", memory="29317Mi", labels=labels)
    node["status"]["capacity"]["memory"] = "30310Mi"
    objects = [k.node_class(), pool(), overlay(fuse=1), agent("100Mi"), node]
    dump = write("cluster.json", *objects, trainer(), replica, pinned, hopeless)

    def stranded(*changes):
        found = results("--cluster", dump, write("change.json", *changes))
        return {each["name"]: each for result in found for each in result.get("stranded", [])}

    stranded.dump = dump
    return stranded


@pytest.mark.parametrize(
    ("change", "names", "rule"),
    [
        (pool(team="research"), {"trainer", "pinned"}, "selector-unsatisfiable"),
        (pool(types=["g5.xlarge"]), {"trainer", "pinned"}, "memory-exceeds-instance"),
        (k.node_class(kubelet={"systemReserved": {"memory": "4Gi"}}), {"trainer", "pinned"}, "memory-exceeds-instance"),
        (overlay(other=1), {"trainer"}, "resource-unavailable"),
        (agent("2Gi"), {"trainer"}, "memory-exceeds-instance"),
    ],
    ids=["label", "types", "class", "overlay", "daemonset"],
)
def test_a_change_lists_the_workloads_that_it_strands(impact, change, names, rule):
    stranded = impact(change)
    assert set(stranded) == names
    assert (stranded["trainer"]["kind"], stranded["trainer"]["pods"]) == ("Deployment", 1)
    assert stranded["trainer"]["reason"].startswith(rule)


@pytest.mark.parametrize(
    "change",
    [
        pool(),
        pool(limits={"cpu": 1}),
        pool(types=["g5.2xlarge", "g5.4xlarge"]),
        k.node_class(),
        agent("2Gi", nodeSelector={"team": "web"}),
    ],
    ids=["same", "limits", "wider", "class", "elsewhere"],
)
def test_a_harmless_change_strands_nothing(impact, change):
    assert impact(change) == {}


def test_changes_are_judged_together(impact):
    assert set(impact(pool(team="research"), pool("successor"))) == {"pinned"}
    assert set(impact(trainer("research"), pool(team="research"))) == {"pinned"}
    assert set(impact(trainer(), pool(team="research"))) == {"pinned", "trainer"}


def test_the_webhook_warns_with_counts_and_no_names(impact, serve):
    response = serve("--cluster", impact.dump).review(pool(team="research"))
    assert response["allowed"]
    [warning] = response["warnings"]
    assert "2 workloads" in warning
    assert "trainer" not in warning


def test_a_pool_that_matches_nothing_is_flagged(write):
    arm = {"key": "kubernetes.io/arch", "operator": "In", "values": ["arm64"]}
    [result] = results("--example", write("pool.json", k.node_pool("new", [*k.of_types("g5.xlarge"), arm])))
    assert [each["rule"] for each in result["findings"]] == ["pool-matches-nothing"]
