"""Starts `plimsoll serve` on the example cluster, and sends it what an API server and a scheduler would."""

import base64
import json
import os
import ssl
import subprocess
import sys
import textwrap
import urllib.request
from pathlib import Path
from typing import Any

import yaml

HERE = Path(__file__).resolve().parent
Json = dict[str, Any]


class Plimsoll:
    def __init__(self, address: str) -> None:
        self.url = f"https://{address}"
        # It has just made its own certificate, and this is its own loopback port.
        handler = urllib.request.HTTPSHandler(context=ssl._create_unverified_context())
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), handler)

    def post(self, path: str, body: Json) -> bytes:
        with self.opener.open(self.url + path, json.dumps(body).encode(), timeout=10) as response:
            return response.read()

    def review(self, path: str, pod: Json) -> Json:
        request = {"uid": "demo", "operation": "CREATE", "namespace": pod["metadata"]["namespace"], "object": pod}
        review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}
        return json.loads(self.post(path, review))["response"]

    def admit(self, pod: Json) -> tuple[Json, list[str]]:
        """Mutates the pod in place, then validates it. Returns the verdict and the fields that were added."""
        patch = json.loads(base64.b64decode(self.review("/mutate", pod).get("patch", "")) or "[]")
        fields = [operation["path"].removeprefix("/spec/") for operation in patch]
        pod["spec"] |= {field: operation["value"] for field, operation in zip(fields, patch, strict=True)}
        return self.review("/validate", pod), fields


def load_pod(name: str) -> Json:
    pod = yaml.safe_load((HERE / "pods" / f"{name}.yaml").read_text())
    limits = ", ".join(f"{key} {value}" for key, value in pod["spec"]["containers"][0]["resources"]["limits"].items())
    kind = pod["metadata"]["labels"]["plimsoll.dev/accelerator-type"]
    print(f"\n{pod['metadata']['namespace']}/{pod['metadata']['name']} asks for {kind}: {limits}")
    return pod


def say(text: str) -> None:
    print(textwrap.fill(text, 100, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False))


def show_ranking(plimsoll: Plimsoll, pod: Json) -> None:
    objects = [each for each in yaml.safe_load_all((HERE / "cluster.yaml").read_text()) if each]
    free = {
        each["metadata"]["name"]: each["status"]["allocatable"].get("nvidia.com/gpu", 0)
        for each in objects
        if each["kind"] == "Node"
    }
    for running in (each["spec"] for each in objects if each["kind"] == "Pod" and "nodeName" in each["spec"]):
        free[running["nodeName"]] -= running["containers"][0]["resources"]["limits"].get("nvidia.com/gpu", 0)

    filtered = json.loads(plimsoll.post("/filter", {"Pod": pod, "NodeNames": list(free)}))
    scores = json.loads(plimsoll.post("/prioritize", {"Pod": pod, "NodeNames": filtered["NodeNames"]}))
    print("\nThe scheduler asks where it should go:")
    for each in sorted(scores, key=lambda each: -each["Score"]):
        print(f"  {each['Host']:<10} score {each['Score']:>2}   {free[each['Host']]} GPUs free")
    for node, reason in filtered["FailedAndUnresolvableNodes"].items():
        print(f"  {node:<10} refused    {reason}")


def main() -> int:
    program = os.environ.get("PLIMSOLL", str(HERE.parent / "build" / "plimsoll"))
    command = [program, "serve", "--example", "--listen=127.0.0.1:0", "--ops-listen=127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            plimsoll = Plimsoll(next(json.loads(line)["listen"] for line in server.stderr or () if '"serving"' in line))
            print(f"Plimsoll is serving {plimsoll.url} on the example cluster (examples/cluster.yaml).")
            allowed = []
            for name in ("too-many-gpus", "wrong-tier", "too-much-memory", "good"):
                pod = load_pod(name)
                response, added = plimsoll.admit(pod)
                allowed.append(response["allowed"])
                say(
                    f"ADMITTED with {', '.join(added)} added"
                    if allowed[-1]
                    else f"DENIED {response['status']['message']}"
                )
            show_ranking(plimsoll, pod)
        finally:
            server.terminate()
    return 0 if allowed == [False, False, False, True] else 1


if __name__ == "__main__":
    sys.exit(main())
