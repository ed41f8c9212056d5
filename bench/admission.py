"""Reviews a second beside OPA, and pod creation through the API server beside an empty webhook."""

import contextlib
import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from bench import fleet
from bench.fleet import Json
from bench.tools import HERE, Load, cpu_seconds, do_nothing, listening, report, run_load, write_requests
from tests.harness.control_plane import ADMIN_TOKEN, ControlPlane, collection_of
from tests.harness.process import tool
from tests.harness.service import Service, review_of

DISTINCT_PODS = 5000
ROUNDS = 3
OPA_DATA = {
    "sidecars": {"memory": 2574 << 20, "containers": fleet.POLICY["sidecars"]["containers"]},
    "most_gpus": dict.fromkeys(fleet.GPU_NAMES, 8),
    "tiers": {
        "compute": {"namespaces": "*", "taints": [], "most_memory": 2800 << 30},
        "gpu": {"namespaces": "ml-*", "taints": ["nvidia.com/gpu"], "most_memory": 3800 << 30},
    },
}


def reviews_for(folder: Path, route: str) -> Path:
    def review(number: int) -> Json:
        faulty = number % 10 == 0
        return review_of(fleet.new_pod(number, faulty), uid=f"{'deny' if faulty else 'allow'}-{number}")

    return write_requests(folder / f"reviews{len(route)}.txt", ((route, review(i)) for i in range(DISTINCT_PODS)))


def review_cost_us(service: Service, folder: Path) -> float:
    """The server's CPU time for one review."""
    requests = reviews_for(folder, "/validate")
    before = cpu_seconds(service)
    load = run_load(service.url, requests, 16, 5)
    return 1e6 * (cpu_seconds(service) - before) / load.requests


def median(loads: list[Load], figure: str) -> float:
    return statistics.median(getattr(load, figure) for load in loads)


def beside_opa(service: Service, folder: Path) -> None:
    (folder / "opa.json").write_text(json.dumps(OPA_DATA))
    flags = ["--addr={address}", "--tls-cert-file={certificate}", "--tls-private-key-file={key}", "--log-level=error"]
    command = [
        tool("opa"),
        "run",
        "--server",
        "--skip-version-check",
        *flags,
        str(HERE / "rules.rego"),
        str(folder / "opa.json"),
    ]
    for_plimsoll, for_opa = reviews_for(folder, "/validate"), reviews_for(folder, "/")
    with listening(folder, command) as opa:
        # Longer with more connections, so that the tail is of reviews and not of the opening TLS handshakes.
        for connections, seconds in ((16, 5), (256, 15)):
            ours, theirs = [], []
            for _ in range(ROUNDS):
                ours.append(run_load(service.url, for_plimsoll, connections, seconds))
                theirs.append(run_load(opa, for_opa, connections, seconds))
            rate, opa_rate = median(ours, "rate"), median(theirs, "rate")
            figures = f"Plimsoll {rate:,.0f}, OPA {opa_rate:,.0f}: {rate / opa_rate:.1f}x"
            report(
                f"Reviews a second, {connections} connections",
                figures,
                "10x",
                rate >= 10 * opa_rate if connections == 16 else None,
            )
            p99, opa_p99, errors = median(ours, "p99_ms"), median(theirs, "p99_ms"), sum(load.errors for load in ours)
            figures = f"Plimsoll {p99:.1f} ms with {errors} errors, OPA {opa_p99:.1f} ms: 1/{opa_p99 / p99:.1f}"
            report(f"Review p99, {connections} connections", figures, "1/10", p99 * 10 <= opa_p99 and errors == 0)


def admission_policy() -> list[Json]:
    """As much of the three rules as CEL can say with no view of the cluster."""
    labels, gpu = "object.metadata.labels", "c.resources.limits['nvidia.com/gpu']"
    takes_gpus = "object.spec.containers.exists(c, 'nvidia.com/gpu' in c.resources.limits)"
    expressions = [
        f"!{takes_gpus} || {labels}['plimsoll.dev/accelerator-type'] in {fleet.GPU_NAMES}",
        f"object.spec.containers.all(c, !('nvidia.com/gpu' in c.resources.limits) || int({gpu}) <= 8)",
        f"{labels}['plimsoll.dev/tier'] != 'gpu' || request.namespace.startsWith('ml-')",
        f"!{takes_gpus} || object.spec.tolerations.exists(t, t.key == 'nvidia.com/gpu')",
        "object.spec.containers.map(c, quantity(c.resources.requests.memory).asInteger()).sum() < 3000000000000",
    ]
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
    head = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": "bench"}}
    policy = {
        "matchConstraints": {"resourceRules": [rule]},
        "validations": [{"expression": each} for each in expressions],
    }
    return [
        {**head, "kind": "ValidatingAdmissionPolicy", "spec": policy},
        {
            **head,
            "kind": "ValidatingAdmissionPolicyBinding",
            "spec": {"policyName": "bench", "validationActions": ["Deny"]},
        },
    ]


@contextlib.contextmanager
def in_force(cluster: ControlPlane, objects: list[Json]) -> Iterator[None]:
    time.sleep(1.5)  # The API server picks admission changes up about once a second.
    yield
    for each in objects:
        cluster.delete(each)


def through_the_api_server(cluster: ControlPlane, service: Service, folder: Path) -> None:
    pods = [fleet.new_pod(number) for number in range(DISTINCT_PODS)]
    for pod in pods:
        pod["metadata"]["generateName"] = pod["metadata"].pop("name") + "-"
    requests = write_requests(folder / "creations.txt", ((collection_of(pod), pod) for pod in pods))

    def create_pods(objects: list[Json]) -> float:
        with in_force(cluster, objects):
            return run_load(cluster.url, requests, 16, 3, f"Bearer {ADMIN_TOKEN}").rate

    def with_webhook(url: str) -> float:
        return create_pods([cluster.register_webhook(url + "/validate", service.certificate)])

    ours, empty, cel = [], [], []
    with do_nothing(folder) as baseline:
        for _ in range(5):
            empty.append(with_webhook(baseline))
            ours.append(with_webhook(service.url))
            cel.append(create_pods(cluster.create(*admission_policy())))
        service.kill()  # Its watch costs the API server something too, whichever webhook is called.
        unwatched = statistics.median(with_webhook(baseline) for _ in range(ROUNDS))
    rate, floor, policy = (statistics.median(rates) for rates in (ours, empty, cel))
    figures = f"Plimsoll {rate:.0f}, empty webhook {floor:.0f} ({100 * rate / floor:.0f}%), "
    figures += f"ValidatingAdmissionPolicy {policy:.0f}"
    report("Pods created a second", figures, "95%", rate >= 0.95 * floor)
    report(
        "  lowest to highest round",
        f"Plimsoll {min(ours):.0f}-{max(ours):.0f}, empty {min(empty):.0f}-{max(empty):.0f}",
    )
    report("  empty webhook, with Plimsoll stopped", f"{unwatched:.0f} ({100 * rate / unwatched:.0f}%)")
