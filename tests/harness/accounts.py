"""Service accounts with chosen rights."""

from tests.harness.process import wait_for

RBAC = "/apis/rbac.authorization.k8s.io/v1"
ACCOUNTS = "/api/v1/namespaces/default/serviceaccounts"


def is_allowed(cluster, user, **attributes):
    review = {"spec": {"user": user, "resourceAttributes": attributes}}
    return cluster.must("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)["status"]["allowed"]


def rule(group, resource, *verbs):
    return {"apiGroups": [group], "resources": [resource], "verbs": list(verbs)}


def create_account(cluster, name):
    """Returns its token."""
    cluster.must("POST", ACCOUNTS, {"metadata": {"name": name}})
    return cluster.must("POST", f"{ACCOUNTS}/{name}/token", {"spec": {}})["status"]["token"]


def grant(cluster, name, *rules):
    """Returns once the API server honours the rules."""
    cluster.must("POST", f"{RBAC}/clusterroles", {"metadata": {"name": name}, "rules": rules})
    subjects = [{"kind": "ServiceAccount", "name": name, "namespace": "default"}]
    binding = {"metadata": {"name": name}, "roleRef": {"kind": "ClusterRole", "name": name}, "subjects": subjects}
    cluster.must("POST", f"{RBAC}/clusterrolebindings", binding)
    probe = {"group": rules[0]["apiGroups"][0], "resource": rules[0]["resources"][0], "verb": rules[0]["verbs"][0]}
    wait_for(lambda: is_allowed(cluster, f"system:serviceaccount:default:{name}", **probe), "the role to apply")


def kubeconfig_with(cluster, name, *rules):
    """The kubeconfig of a new account that has only these rights."""
    token = create_account(cluster, name)
    grant(cluster, name, *rules)
    return cluster.write_kubeconfig(name, {"token": token})


def reader(cluster, name, *resources):
    """The same for an account that may list only these."""
    return kubeconfig_with(cluster, name, *(rule("*", each, "list") for each in resources))
