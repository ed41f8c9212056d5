"""etcd, kube-apiserver and kube-scheduler on loopback. Nodes are plain objects: no kubelet runs."""

import base64
import http.client
import json
import ssl
import subprocess
import threading
import time

import yaml

from tests.harness.process import ROOT, Process, free_port, make_certificate, tool, wait_for

PROGRAMS = ("etcd", "kube-apiserver", "kube-scheduler", "kubectl")
ADMIN_TOKEN = "admin-token"
MERGE_PATCH = "application/merge-patch+json"

# kind: (group, version, plural, namespaced)
CUSTOM_KINDS = {
    "NodePool": ("karpenter.sh", "v1", "nodepools", False),
    "NodeClaim": ("karpenter.sh", "v1", "nodeclaims", False),
    "NodeOverlay": ("karpenter.sh", "v1alpha1", "nodeoverlays", False),
    "EC2NodeClass": ("karpenter.k8s.aws", "v1", "ec2nodeclasses", False),
    "NodeMetric": ("slo.koordinator.sh", "v1alpha1", "nodemetrics", False),
    "NodeResourceTopology": ("topology.node.k8s.io", "v1alpha1", "noderesourcetopologies", False),
    "NodeMetrics": ("metrics.k8s.io", "v1beta1", "nodes", False),
    "PodMetrics": ("metrics.k8s.io", "v1beta1", "pods", True),
}


def collection_of(manifest):
    """The path at which an object is created."""
    kind, version = manifest["kind"], manifest["apiVersion"]
    plural = CUSTOM_KINDS[kind][2] if kind in CUSTOM_KINDS else kind.lower()
    if kind not in CUSTOM_KINDS:
        plural = plural[:-1] + "ies" if plural.endswith("y") else plural + ("es" if plural.endswith("s") else "s")
    namespace = manifest["metadata"].get("namespace")
    return f"/{'apis' if '/' in version else 'api'}/{version}{f'/namespaces/{namespace}' if namespace else ''}/{plural}"


def path_of(manifest):
    return f"{collection_of(manifest)}/{manifest['metadata']['name']}"


class ControlPlane:
    def __init__(self, folder, *apiserver_flags):
        self.folder = folder
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.certificate, key = make_certificate(folder, "apiserver")
        self.tls = ssl.create_default_context(cafile=self.certificate)
        self.connections = threading.local()
        self.scheduler = None
        (folder / "tokens.csv").write_text(f"{ADMIN_TOKEN},admin,admin,system:masters\n")

        etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self.etcd = Process(
            [
                tool("etcd"),
                f"--data-dir={folder / 'etcd'}",
                f"--listen-client-urls={etcd}",
                f"--advertise-client-urls={etcd}",
                f"--listen-peer-urls={peer}",
                "--unsafe-no-fsync",
                "--quota-backend-bytes=8000000000",
            ],
            folder / "etcd.log",
        )
        self.apiserver = Process(
            [
                tool("kube-apiserver"),
                f"--etcd-servers={etcd}",
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                f"--secure-port={self.port}",
                "--endpoint-reconciler-type=none",
                f"--tls-cert-file={self.certificate}",
                f"--tls-private-key-file={key}",
                f"--token-auth-file={folder / 'tokens.csv'}",
                "--authorization-mode=RBAC",
                f"--service-account-key-file={self.certificate}",
                f"--service-account-signing-key-file={key}",
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
                *apiserver_flags,
            ],
            folder / "apiserver.log",
        )
        self.kubeconfig = self.write_kubeconfig("admin", {"token": ADMIN_TOKEN})
        try:
            self.wait_ready()
        except BaseException:
            self.stop()
            raise

    def wait_ready(self):
        def ready():
            assert self.apiserver.popen.poll() is None, self.apiserver.log()[-2000:]
            return self.call("GET", "/readyz")[0] == 200 and self.call("GET", "/api/v1/namespaces/default")[0] == 200

        wait_for(ready, "the API server", 120, 0.1)

    def write_kubeconfig(self, name, user, server=None):
        cluster = {"server": server or self.url, "certificate-authority": str(self.certificate)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": name,
            "clusters": [{"name": name, "cluster": cluster}],
            "users": [{"name": name, "user": user}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        }
        path = self.folder / f"{name}.kubeconfig"
        path.write_text(json.dumps(config))
        return path

    def connect(self, timeout=120):
        return http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls, timeout=timeout)

    def call(self, method, path, body=None, content_type="application/json"):
        """Returns (status, decoded body), as the administrator. Each thread keeps its own connection."""
        idle = time.monotonic() - getattr(self.connections, "used", 0)
        self.connections.used = time.monotonic()
        if getattr(self.connections, "open", None) is None or idle > 30:  # The API server closes idle connections.
            self.connections.open = self.connect()
        headers = {"Authorization": f"Bearer {ADMIN_TOKEN}", "Content-Type": content_type}
        try:
            self.connections.open.request(method, path, None if body is None else json.dumps(body).encode(), headers)
            response = self.connections.open.getresponse()
            text = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.connections.open = None
            raise ConnectionError(error) from error
        return response.status, json.loads(text) if text.startswith(b"{") else text.decode()

    def must(self, method, path, body=None, content_type="application/json"):
        status, reply = self.call(method, path, body, content_type)
        assert status < 300, reply
        return reply

    def create(self, *manifests):
        return [self.must("POST", collection_of(manifest), manifest) for manifest in manifests]

    def get(self, manifest):
        return self.must("GET", path_of(manifest))

    def patch(self, manifest, change, subresource=""):
        return self.must("PATCH", path_of(manifest) + subresource, change, MERGE_PATCH)

    def delete(self, manifest):
        self.must("DELETE", path_of(manifest) + "?gracePeriodSeconds=0")

    def kubectl(self, *args, stdin=None):
        command = [tool("kubectl"), f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.folder / 'kubectl'}"]
        return subprocess.run([*command, *map(str, args)], input=stdin, capture_output=True, text=True, timeout=120)

    def install_crds(self, *kinds):
        """Schemaless stand-ins for other projects' CRDs. `status` is written along with the rest of an object."""
        for kind in kinds:
            group, version, plural, namespaced = CUSTOM_KINDS[kind]
            schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
            self.create(
                {
                    "apiVersion": "apiextensions.k8s.io/v1",
                    "kind": "CustomResourceDefinition",
                    "metadata": {
                        "name": f"{plural}.{group}",
                        "annotations": {"api-approved.kubernetes.io": "unapproved, test"},
                    },
                    "spec": {
                        "group": group,
                        "scope": "Namespaced" if namespaced else "Cluster",
                        "names": {"kind": kind, "plural": plural},
                        "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
                    },
                }
            )
        for kind in kinds:
            path = "/apis/{}/{}/{}".format(*CUSTOM_KINDS[kind])
            wait_for(lambda path=path: self.call("GET", path)[0] == 200, f"the {kind} CRD")

    def create_example(self):
        """The namespaces, nodes and pools of examples/cluster.yaml, without its pods."""
        self.install_crds("NodePool", "EC2NodeClass")
        for each in yaml.safe_load_all((ROOT / "examples" / "cluster.yaml").read_text()):
            if each and each["kind"] in ("Namespace", "Node", "NodePool", "EC2NodeClass"):
                self.create(each)

    def register_webhook(self, url, certificate, kind="Validating", rules=None):
        """Fails closed, so that a test cannot pass because the webhook was never called. Takes effect shortly."""
        pods = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
        configuration = {
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": f"{kind}WebhookConfiguration",
            "metadata": {"name": "plimsoll-test"},
            "webhooks": [
                {
                    "name": f"{kind.lower()}.plimsoll.dev",
                    "admissionReviewVersions": ["v1"],
                    "sideEffects": "None",
                    "failurePolicy": "Fail",
                    "clientConfig": {"url": url, "caBundle": base64.b64encode(certificate.read_bytes()).decode()},
                    "rules": rules or [pods],
                }
            ],
        }
        self.create(configuration)
        return configuration

    def start_scheduler(self, **configuration):
        """Replaces any running scheduler. The arguments are fields of a KubeSchedulerConfiguration."""
        self.stop_scheduler()
        path = self.folder / "scheduler.json"
        path.write_text(
            json.dumps(
                {
                    "apiVersion": "kubescheduler.config.k8s.io/v1",
                    "kind": "KubeSchedulerConfiguration",
                    **configuration,
                    "clientConnection": {"kubeconfig": str(self.kubeconfig), "qps": 5000, "burst": 5000},
                    "leaderElection": {"leaderElect": False},
                }
            )
        )
        self.scheduler = Process(
            [tool("kube-scheduler"), f"--config={path}", "--secure-port=0"], self.folder / "scheduler.log"
        )

    def stop_scheduler(self):
        if self.scheduler:
            self.scheduler.kill()

    def node_of(self, pod):
        """Waits until the pod is bound."""
        return wait_for(lambda: self.get(pod)["spec"].get("nodeName"), f"{pod['metadata']['name']} to be bound", 60)

    def stop(self):
        self.stop_scheduler()
        self.apiserver.kill()
        self.etcd.kill()


def extender_for(url, certificate):
    """The scheduler's `extenders` entry that docs/scheduling.md recommends."""
    return {
        "urlPrefix": url,
        "filterVerb": "filter",
        "prioritizeVerb": "prioritize",
        "preemptVerb": "preempt",
        "weight": 10,
        "nodeCacheCapable": True,
        "ignorable": True,
        "httpTimeout": "2s",
        "enableHTTPS": True,
        "tlsConfig": {"caFile": str(certificate)},
    }
