"""Plimsoll behind a real API server's admission."""

from tests.harness import objects as k
from tests.harness.control_plane import collection_of
from tests.harness.process import wait_for


def dry_run(cluster, manifest):
    return cluster.call("POST", collection_of(manifest) + "?dryRun=All", manifest)


def register_webhooks(cluster, service, validating_rules=None):
    """Returns once the API server calls both. The service must have the example policy."""
    cluster.register_webhook(service.url + "/mutate", service.certificate, "Mutating")
    cluster.register_webhook(service.url + "/validate", service.certificate, rules=validating_rules)
    wait_for(lambda: dry_run(cluster, k.pod("probe", memory="9Ti"))[0] == 403, "the validating webhook")
    probe = k.pod("probe", labels={k.TIER: "compute"})
    wait_for(lambda: "nodeSelector" in dry_run(cluster, probe)[1]["spec"], "the mutating webhook")
