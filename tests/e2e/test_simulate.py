"""`simulate`, on manifests and on a trace's CSV files."""

import random

import pytest

from tests.harness import objects as k
from tests.harness.process import json_report, refusal


@pytest.fixture
def trace(tmp_path):
    dice = random.Random(5)
    nodes = ["96000,393216,8,A"] * 30 + ["64000,262144,2,B"] * 20 + ["32000,131072,0,"] * 10
    pods = dice.choices(
        ["4000,8192,1,", "11000,40960,1,", "8000,8192,1,B", "80000,300000,8,", "16000,32768,0,"], [8, 6, 1, 2, 2], k=400
    )
    (tmp_path / "nodes.csv").write_text("\n".join(["cpu_milli,memory_mib,gpu,model", *nodes]))
    (tmp_path / "pods.csv").write_text("\n".join(["cpu_milli,memory_mib,num_gpu,gpu_spec", *pods]))
    return tmp_path


def simulate(*args):
    return json_report("simulate", *args, statuses=[0])


def test_plimsoll_leaves_least_unplaced_and_the_books_balance(trace):
    report = simulate("--nodes", trace / "nodes.csv", trace / "pods.csv", "--runs", 4)
    unplaced = {}
    for row in report["results"]:
        unplaced[row["policy"]] = unplaced.get(row["policy"], 0) + row["unplacedGpus"]
        if row["scenario"] == "fill":
            assert row["demandGpus"] == 4 * report["freeGpus"] == 4 * 280
            assert row["idleGpus"] == row["unplacedGpus"]
    assert unplaced["Plimsoll"] <= min(unplaced["LeastAllocated"] / 5, unplaced["MostAllocated"], unplaced["FGD"])
    assert simulate("--nodes", trace / "nodes.csv", trace / "pods.csv", "--runs", 4) == report


def test_manifests_replay_around_the_pods_that_already_run(write):
    cluster = write("cluster.json", k.node("n", gpus=8, product="T4"), k.pod("running", gpus=2, nodeName="n"))
    workload = write("app.json", k.controller("Deployment", k.pod("app", cpu=4, labels={k.TYPE: "t4"}), replicas=5))
    report = simulate("--cluster", cluster, workload, "--scenario", "fill", "--runs", 1)
    assert report["freeGpus"] == 6
    assert {row["unplacedGpus"] for row in report["results"]} == {2}  # The cores run out first.


def test_a_spreadsheets_csv_gives_the_same_result_and_a_bad_one_its_line(trace):
    clean = simulate("--nodes", trace / "nodes.csv", trace / "pods.csv")
    text = (trace / "pods.csv").read_text()
    (trace / "saved.csv").write_bytes(("\ufeff" + text.upper().replace("\n", "\r\n") + "\r\n\r\n").encode())
    assert simulate("--nodes", trace / "nodes.csv", trace / "saved.csv") == clean
    (trace / "bad.csv").write_text(text + "\n4000,lots,1,")
    assert 'bad.csv:402: memory_mib: "lots"' in refusal("simulate", "--nodes", trace / "nodes.csv", trace / "bad.csv")
    (trace / "bad.csv").write_text(text + "\nTotal,9000,300,")
    assert "a row of totals" in refusal("simulate", "--nodes", trace / "nodes.csv", trace / "bad.csv")
