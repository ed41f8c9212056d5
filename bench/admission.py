"""What a review costs, and reviews a second beside OPA."""

import json
import statistics
from pathlib import Path

from bench import fleet
from bench.fleet import Json
from bench.tools import HERE, Load, collect_garbage, cpu_seconds, listening, report, run_load, write_requests
from tests.harness.control_plane import ControlPlane
from tests.harness.process import tool
from tests.harness.service import Service, review_of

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

    return write_requests(folder / f"reviews{len(route)}.txt", ((route, review(i)) for i in range(fleet.DISTINCT_PODS)))


def review_cost_us(service: Service, folder: Path) -> float:
    """The server's CPU time for one review."""
    requests = reviews_for(folder, "/validate")
    before = cpu_seconds(service)
    load = run_load(service.url, requests, 16, 5)
    return 1e6 * (cpu_seconds(service) - before) / load.requests


def median(loads: list[Load], figure: str) -> float:
    return statistics.median(getattr(load, figure) for load in loads)


def beside_opa(cluster: ControlPlane, service: Service, folder: Path) -> None:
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
        for connections, seconds, rounds in ((16, 5, 7), (256, 15, 3)):
            collect_garbage(cluster)
            ours, theirs = [], []
            for _ in range(rounds):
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
