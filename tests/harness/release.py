"""The chart, installed by Helm on a real API server. This file plays the kubelet, and a Relay plays kube-proxy."""

import base64
import contextlib
import itertools
import json
import os
import shutil
import ssl
import subprocess

import yaml

from tests.harness import objects as k
from tests.harness.admission import dry_run
from tests.harness.control_plane import ControlPlane
from tests.harness.process import PLIMSOLL, ROOT, Process, free_port, tool, wait_for
from tests.harness.relay import Relay, own_address
from tests.harness.service import Service

CHART = ROOT / "deploy" / "helm" / "plimsoll"
NAMESPACE = "plimsoll-system"
HOST = f"plimsoll.{NAMESPACE}.svc"
SECRET = f"/api/v1/namespaces/{NAMESPACE}/secrets/plimsoll-tls"
WEBHOOKS = [
    f"/apis/admissionregistration.k8s.io/v1/{kind}webhookconfigurations/plimsoll" for kind in ("validating", "mutating")
]


def plane_with_services(folder):
    """Its cluster IPs are loopback addresses, so the API server reaches a Service as it would in production."""
    return ControlPlane(folder, "--service-cluster-ip-range=127.77.0.0/24")


def helm(folder, *args, values=None):
    homes = {f"HELM_{name}_HOME": str(folder / "helm") for name in ("CACHE", "CONFIG", "DATA")}
    return subprocess.run(
        [tool("helm"), *map(str, args), f"--namespace={NAMESPACE}", *(["--values=-"] if values else [])],
        input=json.dumps(values),
        env={**os.environ, **homes},
        capture_output=True,
        text=True,
        timeout=120,
    )


class Pod:
    """A Deployment's pod: its volumes as folders, and a kubeconfig with its service account's token."""

    def __init__(self, cluster, deployment, folder, server=None):
        self.cluster, self.folder = cluster, folder
        reply = cluster.must("GET", f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments/{deployment}")
        self.spec = reply["spec"]["template"]["spec"]
        self.containers = {each["name"]: each for each in self.spec.get("initContainers", []) + self.spec["containers"]}
        account = f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts/{self.spec['serviceAccountName']}"
        self.token = cluster.must("POST", account + "/token", {"spec": {}})["status"]["token"]
        self.kubeconfig = cluster.write_kubeconfig(folder.name, {"token": self.token}, server)
        self.sync_volumes()

    def sync_volumes(self):
        for volume in self.spec["volumes"]:
            (self.folder / volume["name"]).mkdir(parents=True, exist_ok=True)
            for name, text in self._files(volume).items():
                (self.folder / "draft").write_text(text)
                (self.folder / "draft").replace(self.folder / volume["name"] / name)

    def _files(self, volume):
        base = f"/api/v1/namespaces/{NAMESPACE}"
        if "configMap" in volume:
            return self.cluster.must("GET", f"{base}/configmaps/{volume['configMap']['name']}")["data"]
        if "secret" in volume:
            return decoded(self.cluster.must("GET", f"{base}/secrets/{volume['secret']['secretName']}"))
        return {}

    def localise(self, container, text):
        """Turns the container's mount paths into this machine's."""
        for mount in self.containers[container]["volumeMounts"]:
            text = text.replace(mount["mountPath"], str(self.folder / mount["name"]))
        return text

    def args(self, container):
        return [self.localise(container, each) for each in self.containers[container]["args"]]


def decoded(secret):
    return {name: base64.b64decode(value).decode() for name, value in secret.get("data", {}).items()}


class Replica(Service):
    """The pod's `plimsoll` container with the chart's arguments. Only its listeners move, to free loopback ports."""

    def __init__(self, pod, port=None):
        self.pod = pod
        self.port, self.ops_port = port or free_port(), free_port()
        self.tls = ssl._create_unverified_context()
        moved = {"--listen": self.port, "--ops-listen": self.ops_port, "--ui-listen": free_port()}
        args = [
            f"{flag}=127.0.0.1:{moved[flag]}" if (flag := each.partition("=")[0]) in moved else each
            for each in pod.containers["plimsoll"]["args"]
        ]
        command, environment = self.prepare(args)
        Process.__init__(self, command, pod.folder / "plimsoll.log", environment)

    def prepare(self, args):
        """Returns the command and its environment."""
        command = [PLIMSOLL, *(self.pod.localise("plimsoll", each) for each in args)]
        return command, {**os.environ, "KUBECONFIG": str(self.pod.kubeconfig)}

    def certificate_served(self):
        return ssl.get_server_certificate(("127.0.0.1", self.port))


class ImageReplica(Replica):
    """The same in a chroot of the image's files, as the chart's user and with the in-cluster credentials."""

    def prepare(self, args):
        pod, cluster = self.pod, self.pod.cluster
        self.root = pod.folder / "root"
        subprocess.run([ROOT / "deploy" / "image-root", PLIMSOLL, self.root], check=True)
        account = self.root / "var/run/secrets/kubernetes.io/serviceaccount"
        account.mkdir(parents=True)
        (account / "token").write_text(pod.token)
        (account / "ca.crt").write_text(cluster.certificate.read_text())
        shutil.copytree(pod.folder / "config", self.root / "etc/plimsoll/config")
        user = "--userspec={runAsUser}:{runAsGroup}".format(**pod.spec["securityContext"])
        environment = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(cluster.port)}
        return ["/usr/sbin/chroot", user, self.root, "/usr/bin/plimsoll", *args], environment


class Release:
    def __init__(self, cluster, **values):
        self.cluster = cluster
        self.values = {"service": {"port": free_port(), "clusterIP": "127.77.0.77"}, "shutdownDelaySeconds": 0}
        self.replicas = []
        self.started = []
        self.serial = itertools.count()
        self.upgrade("--install", "--create-namespace", **values)
        self.uplink = Relay([cluster.port])  # From the replicas to the API server.
        self.service = Relay(address=("127.77.0.77", self.values["service"]["port"]), source=own_address())

    def helm(self, *args, values=None):
        result = helm(self.cluster.folder, *args, f"--kubeconfig={self.cluster.kubeconfig}", values=values)
        assert result.returncode == 0, result.stderr
        return result

    def upgrade(self, *flags, **values):
        """Each argument replaces a top-level value, from now on."""
        self.values |= values
        result = self.helm("upgrade", "plimsoll", CHART, *flags, values=self.values)
        for replica in self.replicas:
            replica.pod.sync_volumes()
        return result

    def pod(self, deployment="plimsoll"):
        folder = self.cluster.folder / f"pod-{next(self.serial)}"
        return Pod(self.cluster, deployment, folder, f"https://127.0.0.1:{self.uplink.port}")

    def run(self, process):
        """Has the process killed when the release is closed."""
        self.started.append(process)
        return process

    def scale_up(self, count):
        """Starts replicas at the same moment, and adds them to the Service once they are ready."""
        fresh = [self.run(Replica(pod)) for pod in [self.pod() for _ in range(count)]]
        for replica in fresh:
            replica.wait_ready()
        self.replicas += fresh
        self.service.ports = [each.port for each in self.replicas]
        return fresh

    def withdraw(self, replica):
        self.replicas.remove(replica)
        self.service.ports = [each.port for each in self.replicas]

    def replace_replicas(self, count=1):
        for replica in self.replicas.copy():
            self.withdraw(replica)
            replica.kill()
        self.scale_up(count)
        self.wait_answering()

    def wait_answering(self):
        probe = k.pod("probe", memory="900Ti")
        wait_for(lambda: "memory-exceeds" in dry_run(self.cluster, probe)[1].get("message", ""), "the webhook")

    def wait_all(self, condition, what):
        wait_for(lambda: all(condition(each) for each in self.replicas), what, every=0.1)

    def secret(self):
        return decoded(self.cluster.must("GET", SECRET))

    def bundles(self):
        """The distinct caBundles of all its webhooks."""
        hooks = [hook for path in WEBHOOKS for hook in self.cluster.must("GET", path)["webhooks"]]
        return {base64.b64decode(hook["clientConfig"].get("caBundle", "")).decode() for hook in hooks}

    def scheduler_configuration(self):
        config_map = self.cluster.must("GET", f"/api/v1/namespaces/{NAMESPACE}/configmaps/plimsoll-scheduler")
        return config_map["data"]["scheduler.yaml"]

    def close(self):
        """Any replica that still runs must exit cleanly, so that sanitizer reports fail the test."""
        self.uplink.flowing.set()
        running = [each for each in self.replicas if each.popen.poll() is None]
        for each in running:
            each.popen.terminate()
        failed = [each for each in running if each.stop() != 0]
        for each in self.started:
            each.kill()
        self.service.close()
        self.uplink.close()
        assert not failed, failed[0].log()[-4000:]


def render(folder, **values):
    result = helm(folder, "template", "plimsoll", CHART, values=values)
    assert result.returncode == 0, result.stderr
    return [each for each in yaml.safe_load_all(result.stdout) if each]


@contextlib.contextmanager
def running_release(cluster, **values):
    """The chart installed with these values, and two replicas answering."""
    with contextlib.closing(Release(cluster, **values)) as release:
        release.scale_up(2)
        release.wait_answering()
        yield release
