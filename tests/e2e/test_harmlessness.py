"""Ways in which other extenders and policies have kept good pods from running. docs/operations.md lists them."""

from tests.harness import objects as k


def survivors(service, pod, *nodes):
    return service.post("/filter", {"Pod": pod, "NodeNames": nodes})["NodeNames"]


def test_b8_a_threshold_never_removes_the_last_candidate_of_an_autoscaled_pool(serve, write):
    cluster = [k.node_class(), k.pod("hog", cpu=15, nodeName="full")]
    for name, limit in (("full", "16"), ("empty", "160")):
        cluster += [k.node_pool(name, k.of_types("m6i.4xlarge"), limits={"cpu": limit})]
        cluster += [k.node(name, labels={"karpenter.sh/nodepool": name})]
    reserve = {"name": "full", "reserve": {"percent": 20, "priority": 1000}}
    service = serve(
        "--cluster", write("cluster.json", *cluster), "--policy", write("p.json", k.policy(pools=[reserve]))
    )
    pod = k.pod("small", cpu="500m")
    assert survivors(service, pod, "full", "empty") == ["empty"]
    assert survivors(service, pod, "full") == ["full"]


def test_b11_a_node_that_is_not_cached_yet_passes(serve, write):
    service = serve("--cluster", write("cluster.json", k.node("a10g", gpus=1, product="NVIDIA-A10G")))
    assert survivors(service, k.pod("typed", gpus=1, labels={k.TYPE: "h100"}), "a10g", "new") == ["new"]


def test_b12_an_agent_that_tolerates_gpu_nodes_is_admitted(serve, write):
    service = serve("--cluster", write("cluster.json", k.node("gpu", gpus=8, taints=[k.GPU_TAINT])))
    agent = k.pod("agent", tolerations=[k.GPU_TOLERATION])
    reply = service.review(agent)
    assert reply["allowed"] and reply["warnings"][0].startswith("accelerator-squatting")
    reply = service.review(k.controller("DaemonSet", agent))
    assert reply["allowed"] and "warnings" not in reply
