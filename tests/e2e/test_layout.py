"""The layering that docs/architecture.md describes."""

import re

from tests.harness.process import ROOT

ROWS = [
    "model",
    "fit codec certs",
    "policy catalog",
    "cluster",
    "kube analyzers",
    "webhook extender",
    "server web",
    "cli",
]
ROW_OF = {folder: number for number, row in enumerate(ROWS) for folder in row.split()}
TOUCH_THE_WORLD = {"certs", "kube", "server", "cli"}
WORLD = re.compile(r"#include <(fstream|iostream|cstdio|filesystem|thread|unistd\.h|sys/|curl/)|_clock::|absl::Now\b")


def sources():
    files = [(folder, path) for folder in ROW_OF for path in (ROOT / folder).rglob("*") if path.suffix in (".cc", ".h")]
    assert files
    return files


def test_a_folder_includes_only_rows_above_it():
    for folder, path in sources():
        for included in re.findall(r'#include "(\w+)/', path.read_text()):
            assert included == folder or ROW_OF[included] < ROW_OF[folder], f"{path} includes {included}/"


def test_only_the_edges_touch_files_sockets_or_the_clock():
    for folder, path in sources():
        assert folder in TOUCH_THE_WORLD or not WORLD.search(path.read_text()), path
