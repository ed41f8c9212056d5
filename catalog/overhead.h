// From an instance type's nominal size to what its kubelet offers, as Karpenter estimates it.
#pragma once

#include <cstdint>

#include "catalog/catalog.h"
#include "model/karpenter.h"

namespace plimsoll {

// In bytes. allocatable = nominal - all the others.
struct MemoryTerms {
  int64_t nominal = 0;
  int64_t firmware = 0;  // 64 MiB on Graviton.
  int64_t vm_overhead = 0;
  int64_t kube_reserved = 0;
  int64_t system_reserved = 0;
  int64_t eviction = 0;

  int64_t Capacity() const { return nominal - firmware - vm_overhead; }
  int64_t Reserved() const { return kube_reserved + system_reserved + eviction; }
};

struct NodeEstimate {
  Resources allocatable;
  MemoryTerms memory;
};

// `vm_overhead_percent` is Karpenter's vmMemoryOverheadPercent on AWS, as a percentage.
NodeEstimate EstimateNode(const CatalogInfo& catalog, const InstanceType& type, const NodeClass& node_class,
                          double vm_overhead_percent);

}  // namespace plimsoll
