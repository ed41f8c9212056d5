import json
import os

import pytest

from tests.harness.control_plane import PROGRAMS, ControlPlane
from tests.harness.process import tool
from tests.harness.release import plane_with_services
from tests.harness.service import Service


@pytest.fixture(scope="session")
def require():
    """require("helm") skips the test if the program is missing. In CI it fails instead."""

    def check(*programs):
        if missing := [name for name in programs if not tool(name)]:
            reason = f"needs {', '.join(missing)}: install micromamba, mamba or conda, then run `make test`"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="module")
def cluster(require, tmp_path_factory):
    """One empty control plane for each test module."""
    require(*PROGRAMS)
    plane = ControlPlane(tmp_path_factory.mktemp("cluster"))
    yield plane
    plane.stop()


@pytest.fixture(scope="module")
def cluster_for_helm(require, tmp_path_factory):
    """The same, but its API server can call a webhook through a Service."""
    require(*PROGRAMS, "helm")
    plane = plane_with_services(tmp_path_factory.mktemp("cluster"))
    yield plane
    plane.stop()


@pytest.fixture
def serve(tmp_path):
    """Starts `plimsoll serve`. Any that still runs after the test must exit cleanly, so sanitizer reports fail it."""
    started = []

    def start(*args, **options):
        started.append(Service(tmp_path, *args, **options))
        return started[-1]

    yield start
    failed = [each for each in started if each.popen.poll() is None and each.stop() != 0]
    assert not failed, failed[0].log()[-4000:]


@pytest.fixture
def write(tmp_path):
    """write("name.json", object, ...) saves the objects one after another, and returns the path."""

    def save(name, *objects):
        (tmp_path / name).write_text("\n".join(json.dumps(each) for each in objects))
        return tmp_path / name

    return save
