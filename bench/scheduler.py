"""Pods a second through the real scheduler: alone, with an extender that does nothing, and with Plimsoll."""

import http.client
import json
import statistics
import time
from pathlib import Path

from bench import fleet
from bench.fleet import Json
from bench.tools import create_all, do_nothing, paused, report
from tests.harness import objects as k
from tests.harness.control_plane import ADMIN_TOKEN, ControlPlane, extender_for
from tests.harness.process import wait_for
from tests.harness.service import Service

NAMESPACE = "ml-scheduled"
PODS = f"/api/v1/namespaces/{NAMESPACE}/pods"
ROUNDS = 2


def pending_pod(number: int) -> Json:
    """A third take a GPU. All are labelled jobs, in no Service."""
    labels = {"app": f"job-{number // 20}"}
    if number % 3:
        return k.pod(f"cpu-{number}", f"{100 + number % 900}m", "1Gi", None, NAMESPACE, labels)
    labels[k.TYPE] = model = fleet.GPU_NAMES[number // 3 % 3]
    placement = {"tolerations": [k.GPU_TOLERATION], "nodeSelector": {fleet.AWS + "gpu-name": model}}
    return k.pod(f"gpu-{number}", 2, f"{4 + number % 8}Gi", 1, NAMESPACE, labels, **placement)


def binding_rate(cluster: ControlPlane, count: int, extenders: list[Json]) -> float:
    """All the pods wait before the scheduler starts. The first tenth warms it up, and is not timed."""
    create_all(cluster, ([pending_pod(number)] for number in range(count)))
    version = cluster.must("GET", PODS + "?limit=1")["metadata"]["resourceVersion"]
    watch = http.client.HTTPSConnection("127.0.0.1", cluster.port, context=cluster.tls, timeout=300)
    watch.request(
        "GET", f"{PODS}?watch=true&resourceVersion={version}", headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}
    )
    # Not ignorable, so that an extender that fails cannot look fast.
    cluster.start_scheduler(extenders=[{**each, "ignorable": False, "httpTimeout": "30s"} for each in extenders])
    bound: dict[str, float] = {}
    for line in watch.getresponse():
        pod = json.loads(line)["object"]
        assert "nodeName" in pod["spec"], pod["status"]
        bound.setdefault(pod["metadata"]["name"], time.monotonic())
        if len(bound) == count:
            break
    watch.close()
    cluster.stop_scheduler()
    cluster.must("DELETE", PODS + "?gracePeriodSeconds=0")
    times = sorted(bound.values())[count // 10 :]
    return (len(times) - 1) / (times[-1] - times[0])


def throughput(cluster: ControlPlane, service: Service, folder: Path, nodes: int) -> None:
    cluster.create(k.namespace(NAMESPACE))
    count = min(1500, nodes // 2)
    alone, idle, ours = [], [], []
    with do_nothing(folder) as baseline:
        for _ in range(ROUNDS):
            with paused(service):
                alone.append(binding_rate(cluster, count, []))
                idle.append(binding_rate(cluster, count, [extender_for(baseline, service.certificate)]))
            time.sleep(2)
            wait_for(lambda: service.metric("plimsoll_cache_state", kind="Pod", state="current"), "the cache", 300, 1)
            ours.append(binding_rate(cluster, count, [extender_for(service.url, service.certificate)]))
    none, nothing, rate = (statistics.median(rates) for rates in (alone, idle, ours))
    figures = f"Plimsoll {rate:.0f}, do-nothing {nothing:.0f} ({rate / nothing:.2f}x), "
    figures += f"none {none:.0f} ({100 * rate / none:.0f}%)"
    report("Pods scheduled a second", figures, "1.3x and 70%", rate >= 1.3 * nothing and rate >= 0.7 * none)
