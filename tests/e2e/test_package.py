"""What is shipped, as far as it can be checked with no cluster: values, alert rules, the dashboard and packages."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.harness.process import PLIMSOLL, ROOT, plimsoll, tool
from tests.harness.release import CHART, HOST, NAMESPACE, helm, render

BUILD = Path(PLIMSOLL).parent


def run(*command, cwd=None):
    result = subprocess.run([str(part) for part in command], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def of_kind(objects, kind):
    return [each for each in objects if each["kind"] == kind]


def test_the_chart_lints_and_has_the_binarys_version(require, tmp_path):
    require("helm")
    assert helm(tmp_path, "lint", "--strict", CHART).returncode == 0
    objects = render(tmp_path)
    (deployment,) = of_kind(objects, "Deployment")
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    assert container["image"] == ":".join(plimsoll("--version").stdout.split())
    assert container["securityContext"]["readOnlyRootFilesystem"] and deployment["spec"]["replicas"] == 2
    assert of_kind(objects, "PodDisruptionBudget")[0]["spec"]["selector"] == deployment["spec"]["selector"]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"webhook": {"failurePolicy": "Closed"}}, "failurePolicy"),
        ({"replicaCount": 3}, "replicaCount"),
        ({"policy": {"mode": "dry"}}, "mode"),
        ({"policy": {"mode": "warn"}, "policyFile": "kind: Policy"}, "not both"),
        ({"extender": {"mode": "selfManaged"}}, "clientCA"),
        ({"certificates": {"mode": "existing"}}, "certificates.mode=existing needs"),
    ],
)
def test_bad_values_are_refused(require, tmp_path, values, message):
    require("helm")
    result = helm(tmp_path, "template", CHART, values=values)
    assert result.returncode != 0 and message in result.stderr


def test_a_value_left_blank_is_as_if_left_out(require, tmp_path):
    require("helm")
    blank = dict.fromkeys(["policy", "policyFile", "podLabels", "podAnnotations"])
    nested = {"webhook": {"excludeNamespaces": None}, "certificates": {"extraHosts": None}}
    assert render(tmp_path, **blank, **nested) == render(tmp_path)


def test_cert_manager_issues_what_the_pods_mount(require, tmp_path):
    require("helm")
    objects = render(tmp_path, certificates={"mode": "certManager"})
    (serving,) = (each for each in of_kind(objects, "Certificate") if each["spec"].get("dnsNames") == [HOST])
    assert serving["spec"]["issuerRef"]["name"] in [each["metadata"]["name"] for each in of_kind(objects, "Issuer")]
    volumes = of_kind(objects, "Deployment")[0]["spec"]["template"]["spec"]["volumes"]
    assert {"name": "tls", "secret": {"secretName": serving["spec"]["secretName"]}} in volumes
    for kind in ("Validating", "Mutating"):
        annotations = of_kind(objects, kind + "WebhookConfiguration")[0]["metadata"]["annotations"]
        assert annotations == {"cert-manager.io/inject-ca-from": f"{NAMESPACE}/{serving['metadata']['name']}"}
    assert "secrets" not in json.dumps(of_kind(objects, "Role") + of_kind(objects, "ClusterRole"))


def test_each_alert_fires_when_it_should_and_the_dashboards_queries_parse(require, tmp_path):
    require("helm", "promtool")
    objects = render(tmp_path, monitoring={"serviceMonitor": True, "alerts": True, "dashboard": True})
    (monitor,) = of_kind(objects, "ServiceMonitor")
    jobs = [each["metadata"]["labels"].get(monitor["spec"]["jobLabel"]) for each in of_kind(objects, "Service")]
    assert sorted(filter(None, jobs)) == ["plimsoll"]

    rules = of_kind(objects, "PrometheusRule")[0]["spec"]
    (tmp_path / "alerts.json").write_text(json.dumps(rules))
    cases = (ROOT / "tests" / "e2e" / "alert_cases.yaml").read_text()
    (tmp_path / "cases.yaml").write_text(cases)
    run(tool("promtool"), "test", "rules", tmp_path / "cases.yaml")
    manual = (ROOT / "docs" / "operations.md").read_text()
    assert all(each["alert"] in cases and each["alert"] in manual for each in rules["groups"][0]["rules"])

    (text,) = (
        each["data"]["plimsoll.json"] for each in of_kind(objects, "ConfigMap") if "plimsoll.json" in each["data"]
    )
    queries = [target["expr"] for panel in json.loads(text)["panels"] for target in panel["targets"]]
    records = [{"record": f"panel{i}", "expr": re.sub(r"\$__\w+", "5m", each)} for i, each in enumerate(queries)]
    (tmp_path / "panels.json").write_text(json.dumps({"groups": [{"name": "panels", "rules": records}]}))
    run(tool("promtool"), "check", "rules", tmp_path / "alerts.json", tmp_path / "panels.json")


def assert_judges(prefix):
    pod = prefix / "share/plimsoll/examples/pods/too-many-gpus.yaml"
    command = [prefix / "bin/plimsoll", "check", "--example", pod]
    result = subprocess.run(command, cwd="/", env={}, capture_output=True, text=True)
    assert result.returncode == 1 and "accelerator-count-exceeds-node" in result.stdout
    assert (prefix / "share/plimsoll/helm/plimsoll/Chart.yaml").exists()


def test_cmake_install(tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path)
    assert_judges(tmp_path)


def test_the_deb(require, tmp_path):
    require("dpkg-shlibdeps", "file")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    (package,) = tmp_path.glob("plimsoll_*.deb")
    assert "libcurl4" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    assert_judges(tmp_path / "root" / "usr")
