// The capacity report on a terminal and in a spreadsheet.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzers/capacity.h"

namespace plimsoll {

void PrintCapacity(const CapacityReport& report, bool all_labels);

// One table: "tenants", "nodes", "pools" or "overcommit". Throws InputError for any other.
std::string CapacityCsv(const CapacityReport& report, std::string_view table);

// CPU, memory, then each accelerator resource that a node offers or a tenant asks for or is limited in.
std::vector<std::string> ReportedResources(const CapacityReport& report);

// Calls visit(zone, resource, terms) for the node, whose zone is empty, and then for each of its zones.
template <typename Visit>
void ForEachTermRow(const NodeReclaim& reclaim, Visit visit) {
  const auto both = [&](const Reclaim& part) {
    visit(part.zone, kCpu, part.cpu);
    visit(part.zone, kMemory, part.memory);
  };
  both(reclaim.whole);
  for (const Reclaim& zone : reclaim.zones) both(zone);
}

}  // namespace plimsoll
