"""Tiny builders for Kubernetes objects."""

GPU = "nvidia.com/gpu"
TIER = "plimsoll.dev/tier"
TYPE = "plimsoll.dev/accelerator-type"
GPU_TAINT = {"key": GPU, "effect": "NoSchedule"}
GPU_TOLERATION = {"key": GPU, "operator": "Exists", "effect": "NoSchedule"}


def amounts(cpu=None, memory=None, gpus=None):
    return {name: str(value) for name, value in (("cpu", cpu), ("memory", memory), (GPU, gpus)) if value is not None}


def namespace(name, labels=None):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels or {}}}


def node(name, cpu=16, memory="64Gi", gpus=None, product=None, labels=None, taints=()):
    size = {**amounts(cpu, memory, gpus), "pods": "110"}
    labels = {
        "kubernetes.io/hostname": name,
        **({"nvidia.com/gpu.product": product} if product else {}),
        **(labels or {}),
    }
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels},
        "spec": {"taints": list(taints)},
        "status": {"capacity": size, "allocatable": dict(size)},
    }


def pod(name, cpu=None, memory=None, gpus=None, namespace="default", labels=None, **spec):
    size = amounts(cpu, memory, gpus)
    container = {"name": "main", "image": "app", "resources": {"requests": size, "limits": dict(size)}}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": namespace, "labels": labels or {}},
        "spec": {"containers": [container], "terminationGracePeriodSeconds": 0, **spec},
    }


def controller(kind, template, **spec):
    """A Deployment, StatefulSet, ReplicaSet or DaemonSet of the pod."""
    name = template["metadata"]["name"]
    labels = {"app": name, **template["metadata"]["labels"]}
    return {
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": name, "namespace": template["metadata"]["namespace"]},
        "spec": {
            "selector": {"matchLabels": {"app": name}},
            "template": {"metadata": {"labels": labels}, "spec": template["spec"]},
            **spec,
        },
    }


def node_class(name="default", **spec):
    return {"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "metadata": {"name": name}, "spec": spec}


def of_types(*types):
    return [{"key": "node.kubernetes.io/instance-type", "operator": "In", "values": list(types)}]


def node_pool(name, requirements, labels=None, taints=(), **spec):
    reference = {"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default"}
    nodes = {"nodeClassRef": reference, "requirements": requirements, "taints": list(taints)}
    return {
        "apiVersion": "karpenter.sh/v1",
        "kind": "NodePool",
        "metadata": {"name": name},
        "spec": {"template": {"metadata": {"labels": labels or {}}, "spec": nodes}, **spec},
    }


def policy(**keys):
    return {"apiVersion": "plimsoll.dev/v1", "kind": "Policy", **keys}
