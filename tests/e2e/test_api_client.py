"""Listing, watching and logging in, against a real API server. A proxy in front of it injects the faults."""

import http.server
import json
import socket
import threading
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from tests.harness import objects as k
from tests.harness.control_plane import ADMIN_TOKEN, PROGRAMS, ControlPlane
from tests.harness.process import plimsoll, wait_for
from tests.harness.relay import hang_up, join

NODES = 520  # Two pages.


@pytest.fixture(scope="module")
def cluster(require, tmp_path_factory):
    require(*PROGRAMS)
    folder = tmp_path_factory.mktemp("cluster")
    assert plimsoll("certs", "--out", folder / "users").returncode == 0  # Its holder is the user "plimsoll".
    plane = ControlPlane(folder, f"--client-ca-file={folder / 'users' / 'ca.crt'}")
    try:
        plane.create(*(k.node(f"node-{index:03}") for index in range(NODES)))
        binding = ["create", "clusterrolebinding", "readers", "--clusterrole=cluster-admin", "--user=plimsoll"]
        assert plane.kubectl(*binding, "--serviceaccount=default:rotated").returncode == 0
        yield plane
    finally:
        plane.stop()


class Proxy(http.server.ThreadingHTTPServer):
    """`fault(handler, path, query)` sees each request first, and returns true if it has answered."""

    request_queue_size = 64

    def __init__(self, cluster):
        super().__init__(("127.0.0.1", 0), Forward)
        self.cluster = cluster
        self.fault = lambda *_: False
        self.watches = {}
        self.kubeconfig = cluster.write_kubeconfig("proxy", {}, f"http://127.0.0.1:{self.server_port}")

    def handle_error(self, *_):
        """Clients hang up in the middle of watches."""


class Forward(http.server.BaseHTTPRequestHandler):
    events_flow = None  # A fault may set an Event here, to hold back a watch that has opened.

    def do_GET(self):
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        if self.server.fault(self, url.path, query):
            return
        upstream = self.server.cluster.connect(timeout=None)
        upstream.request("GET", self.path, headers={"Authorization": f"Bearer {ADMIN_TOKEN}"})
        if "watch" in query:
            self.server.watches[url.path] = upstream.sock
        response = upstream.getresponse()
        self.answer(response.status)
        while (data := response.read1()) and (not self.events_flow or self.events_flow.wait()):
            self.wfile.write(data)

    def answer(self, status, body=None, retry_after=None):
        self.send_response(status)
        if retry_after:
            self.send_header("Retry-After", retry_after)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() + b"\n" if body else b"")
        return True

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(cluster):
    server = Proxy(cluster)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
    hang_up(*server.watches.values())


def state_is(service, kind, state):
    return service.metric("plimsoll_cache_state", kind=kind, state=state) == 1


def test_b5_lists_are_paged_and_wait_out_a_429(proxy, serve):
    asked = []

    def fault(handler, path, query):
        if path == "/api/v1/nodes" and "watch" not in query:
            asked.append((time.monotonic(), query))
            return len(asked) == 2 and handler.answer(429, {"message": "slow down"}, retry_after=1)

    proxy.fault = fault
    service = serve("--kubeconfig", proxy.kubeconfig)
    assert service.metric("plimsoll_nodes") == NODES
    (_, first), (refused_at, refused), (retried_at, retried) = asked
    assert first == {"limit": "500"} and "continue" in refused and retried == refused
    assert retried_at - refused_at >= 1


def test_a_list_that_expires_between_pages_leaves_no_ghost(cluster, proxy, serve):
    ghosts = cluster.create(k.node("a-ghost"))

    def fault(handler, path, query):
        if "continue" in query and ghosts:
            cluster.delete(ghosts.pop())
            return handler.answer(410, {"message": "the continue token has expired"})

    proxy.fault = fault
    assert serve("--kubeconfig", proxy.kubeconfig).metric("plimsoll_nodes") == NODES
    assert not ghosts


@pytest.mark.parametrize("outcome", ["expires", "lags"])
def test_a_watch_that_reopens_is_not_trusted_before_it_catches_up(cluster, proxy, serve, outcome):
    service = serve("--kubeconfig", proxy.kubeconfig)
    wait_for(lambda: "/api/v1/nodes" in proxy.watches, "the watch")
    mended, reopened, flow = threading.Event(), threading.Event(), threading.Event()

    def fault(handler, path, query):
        if path != "/api/v1/nodes":
            return False
        if not mended.is_set():
            return handler.answer(503, {"message": "restarting"})
        if "watch" not in query or flow.is_set():
            return False
        reopened.set()
        handler.events_flow = flow
        if outcome == "expires":
            handler.answer(200)
            flow.wait()
            return handler.wfile.write(b'{"type":"ERROR","object":{"code":410,"message":"too old"}}\n')

    proxy.fault = fault
    hang_up(proxy.watches["/api/v1/nodes"])
    wait_for(lambda: state_is(service, "Node", "stale"), "the loss")
    (node,) = cluster.create(k.node("large", memory="1Ti"))
    try:
        mended.set()
        assert reopened.wait(30)
        wait_for(lambda: state_is(service, "Node", "current"), "trust")
        assert service.review(k.pod("needs-it", memory="900Gi"))["allowed"]
    finally:
        flow.set()
        cluster.delete(node)
    wait_for(lambda: service.metric("plimsoll_nodes") == NODES, "the deletion")


def test_another_projects_broken_api_gives_unknown_but_does_not_block_readiness(proxy, serve):
    proxy.fault = lambda handler, path, _: "nodepools" in path and handler.answer(500, {"message": "no conversion"})
    service = serve("--kubeconfig", proxy.kubeconfig, wait=False)
    service.wait_ready(10)
    assert "nodepools is stale" in service.review(k.pod("huge", memory="9Ti"))["warnings"][0]


def test_b7_a_crd_may_come_and_go(cluster, serve):
    service = serve("--kubeconfig", cluster.kubeconfig, "--poll-seconds=0.2")
    pod = k.pod("large", memory="200Gi")
    assert state_is(service, "NodePool", "absent") and not service.review(pod)["allowed"]
    cluster.install_crds("NodePool", "EC2NodeClass")
    cluster.create(k.node_class(), k.node_pool("from-zero", k.of_types("m6i.16xlarge")))
    wait_for(lambda: (reply := service.review(pod))["allowed"] and "warnings" not in reply, "the pool")
    cluster.must("DELETE", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/nodepools.karpenter.sh")
    wait_for(lambda: state_is(service, "NodePool", "absent"), "the CRD to go")
    assert not service.review(pod)["allowed"]


def test_pods_read_as_protobuf_are_what_json_gives(cluster, write):
    runtime = {"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "heavy"}, "handler": "h"}
    cluster.create({**runtime, "overhead": {"podFixed": {"cpu": "250m"}}})
    manifest = yaml.safe_load((Path(__file__).parent / "every_field_pod.yaml").read_text())
    pod, _ = cluster.create(manifest, k.pod("bound", nodeName="node-001"))
    cluster.patch(pod, {"status": manifest["status"]}, "/status")
    cluster.delete(pod)  # Its finalizer keeps it, with a deletionTimestamp.

    def pods(*source):
        items = json.loads(plimsoll("snapshot", "-o", "json", *source).stdout)["items"]
        return [each for each in items if each["kind"] == "Pod"]

    from_json = pods("--cluster", write("pods.json", cluster.must("GET", "/api/v1/pods")))
    assert len(from_json) == 2 and "overhead" in from_json[1]["spec"] and "containerStatuses" in from_json[1]["status"]
    assert pods("--kubeconfig", cluster.kubeconfig) == from_json


def test_pods_are_asked_for_as_protobuf_and_taken_as_json(cluster, proxy, serve):
    accepted = {}
    proxy.fault = lambda handler, path, _: accepted.update({path: handler.headers["Accept"]})
    service = serve("--kubeconfig", proxy.kubeconfig)
    assert "protobuf" in accepted["/api/v1/pods"] and "protobuf" not in accepted["/api/v1/nodes"]
    before = service.metric("plimsoll_pods")
    cluster.create(k.pod("through-the-proxy"))
    wait_for(lambda: service.metric("plimsoll_pods") == before + 1, "the pod")


def test_a_refusal_in_protobuf_keeps_its_message(cluster, write):
    account = "--user=system:serviceaccount:default:nodes-only"
    assert cluster.kubectl("create", "clusterrole", "nodes", "--verb=list", "--resource=nodes").returncode == 0
    assert cluster.kubectl("create", "clusterrolebinding", "nodes", "--clusterrole=nodes", account).returncode == 0
    config = json.loads(cluster.kubeconfig.read_text())
    config["users"][0]["user"] = {"token": token_of_new_account(cluster, "nodes-only")}
    result = plimsoll("snapshot", "--kubeconfig", write("config.json", config))
    assert "going on without Pod: 403: pods is forbidden" in result.stderr


def token_of_new_account(cluster, name):
    account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name, "namespace": "default"}}
    cluster.create(account)
    reply = cluster.must("POST", f"/api/v1/namespaces/default/serviceaccounts/{name}/token", {"spec": {}})
    return reply["status"]["token"]


def test_a_refused_token_is_read_again_from_its_file(cluster, serve, tmp_path):
    token = tmp_path / "token"
    token.write_text("expired\n")
    service = serve("--kubeconfig", cluster.write_kubeconfig("file", {"tokenFile": str(token)}), wait=False)
    wait_for(lambda: "401" in service.log(), "the refusal")
    assert wait_for(lambda: service.ops("/readyz"), "the listener")[0] == 503
    token.write_text(token_of_new_account(cluster, "rotated") + "\n")
    service.wait_ready(20)


def exec_user(folder, *statuses):
    """A plugin that gives each status in turn, then the last one again, and records its runs."""
    for index, status in enumerate(statuses, 1):
        (folder / f"answer-{index}").write_text(json.dumps({"kind": "ExecCredential", "status": status}))
    script = """echo "$KUBERNETES_EXEC_INFO" >>"$HERE/runs"; run=$(wc -l <"$HERE/runs")
        cat "$HERE/answer-$((run < $1 ? run : $1))" """
    plugin = {"command": "sh", "args": ["-c", script, "plugin", str(len(statuses))]}
    plugin |= {"apiVersion": "client.authentication.k8s.io/v1", "env": [{"name": "HERE", "value": str(folder)}]}
    return {"exec": plugin}


def check_with(cluster, write, user):
    pod = write("pod.json", k.pod("fits"))
    return plimsoll("check", pod, "--kubeconfig", cluster.write_kubeconfig("user", user), "-o", "json")


def assert_read(result):
    assert (result.returncode, result.stderr) == (0, "")
    assert json.loads(result.stdout)["results"][0]["verdict"] == "now"


@pytest.mark.parametrize(
    "first", [{"token": "revoked"}, {"token": ADMIN_TOKEN, "expirationTimestamp": "2020-01-01T00:00:00Z"}]
)
def test_an_exec_plugin_is_run_again_only_when_its_answer_is_spent(cluster, write, tmp_path, first):
    assert_read(check_with(cluster, write, exec_user(tmp_path, first, {"token": ADMIN_TOKEN})))
    runs = [json.loads(line) for line in (tmp_path / "runs").read_text().splitlines()]
    assert [run["spec"] for run in runs] == [{"interactive": False}] * 2


def test_client_certificates_from_files_and_from_a_plugin(cluster, write, tmp_path):
    certificate, key = cluster.folder / "users/tls.crt", cluster.folder / "users/tls.key"
    assert_read(check_with(cluster, write, {"client-certificate": "users/tls.crt", "client-key": "users/tls.key"}))
    status = {"clientCertificateData": certificate.read_text(), "clientKeyData": key.read_text()}
    assert_read(check_with(cluster, write, exec_user(tmp_path, status)))


@pytest.mark.parametrize(
    ("user", "message"),
    [
        ({"token": "wrong-secret"}, "401"),
        ({"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "false"}}, '"false" failed'),
        ({"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "no-such-plugin"}}, "cannot run"),
    ],
)
def test_a_failed_login_is_a_clear_error(cluster, write, user, message):
    result = check_with(cluster, write, user)
    assert result.returncode == 2 and message in result.stderr and "wrong-secret" not in result.stderr


def test_a_server_that_the_kubeconfig_does_not_trust_is_refused(cluster, write):
    config = json.loads(cluster.kubeconfig.read_text())
    config["clusters"][0]["cluster"]["certificate-authority"] = str(cluster.folder / "users/ca.crt")
    result = plimsoll("check", write("pod.json", k.pod("any")), "--kubeconfig", write("config.json", config))
    assert result.returncode == 2 and "certificate" in result.stderr


def test_a_kubeconfig_may_name_a_proxy_and_another_server_name(cluster, write):
    tunnels = []

    class Tunnel(Forward):
        def do_CONNECT(self):
            tunnels.append(self.path)
            with socket.create_connection(("127.0.0.1", cluster.port)) as upstream:
                self.answer(200)
                join(self.connection, upstream)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Tunnel) as tunnel:
        threading.Thread(target=tunnel.serve_forever, args=(0.02,), daemon=True).start()
        config = json.loads(cluster.kubeconfig.read_text())

        def check(name):
            config["clusters"][0]["cluster"] |= {
                "proxy-url": f"http://127.0.0.1:{tunnel.server_port}",
                "tls-server-name": name,
            }
            return plimsoll(
                "check", write("pod.json", k.pod("fits")), "--kubeconfig", write("config.json", config), "-o", "json"
            )

        assert_read(check("localhost"))
        assert tunnels == [f"127.0.0.1:{cluster.port}"]
        assert "subject name" in check("other.example").stderr
        tunnel.shutdown()


def test_tls_secret_is_created_when_the_account_may(cluster, serve):
    service = serve("--kubeconfig", cluster.kubeconfig, "--tls-secret=default/made", own_certificate=True)
    assert len(cluster.must("GET", "/api/v1/namespaces/default/secrets/made")["data"]) == 4
    assert service.metric("plimsoll_certificate_healthy") == 1
