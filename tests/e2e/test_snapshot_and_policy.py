"""`snapshot` and `policy`, and the files that every command reads, against a real API server."""

import base64
import json
import time

import pytest
import yaml

from tests.harness import objects as k
from tests.harness.accounts import reader
from tests.harness.control_plane import ADMIN_TOKEN
from tests.harness.process import ROOT, json_report, plimsoll, refusal, wait_for

EXAMPLES = ROOT / "examples"
POLICY = EXAMPLES / "policy.yaml"
PRIVATE = "private-value"


def output(*args):
    result = plimsoll(*args)
    assert result.returncode == 0, result.stderr
    return result.stdout


def results(*args):
    return json_report("check", *args)["results"]


def saved(path, text):
    path.write_text(text)
    return path


@pytest.fixture(scope="module")
def live(cluster):
    """The example cluster, and objects that hold private values."""
    cluster.create_example()
    pod = k.pod("leaky", cpu=1, volumes=[{"name": "v", "secret": {"secretName": PRIVATE}}])
    pod["spec"]["containers"][0].update(env=[{"name": "A", "value": PRIVATE}], args=[PRIVATE], command=[PRIVATE])
    pod["metadata"]["annotations"] = {"note": PRIVATE}
    objects = [
        pod,
        k.controller("Deployment", pod),
        k.controller("DaemonSet", pod),
        k.node_class("other", userData=PRIVATE),
        {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": PRIVATE}, "stringData": {"a": PRIVATE}},
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"a": PRIVATE}},
    ]
    # `apply` also copies each whole object into an annotation.
    applied = cluster.kubectl("apply", "-f", "-", stdin=yaml.safe_dump_all(objects))
    assert applied.returncode == 0, applied.stderr
    return cluster


@pytest.mark.parametrize("form", ["yaml", "json"])
def test_a_snapshot_gives_the_same_answers_and_holds_nothing_private(live, tmp_path, form):
    text = output("snapshot", "--kubeconfig", live.kubeconfig, "-o", form)
    assert PRIVATE in live.kubectl("get", "pods", "-o", form).stdout
    assert PRIVATE not in text and ADMIN_TOKEN not in text
    assert {"Pod", "Deployment", "DaemonSet", "NodePool"} <= {each["kind"] for each in yaml.safe_load(text)["items"]}
    question = ("--policy", POLICY, EXAMPLES / "pods")
    expected = results("--kubeconfig", live.kubeconfig, *question)
    assert {"never", "now"} <= {each["verdict"] for each in expected}
    assert results("--cluster", saved(tmp_path / "dump", text), *question) == expected


@pytest.mark.parametrize("command", [["analyze"], ["capacity", "--at=2027-01-01T00:00:00Z"]])
def test_reports_are_the_same_from_a_snapshot(tmp_path, command):
    def report(cluster):
        return json_report(*command, "--cluster", cluster, "--policy", POLICY)

    whole = EXAMPLES / "cluster.yaml"
    assert report(saved(tmp_path / "dump.yaml", output("snapshot", "--cluster", whole))) == report(whole)


def test_analyze_finds_nothing_that_the_starter_policy_would_deny(write):
    def denied(policy):
        findings = json_report("analyze", "--example", "--policy", policy)["findings"]
        return [each for each in findings if each["analyzer"] == "policy-violations" and each["severity"] == "critical"]

    starter = {**yaml.safe_load(output("policy", "init", "--example")), "mode": "enforce"}
    assert not denied(write("starter.json", starter))
    for tier in starter["tiers"]:
        tier["namespaces"] = ["nobody"]
    assert denied(write("closed.json", starter))


def test_a_snapshot_with_a_kind_missing_proves_nothing(live, tmp_path, write):
    config = reader(live, "partial", "nodes", "pods", "daemonsets", "configmaps", "namespaces")
    result = plimsoll("snapshot", "--kubeconfig", config)
    assert result.returncode == 0 and "going on without NodePool" in result.stderr
    dump = saved(tmp_path / "dump.yaml", result.stdout)
    # With inventory: complete, only the record of the refusal stands between this pod and a denial.
    policy = write("policy.json", k.policy(inventory="complete"))
    pod = write("pod.json", k.pod("p", gpus=1, labels={k.TYPE: "l40s"}, tolerations=[k.GPU_TOLERATION]))
    assert results("--kubeconfig", live.kubeconfig, "--policy", policy, pod)[0]["verdict"] == "later"
    assert results("--cluster", dump, "--policy", policy, pod)[0]["verdict"] == "unknown"
    assert "cannot tell what a policy would deny" in refusal("policy", "init", "--cluster", dump)


def test_the_api_server_takes_the_rendered_network_policy(live):
    text = output("policy", "egress", "gpu", "--policy", POLICY, "--kind", "NetworkPolicy", "-n", "ml-training")
    applied = live.kubectl("apply", "--warnings-as-errors", "-f", "-", stdin=text)
    assert applied.returncode == 0, applied.stderr
    spec = live.get(yaml.safe_load(text))["spec"]
    assert spec["podSelector"] == {"matchLabels": {k.TIER: "gpu"}} and spec["policyTypes"] == ["Egress"]
    assert [peer["ipBlock"]["cidr"] for peer in spec["egress"][1]["to"]] == ["10.0.0.0/8", "192.0.2.10/32"]


def test_domains_go_to_cilium_and_leave_the_network_policy_closed(write):
    policy = write("policy.json", k.policy(tiers=[{"name": "Big_GPU", "egress": ["a.example.com", "*.example.org"]}]))
    plain, cilium = yaml.safe_load_all(output("policy", "egress", "Big_GPU", "--policy", policy))
    assert plain["metadata"] == cilium["metadata"] == {"name": "plimsoll-big-gpu-egress"}
    assert [{port["port"] for port in rule["ports"]} for rule in plain["spec"]["egress"]] == [{53}]
    assert cilium["spec"]["egress"][1:] == [
        {"toFQDNs": [{"matchPattern": "*.example.org"}, {"matchName": "a.example.com"}]}
    ]
    assert (
        "blocks *.example.org"
        in plimsoll("policy", "egress", "Big_GPU", "--policy", policy, "--kind", "NetworkPolicy").stderr
    )
    assert "these do: Big_GPU" in refusal("policy", "egress", "gpu", "--policy", policy)


def test_a_starter_policy_denies_nothing_present_even_when_enforced(write):
    gpu = {"gpus": 1, "tolerations": [k.GPU_TOLERATION]}
    present = [
        k.pod("bound", namespace="train", nodeName="gpu", **gpu),
        k.controller("Deployment", k.pod("template", namespace="serve", **gpu)),
        k.pod("tolerates-all", namespace="agents", tolerations=[{"operator": "Exists"}]),
        k.pod("own-tier", namespace="legacy", labels={k.TIER: "gold"}),
        k.pod("stuck", namespace="web", memory="1Ti"),
    ]
    nodes = [k.node("cpu", labels={k.TIER: "compute"}), k.node("gpu", gpus=4, product="a100", taints=[k.GPU_TAINT])]
    cluster = write("cluster.json", *nodes, *present)
    starter = yaml.safe_load(output("policy", "init", "--cluster", cluster))
    assert starter["mode"] == "warn"
    assert {tier["name"]: tier.get("namespaces") for tier in starter["tiers"]} == {
        "compute": None,
        "gpu": ["agents", "serve", "train"],
    }
    enforced = write("policy.json", {**starter, "mode": "enforce"})
    newcomers = [k.pod("outsider", namespace="web", **gpu), k.pod("too-big", namespace="train", memory="1Ti")]
    judged = results("--cluster", cluster, "--policy", enforced, write("pods.json", *present, *newcomers))
    assert {each["name"] for each in judged if not each["allowed"]} == {"outsider", "too-big"}


def test_validate_summarises_or_names_the_mistake(tmp_path):
    assert "valid; mode enforce, 3 tiers" in output("policy", "validate", POLICY)
    assert "valid" in output("policy", "validate", ROOT / "tests/fuzz/seeds/policy/every-key.yaml")
    lines = POLICY.read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "192.0.2.10" in text)
    bad = saved(tmp_path / "bad.yaml", POLICY.read_text().replace("192.0.2.10", "192.0.2.300"))
    assert f"{bad}:{line}: tiers[1].egress[1]: " in refusal("policy", "validate", bad)


def test_an_empty_export_is_not_a_clean_result():
    assert "it is empty" in refusal("check", "--cluster", "-", EXAMPLES / "pods", stdin="")


def test_a_folder_may_hold_other_files(tmp_path, write):
    write("pod.JSON", k.pod("p"))
    for name, text in {"values.yaml": "replicas: 1", "blank.yml": "", ".hidden.yaml": "{", "notes.txt": "{"}.items():
        saved(tmp_path / name, text)
    assert [each["name"] for each in results("--example", tmp_path)] == ["p"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_kubeconfig_saved_on_windows_works(live, tmp_path, encoding):
    config = json.loads(live.kubeconfig.read_text())
    wrapped = base64.encodebytes(live.certificate.read_bytes()).decode()
    config["clusters"][0]["cluster"] = {"server": live.url + "/", "certificate-authority-data": wrapped}
    config["users"][0]["user"].update({"tokenFile": "", "as": ""})
    (tmp_path / "config").write_text(yaml.safe_dump(config), encoding, newline="\r\n")
    assert "kind: Node\n" in output("snapshot", "--kubeconfig", tmp_path / "config")


def test_a_bad_kubeconfig_names_the_field_and_not_the_secret(live):
    result = plimsoll("snapshot", "--kubeconfig", live.write_kubeconfig("bad", {"client-key-data": PRIVATE + "!"}))
    assert result.returncode == 2 and "bad.kubeconfig:1: users[0].user.client-key-data: not base64" in result.stderr
    assert PRIVATE not in result.stderr


def test_a_policy_is_loaded_again_only_when_it_has_changed(serve, write):
    path = write("policy.json", k.policy())
    service = serve("--example", "--policy", path)
    time.sleep(1)  # Four readings of the file.
    assert not service.log_lines("policy loaded")
    write("policy.json", k.policy(mode="warn"))
    assert len(wait_for(lambda: service.log_lines("policy loaded"), "the new policy")) == 1
