"""`plimsoll capacity` and its page: against a real API server, and in a real browser."""

import csv
import json
import ssl
from collections import Counter

import pytest
from selenium.webdriver.common.keys import Keys

from tests.harness import objects as k
from tests.harness.accounts import create_account, grant, rule
from tests.harness.browser import Browser, PageServer, fetch
from tests.harness.control_plane import ADMIN_TOKEN
from tests.harness.process import ROOT, free_port, json_report, plimsoll, refusal, wait_for

PODS = ROOT / "examples" / "pods"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def chromium(require, tmp_path_factory):
    require("chromedriver")
    with Browser(tmp_path_factory.mktemp("downloads")) as started:
        yield started


@pytest.fixture
def browser(chromium):
    chromium.get("about:blank")
    chromium.errors()
    return chromium


@pytest.fixture
def page(tmp_path):
    started = []

    def start(*args):
        started.append(PageServer(tmp_path, *args))
        return started[-1]

    yield start
    assert all(each.stop() == 0 for each in started)


@pytest.fixture(scope="module")
def live(cluster):
    for team in ("red", "blue"):
        quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "all", "namespace": team}}
        cluster.create(k.namespace(team), {**quota, "spec": {"hard": {"requests.cpu": "30"}}})
    for i in range(6):
        cluster.create(k.node(f"n{i}", 8 + i, f"{32 + i}Gi", gpus=4, product="A100", labels={"rack": "ab"[i % 2]}))
    for i in range(20):
        team = "blue" if i % 3 else "red"
        cluster.create(k.pod(f"p{i}", f"{101 + i}m", f"{65 + i}Mi", int(i < 7), team, nodeName=f"n{i % 6}"))
    return cluster


def summed(lists):
    units = {"m": 0.001, "Mi": 1 << 20, "Gi": 1 << 30, "": 1}
    total = Counter()
    for amounts in lists:
        for name, text in amounts.items():
            digits = text.rstrip("mMGi")
            total[name] += int(digits) * units[text[len(digits) :]]
    return pytest.approx(dict(+total))


@pytest.mark.parametrize("selector", ["", "rack=a", "rack notin (a),nvidia.com/gpu.product"])
def test_totals_match_a_sum_from_kubectl(live, selector):
    nodes = json.loads(live.kubectl("get", "nodes", "-l", selector, "-o", "json").stdout)["items"]
    names = sorted(node["metadata"]["name"] for node in nodes)
    report = json_report("capacity", "--kubeconfig", live.kubeconfig, "-l", selector)
    assert [node["name"] for node in report["nodes"]] == names
    assert report["capacity"] == summed(node["status"]["capacity"] for node in nodes)
    assert report["accelerators"]["a100"]["allocatable"] == 4 * len(nodes)
    assert [tenant["name"] for tenant in report["tenants"]] == ["blue", "red"]
    for tenant in report["tenants"]:
        pods = json.loads(live.kubectl("get", "pods", "-n", tenant["name"], "-o", "json").stdout)["items"]
        placed = [pod["spec"]["containers"][0] for pod in pods if pod["spec"]["nodeName"] in names]
        assert tenant["requests"] == summed({**each["resources"]["requests"], "pods": "1"} for each in placed)
        assert tenant["quota"] == {"cpu": 30}


def test_the_text_report_has_every_section():
    text = plimsoll("capacity", "--example").stdout
    for part in ("136 / 432", "3 x p5.48xlarge", "prices of 2025-03-02", "h100-3", "node-1", "is stale: a10g-2"):
        assert part in text


def test_a_dumps_metrics_are_judged_at_the_time_given():
    def batch_cpu(*flags):
        report = json_report("capacity", "--cluster", ROOT / "examples" / "cluster.yaml", *flags)
        return report["reclaimable"]["batch"]["cpu"]

    assert batch_cpu() == 0
    assert batch_cpu("--at=2026-03-09T12:01:00Z") == 273.2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-l", "a in (b"], 'needs ")"'),
        (["--context", "prod"], "name a live cluster"),
        (["--at", "noon"], "--at needs a time"),
        (["--serve", "--listen", "0.0.0.0:0"], "a live cluster to check tokens"),
    ],
)
def test_bad_flags_are_refused(flags, message):
    assert message in refusal("capacity", "--example", *flags)


def test_on_loopback_the_host_and_the_calling_site_are_checked(page):
    port = page("--example").port
    status, headers, _ = fetch(port, "/api/capacity", {"Host": "localhost:9999"})
    assert status == 200 and "default-src 'none'" in headers["Content-Security-Policy"]
    assert fetch(port, "/api/capacity", {"Host": f"rebound.example:{port}"})[0] == 403
    assert fetch(port, "/api/capacity", {"Sec-Fetch-Site": "cross-site"})[0] == 403
    assert fetch(port, "/api/capacity?selector=%3D")[0] == 400
    assert fetch(port, "/api/explain", method="POST", body=b"{kind: Pod, metadata: {name: a}}\n---\n" * 21)[0] == 400


def test_any_other_address_needs_tls_and_a_token_that_rbac_allows(live, serve, browser):
    token = create_account(live, "viewer")
    assert "--tls-cert" in refusal("capacity", "--kubeconfig", live.kubeconfig, "--serve", "--listen=0.0.0.0:0")
    port = free_port()
    service = serve("--kubeconfig", live.kubeconfig, f"--ui-listen=0.0.0.0:{port}")
    tls = ssl.create_default_context(cafile=service.certificate)

    def status(bearer, path="/api/capacity"):
        return fetch(port, path, {"Authorization": f"Bearer {bearer}"} if bearer else {}, tls)[0]

    assert [status(each) for each in (None, "forged", token, ADMIN_TOKEN)] == [401, 401, 403, 200]
    assert {status(None, f"/api/{each}") for each in ("labels", "node", "export", "findings", "denials")} == {401}
    grant(live, "viewer", rule("plimsoll.dev", "capacity", "get"))
    wait_for(lambda: status(token) == 200, "the binding to take effect")

    assert not service.review(k.pod("huge", cpu=999))["allowed"]
    browser.get(f"https://127.0.0.1:{port}/")
    browser.wait_text("#freshness", "Signed out")
    browser.switch_to.active_element.send_keys(token, Keys.ENTER)
    browser.wait_text("#scope", "6 nodes, 2 tenants")
    browser.wait_text("#denials td", "cpu-exceeds-instance")
    assert token not in service.log()


def test_the_page_draws_the_example(page, browser):
    browser.get(page("--example").url)
    browser.wait_text("#scope", "8 nodes, 3 tenants")
    tenants = {"research": 136, "inference": 40, "storefront": 12}
    assert browser.bars("requests") == {"Cluster capacity": 653.8, "All tenants": 188, **tenants}
    assert browser.bars("quotas")["All tenants"] == 544
    browser.one("#measures [value=h100]").click()
    assert browser.bars("requests") == {"Cluster capacity": 24, "All tenants": 8, "research": 6, "inference": 2}
    browser.wait_text("#pools td", "3 × p5.48xlarge")
    browser.wait_text("#largest td", "191.4 CPU, 1,892.9 GiB")  # Rounded down, so that it does fit.
    browser.wait_text("#cost-note", "2025-03-02")
    browser.wait_text("#findings td", "NodePool/gpu-a10g")

    browser.one("#workers input").send_keys("h100-1")
    browser.one("#workers tbody button").send_keys(Keys.ENTER)
    browser.wait_text("#node tr", "Batch\t28.2\t319.4 GiB\t14.1")
    browser.switch_to.active_element.send_keys(Keys.ESCAPE)

    browser.one("#manifest").send_keys((PODS / "too-much-memory.yaml").read_text(), Keys.TAB, Keys.ENTER)
    browser.wait_text("#explanation", "memory-exceeds-instance")
    browser.wait_text("#explanation td", "gpu-l40s")

    backgrounds = set()
    for scheme in ("dark", "light"):
        browser.prefer(scheme)
        backgrounds.add(browser.one("body").value_of_css_property("background-color"))
    assert len(backgrounds) == 2
    assert browser.errors() == []


def test_the_filter_works_by_keyboard_lives_in_the_url_and_asks_before_it_is_emptied(page, browser):
    url = page("--example").url
    browser.get(url)
    browser.wait_text("#scope", "8 nodes")
    browser.one("#open-filter").send_keys(Keys.ENTER)
    browser.wait_text("#label-list", "plimsoll.dev/tier=gpu")
    for label in ("plimsoll.dev/tier=gpu", "topology.kubernetes.io/zone=us-east-1b"):
        browser.one(f"#label-list [value='{label}']").send_keys(Keys.SPACE)
    browser.switch_to.active_element.send_keys(Keys.ENTER)
    browser.wait_text("#scope", "2 of 8 nodes")
    browser.refresh()
    browser.wait_text("#scope", "2 of 8 nodes")
    assert browser.texts("#workers tbody button") == ["a10g-2", "h100-3"]
    assert browser.bars("requests") == {"Cluster capacity": 199.36, "All tenants": 0}

    browser.one("[data-export=nodes]").click()
    saved = browser.downloads / "plimsoll-nodes.csv"
    rows = wait_for(lambda: list(csv.DictReader(saved.read_text().splitlines())), "the download")
    assert [row["node"] for row in rows] == ["a10g-2", "h100-3"]

    for button in ("open-filter", "filter-clear", "filter-apply", "confirm-cancel"):
        browser.one(f"#{button}").send_keys(Keys.ENTER)
    assert "selector=" in browser.current_url
    for button in ("filter-apply", "confirm-proceed"):
        browser.one(f"#{button}").send_keys(Keys.ENTER)
    wait_for(lambda: len(browser.texts("#workers tbody tr")) == 8, "the default view")
    assert browser.current_url == url
    browser.back()
    browser.wait_text("#scope", "2 of 8 nodes")


def test_names_stay_text_and_long_tables_are_paged(page, browser, write):
    nodes = [k.node(f"n{i:02}") for i in range(30)]
    hostile = k.node(MARKUP, gpus=1, product="constructor", labels={"a": MARKUP})
    pods = [k.pod("p", cpu=1 + i, namespace=f"t{i}", nodeName=f"n{i:02}") for i in range(15)]
    dump = write("cluster.json", hostile, k.pod("p", cpu=1, namespace=MARKUP, nodeName=MARKUP), *nodes, *pods)
    browser.get(page("--cluster", dump).url)
    browser.wait_text("#workers .pager", "1–12 of 31")
    assert browser.texts("#workers tbody button")[0] == browser.texts("#tenants td")[0] == MARKUP
    assert browser.texts("main img") == []
    assert browser.bars("requests")["6 others"] == 1 + 1 + 2 + 3 + 4 + 5
    browser.one("#workers .pager button:last-child").click()
    browser.wait_text("#workers .pager", "13–24 of 31")
    browser.one("#workers th:nth-child(2) button").send_keys(Keys.ENTER)
    assert browser.texts("#workers tbody button")[0] == "n14"
    assert browser.switch_to.active_element.text == "CPU"
    assert browser.errors() == []


def test_the_page_says_when_it_is_empty_loading_wrong_or_stale(page, browser, write, cluster):
    unreachable = cluster.write_kubeconfig("nowhere", {"token": "none"}, f"https://127.0.0.1:{free_port()}")
    browser.get(page("--kubeconfig", unreachable).url)
    browser.wait_text("#notice", "Waiting for the API server")
    assert browser.texts("#report") == []

    server = page("--cluster", write("empty.json", k.namespace("a")))
    browser.get(server.url + "?selector=%3D")
    browser.wait_text("#notice", "needs a label")
    browser.one("#active-labels button").click()
    browser.wait_text("#workers", "The cluster has no nodes.")
    server.stop()
    browser.execute_script("document.dispatchEvent(new Event('visibilitychange'))")
    browser.wait_text("#freshness", "Stale")
    browser.wait_text("#workers", "The cluster has no nodes.")
