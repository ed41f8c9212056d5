"""Seeded nodes and pods that exercise every part of the scheduler's fit arithmetic."""

from tests.harness import objects as k

LABELS = {"zone": ["a", "b", "c"], "disk": ["ssd", "SSD"], "generation": ["2", "7", "11", "new"]}
TAINTS = [
    {"key": "dedicated", "value": "ml", "effect": "NoSchedule"},
    {"key": "dedicated", "value": "web", "effect": "NoExecute"},
    {"key": "spot", "effect": "PreferNoSchedule"},
    k.GPU_TAINT,
]


def some(random, items, chance):
    return [each for each in items if random.random() < chance]


def random_node(random, name):
    labels = {key: random.choice(LABELS[key]) for key in some(random, LABELS, 0.7)}
    size = random.choice(["2", "3920m", "8"]), random.choice(["4Gi", "8e9", "16Gi"]), random.choice([None, 1, 4])
    node = k.node(name, *size, labels=labels, taints=some(random, TAINTS, 0.15))
    node["spec"]["unschedulable"] = random.random() < 0.1
    for amounts in node["status"].values():
        amounts["ephemeral-storage"] = "10Gi"
    return node


def random_container(random, name):
    choices = {
        "cpu": ["0", "250m", "0.98", "1", "1960m", "2"],
        "memory": ["400m", "1.1Gi", "1G", "2Gi", "4e9", "4Gi"],
        "ephemeral-storage": ["1Gi", "5Gi"],
    }
    resources = {"requests": {}, "limits": {}}
    for resource in some(random, choices, 0.6):
        resources[random.choice(["requests", "limits"])][resource] = random.choice(choices[resource])
    if random.random() < 0.15:
        resources["limits"][k.GPU] = random.choice(["0", "1", "2"])
    return {"name": name, "image": "app", "resources": resources}


def random_term(random, node_names):
    if random.random() < 0.15:
        operator = random.choice(["In", "NotIn"])
        return {"matchFields": [{"key": "metadata.name", "operator": operator, "values": [random.choice(node_names)]}]}
    expressions = []
    for _ in range(random.choice([0, 1, 1, 1, 2])):
        key = random.choice(list(LABELS))
        operator = random.choice(["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])
        values = {"In": random.sample(LABELS[key], 2), "NotIn": LABELS[key][:1], "Gt": ["2"], "Lt": ["11"]}
        expressions.append({"key": key, "operator": operator, "values": values.get(operator, [])})
    return {"matchExpressions": expressions}


def random_pod(random, name, node_names):
    """May be invalid, as when pod-level requests are below the containers'."""
    pod = k.pod(name)
    spec = pod["spec"]
    spec["containers"] = [random_container(random, f"app-{i}") for i in range(random.randint(1, 2))]
    spec["initContainers"] = [random_container(random, f"init-{i}") for i in range(random.choice([0, 0, 1, 3]))]
    for container in some(random, spec["initContainers"], 0.5):
        container["restartPolicy"] = "Always"
    if random.random() < 0.25:
        sizes = {"cpu": random.choice(["2", "3920m", "6"]), "memory": random.choice(["4Gi", "8e9", "12Gi"])}
        spec["resources"] = {random.choice(["requests", "limits"]): dict(some(random, sizes.items(), 0.7))}
    if random.random() < 0.2:
        spec |= {"runtimeClassName": "sandbox", "overhead": {"cpu": "80m", "memory": "100Mi"}}
    spec["nodeSelector"] = {key: random.choice(LABELS[key]) for key in some(random, LABELS, 0.1)}
    if random.random() < 0.5:
        terms = [random_term(random, node_names) for _ in range(random.randint(1, 3))]
        spec["affinity"] = {
            "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
        }
    tolerations = [
        {"operator": "Exists", "effect": "NoSchedule"},
        {"key": "dedicated", "operator": "Exists"},
        {"key": "dedicated", "value": "ml"},
        {"key": "dedicated", "value": "web", "effect": "NoSchedule"},
        k.GPU_TOLERATION,
    ]
    spec["tolerations"] = some(random, tolerations, 0.25)
    return pod
