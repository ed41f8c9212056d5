"""The catalog's estimates against the table that Karpenter publishes.

PLIMSOLL_ORACLES names the folder that holds karpenter-allocatable.csv. Without it there is no test to collect.
"""

import csv
import os
from pathlib import Path

from tests.harness.process import json_report

ORACLES = os.environ.get("PLIMSOLL_ORACLES")
__test__ = bool(ORACLES)

UNITS = {"Mi": 2**20, "Gi": 2**30, "m": 1 / 1000}


def number(text):
    unit = text.lstrip("0123456789")
    return round(int(text.removesuffix(unit) or 0) * UNITS[unit], 3) if unit else int(text or 0)


def test_every_shared_type_agrees_in_every_column():
    listed = json_report("catalog", "list")["instanceTypes"]
    ours = {each["name"]: each for each in listed}
    with (Path(ORACLES) / "karpenter-allocatable.csv").open() as table:
        theirs = {row.pop("instance_type"): row for row in csv.DictReader(table)}
    shared = sorted(ours.keys() & theirs.keys())
    differences = []
    for name in shared:
        entry = ours[name]
        described = {
            "arch": entry["arch"],
            "nominal_mib": str(entry["memory"] // UNITS["Mi"]),
            "gpu_name": (entry["gpu"] or {}).get("name", ""),
        }
        for column, text in theirs[name].items():
            if column in described:
                expected, actual = text, described[column]
            else:
                expected, actual = number(text), entry["allocatable"].get(column, 0)
            if expected != actual:
                differences.append((name, column, expected, actual))
    print(f"{len(shared)} types in both tables, of {len(ours)} here and {len(theirs)} there")
    assert len(shared) > len(ours) * 0.9
    assert differences == []
