// More ephemeral storage than a node's root volume leaves. Local NVMe disks do not count unless the class uses them.
#include <fmt/core.h>

#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/shortfall.h"

namespace plimsoll {

std::optional<Problem> DiskExceedsInstance(const Case& given) {
  std::optional<Problem> problem = TooMuch(given, [](std::string_view resource) { return resource == kDisk; });
  const NodePool* pool = problem ? given.snapshot.node_pools.Find(given.fit.shape->pool->name) : nullptr;
  if (pool != nullptr) {
    problem->fix += fmt::format(" The size comes from blockDeviceMappings in {} {}.", Printable(pool->nodes.class_kind),
                                Quoted(pool->nodes.class_name));
  }
  return problem;
}

}  // namespace plimsoll
