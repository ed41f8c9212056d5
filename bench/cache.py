"""How fresh the cache is, and how much memory it takes."""

import contextlib
import json
import random
import signal
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import admission, fleet
from bench.tools import ADMIN, HERE, collect_garbage, report, serving
from tests.harness import objects as k
from tests.harness.control_plane import ControlPlane, path_of
from tests.harness.process import wait_for
from tests.harness.service import Service, review_of

LISTED_PODS = ('code="200"', 'resource="pods"', 'verb="LIST"')


@dataclass
class Flow:
    rate: float = 0  # As reached; known once the flow has stopped.


@contextlib.contextmanager
def events_flowing(cluster: ControlPlane, folder: Path, nodes: int, rate: int) -> Iterator[Flow]:
    """Relabels running pods at up to `rate` a second."""
    pods = [pod for number in range(0, nodes, max(nodes // 100, 1)) for pod in fleet.running_pods(number)]
    random.Random(0).shuffle(pods)
    (folder / "pods.txt").write_text("".join(path_of(pod) + "\n" for pod in pods))
    command = ["wrk", "-t1", "-c16", "-d1h", "-s", str(HERE / "events.lua"), cluster.url]
    flow = Flow()
    with subprocess.Popen([*command, "--", folder / "pods.txt", ADMIN, str(rate)], stdout=subprocess.PIPE) as wrk:
        try:
            yield flow
        finally:
            wrk.send_signal(signal.SIGINT)
        flow.rate = float(wrk.communicate()[0].splitlines()[-1])
    assert flow.rate > 0, "no event flowed"


def event_to_verdict(cluster: ControlPlane, service: Service, folder: Path, nodes: int) -> None:
    """From the API server's answer to a NodePool edit, to the first review that shows it."""
    pool = next(fleet.node_pools(range(1, 2)))
    connection = service.connect()
    delays = []
    collect_garbage(cluster)
    with events_flowing(cluster, folder, nodes, 1100) as flow:
        for number in range(40):
            body = json.dumps(review_of(k.pod("probe", nodeSelector={"edition": f"e{number}"})))

            def allowed(body: str = body) -> bool:
                connection.request("POST", "/validate", body.encode())
                return json.loads(connection.getresponse().read())["response"]["allowed"]

            assert not allowed()
            cluster.patch(pool, {"spec": {"template": {"metadata": {"labels": {"edition": f"e{number}"}}}}})
            started = time.monotonic()
            wait_for(allowed, "the edit", every=0.001)
            delays.append(1000 * (time.monotonic() - started))
            time.sleep(0.15)
    delays.sort()
    figures = (
        f"median {delays[len(delays) // 2]:.0f} ms, worst of 40 {delays[-1]:.0f} ms, at {flow.rate:.0f} events a second"
    )
    report("Watch event to changed verdict", figures, "100 ms at 1,000", delays[-1] < 100 and flow.rate >= 1000)


def memory_when_small(cluster: ControlPlane, folder: Path) -> None:
    """It differs from one start to the next."""
    peaks = []
    for _ in range(5):
        with serving(cluster, folder) as service:
            admission.review_cost_us(service, folder)
            peaks.append(service.memory_mib())
    figures = f"peaks of {min(peaks):.1f} to {max(peaks):.1f} MiB in five starts"
    report("Memory with 50 nodes and 5 pools", figures, "25 MiB", max(peaks) < 25)


def memory_through_a_relist(cluster: ControlPlane, service: Service) -> None:
    """A restarted API server has forgotten the version that the watch resumes from, so Plimsoll must list again."""
    before = service.memory_mib("VmRSS")
    pages = service.metric("plimsoll_pods") / 500
    cluster.create(k.namespace("moves-the-version-on"))
    cluster.apiserver.kill()
    cluster.apiserver.start()
    cluster.wait_ready()

    def relisted() -> bool:
        series = [
            line for line in cluster.must("GET", "/metrics").splitlines() if line.startswith("apiserver_request_total")
        ]
        served = sum(float(line.split()[-1]) for line in series if all(part in line for part in LISTED_PODS))
        return served >= pages and service.metric("plimsoll_cache_state", kind="Pod", state="current") > 0

    wait_for(relisted, "the relist", 300, 2)
    peak = service.memory_mib()
    figures = f"{before:.0f} MiB, peak {peak:.0f} MiB, with {service.metric('plimsoll_pods'):,.0f} pods"
    report("Memory at full size, through a relist", figures, "150 MiB", peak <= 150)
