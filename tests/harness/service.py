"""`plimsoll serve` as a child process."""

import http.client
import json
import ssl

from tests.harness.process import PLIMSOLL, Process, free_port, make_certificate, wait_for


class Service(Process):
    def __init__(self, folder, *args, own_certificate=False, wait=True):
        """With own_certificate, no --tls-cert is passed and the server's certificate is not verified."""
        self.port, self.ops_port = free_port(), free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        command = [PLIMSOLL, "serve", f"--listen=127.0.0.1:{self.port}", f"--ops-listen=127.0.0.1:{self.ops_port}"]
        if own_certificate:
            self.tls = ssl._create_unverified_context()
        else:
            self.certificate, self.key = make_certificate(folder)
            self.tls = ssl.create_default_context(cafile=self.certificate)
            command += ["--tls-cert", self.certificate, "--tls-key", self.key]
        super().__init__([*command, *args], folder / f"plimsoll-{self.port}.log")
        if wait:
            self.wait_ready()

    def wait_ready(self, seconds=120):
        def ready():
            assert self.popen.poll() is None, self.log()
            return self.ops("/readyz")[0] == 200

        wait_for(ready, "plimsoll to be ready", seconds)

    def connect(self):
        return http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls, timeout=30)

    def request(self, path, body, method="POST", headers=None):
        """Returns (status, text). A body that is not bytes is sent as JSON."""
        connection = self.connect()
        try:
            connection.request(method, path, body if isinstance(body, bytes) else json.dumps(body), headers or {})
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def post(self, path, body):
        status, text = self.request(path, body)
        assert status == 200, text
        return json.loads(text)

    def review(self, manifest, path="/validate", **request):
        """The `response` of an AdmissionReview for the manifest."""
        return self.post(path, review_of(manifest, **request))["response"]

    def ops(self, path):
        connection = http.client.HTTPConnection("127.0.0.1", self.ops_port, timeout=30)
        try:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def metric(self, name, **labels):
        """The sum of the series with that name and at least those labels."""
        total = 0.0
        for line in self.ops("/metrics")[1].splitlines():
            series, _, value = line.rpartition(" ")
            if series.partition("{")[0] == name and all(f'{key}="{want}"' in series for key, want in labels.items()):
                total += float(value)
        return total

    def log_lines(self, message):
        """The structured log lines with that message."""
        lines = [json.loads(line) for line in self.log().splitlines() if line.startswith("{") and line.endswith("}")]
        return [line for line in lines if line["msg"] == message]


def review_of(manifest, **request):
    group, _, version = manifest["apiVersion"].rpartition("/")
    return {
        "apiVersion": "admission.k8s.io/v1",
        "kind": "AdmissionReview",
        "request": {
            "uid": "8a1c7f0e-0000-4000-8000-000000000001",
            "kind": {"group": group, "version": version, "kind": manifest["kind"]},
            "namespace": manifest["metadata"].get("namespace", "default"),
            "operation": "CREATE",
            "userInfo": {"username": "tester"},
            "object": manifest,
            **request,
        },
    }
