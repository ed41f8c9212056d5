"""Pod creation through the API server: with Plimsoll, with an empty webhook, and with a ValidatingAdmissionPolicy."""

import statistics
import time
from pathlib import Path

from bench import fleet
from bench.fleet import Json
from bench.tools import ADMIN, collect_garbage, do_nothing, report, run_load, serving, write_requests
from tests.harness.control_plane import ControlPlane, collection_of
from tests.harness.process import make_certificate

ROUNDS = 9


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


def throughput(cluster: ControlPlane, folder: Path) -> None:
    pods = [fleet.new_pod(number) for number in range(fleet.DISTINCT_PODS)]
    for pod in pods:
        pod["metadata"]["generateName"] = pod["metadata"].pop("name") + "-"
    requests = write_requests(folder / "creations.txt", ((collection_of(pod), pod) for pod in pods))
    certificate, _ = make_certificate(folder)

    def rate_under(objects: list[Json]) -> float:
        time.sleep(1.5)  # The API server picks admission changes up about once a second.
        collect_garbage(cluster)
        rate = run_load(cluster.url, requests, 16, 3, ADMIN).rate
        for each in objects:
            cluster.delete(each)
        return rate

    # Each server runs only during its own rounds, so that the others do not pay for Plimsoll's watches.
    def with_plimsoll() -> float:
        with serving(cluster, folder) as service:
            return rate_under([cluster.register_webhook(service.url + "/validate", certificate)])

    def with_empty_webhook() -> float:
        with do_nothing(folder) as url:
            return rate_under([cluster.register_webhook(url + "/validate", certificate)])

    def with_policy() -> float:
        return rate_under(cluster.create(*admission_policy()))

    arms = [with_plimsoll, with_empty_webhook, with_policy]
    rates: dict[object, list[float]] = {arm: [] for arm in arms}
    for number in range(ROUNDS):
        for arm in arms[number % 3 :] + arms[: number % 3]:  # The cluster grows, so each takes its turn to go first.
            rates[arm].append(arm())
    ours, empty, policy = rates.values()
    rate, floor = statistics.median(ours), statistics.median(empty)
    figures = f"Plimsoll {rate:.0f}, empty webhook {floor:.0f} ({100 * rate / floor:.0f}%), "
    figures += f"ValidatingAdmissionPolicy {statistics.median(policy):.0f}"
    report("Pods created a second", figures, "95%", rate >= 0.95 * floor)
    report(
        "  lowest to highest round",
        f"Plimsoll {min(ours):.0f}-{max(ours):.0f}, empty {min(empty):.0f}-{max(empty):.0f}",
    )
