# Plimsoll's three headline rules for OPA. Its limits are handed to it ready-made, so it does no search.
package system

pod := input.request.object

tier := data.tiers[pod.metadata.labels["plimsoll.dev/tier"]]

gpu_type := pod.metadata.labels["plimsoll.dev/accelerator-type"]

gpus := sum([to_number(c.resources.limits["nvidia.com/gpu"]) | some c in pod.spec.containers])

memory(sidecar) := sum([units.parse_bytes(c.resources.requests.memory) |
	some c in pod.spec.containers
	(c.name in data.sidecars.containers) == sidecar
])

deny contains "asks for GPUs but names no accelerator type" if {
	gpus > 0
	not gpu_type
}

deny contains sprintf("no pool offers accelerator type %q", [gpu_type]) if {
	gpu_type
	not data.most_gpus[gpu_type]
}

deny contains sprintf("needs %d GPUs, but a node has at most %d", [gpus, data.most_gpus[gpu_type]]) if {
	gpus > data.most_gpus[gpu_type]
}

deny contains "the namespace may not use this tier" if not glob.match(tier.namespaces, [], input.request.namespace)

deny contains sprintf("does not tolerate %s", [key]) if {
	some key in tier.taints
	not key in {t.key | some t in pod.spec.tolerations}
}

deny contains sprintf("needs %d bytes, but the largest node offers %d", [need, tier.most_memory]) if {
	need := memory(false) + max([memory(true), data.sidecars.memory])
	need > tier.most_memory
}

main := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": {"uid": input.request.uid, "allowed": count(deny) == 0, "status": {"message": concat("; ", deny)}},
}
