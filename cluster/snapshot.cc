#include "cluster/snapshot.h"

namespace plimsoll {

std::string_view Name(Source source) {
  constexpr std::array<std::string_view, 6> kNames = {"unread", "loading", "current", "absent", "forbidden", "stale"};
  return kNames.at(static_cast<size_t>(source));
}

void MergeSeenTypes(const SeenTypes& from, SeenTypes& into) {
  for (const auto& [type, memory] : from) {
    if (memory.allocatable > into[type].allocatable) into[type] = memory;
  }
}

const NodeClass* Snapshot::ClassOf(const NodePool& pool) const {
  if (pool.nodes.class_kind == Info(Kind::kEc2NodeClass).name) return ec2_classes.Find(pool.nodes.class_name);
  if (pool.nodes.class_kind == Info(Kind::kIbmNodeClass).name) return ibm_classes.Find(pool.nodes.class_name);
  return nullptr;
}

bool Snapshot::IsBlocked(std::string_view identity, UnixSeconds now) const {
  const auto failure = failed_launches.find(identity);
  return failure != failed_launches.end() && now < failure->second + policy->scheduling.block_seconds;
}

uint64_t ControllerKey(const Pod& pod) {
  return pod.IsReplica() ? KeyOf(pod.ns, pod.owner->name) ^ KeyOf("", pod.owner->kind) : 0;
}

uint64_t StoreKey(Kind kind, std::string_view ns, std::string_view name) {
  // These kinds share one table, and may share a name.
  const bool shared = kind >= Kind::kDeployment && kind <= Kind::kCronJob;
  return KeyOf(ns, name) + (shared ? static_cast<uint64_t>(kind) : 0);
}

uint64_t StoreKey(Kind kind, const Object& object) {
  const auto key = [&](const auto& value) {
    if constexpr (requires { value.pod; }) {
      return StoreKey(kind, value.pod.ns, value.pod.name);
    } else if constexpr (requires { value.ns; }) {
      return StoreKey(kind, value.ns, value.name);
    } else {
      return StoreKey(kind, "", value.name);
    }
  };
  return std::visit(key, object);
}

}  // namespace plimsoll
