// A tier's egress list, and the network policies that enforce it.
#pragma once

#include <string>

#include "codec/value.h"
#include "policy/policy.h"

namespace plimsoll {

// Tells CIDRs, bare addresses and domain names apart. Throws InputError for an entry that is none of them.
Egress ParseEgress(Value list);

// Manifests, as JSON, for the pods that carry the tier's label. Each allows DNS and the list, and so denies the rest.
// An empty `ns` leaves the namespace to kubectl.
std::string NetworkPolicyFor(const Tier& tier, const std::string& ns);  // It cannot name domains.
std::string CiliumNetworkPolicyFor(const Tier& tier, const std::string& ns);

}  // namespace plimsoll
