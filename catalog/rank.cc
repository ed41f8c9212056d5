#include "catalog/rank.h"

#include <cmath>
#include <tuple>

#include "model/text.h"

namespace plimsoll {

bool TypeFilter::Accepts(const InstanceType& type, double price) const {
  const TypeSpec& spec = type.spec;
  return (arch.empty() || spec.arch == arch) && spec.cpu >= min_cpu && spec.memory >= min_memory &&
         (max_price == 0 || price <= max_price) && (zone.empty() || spec.IsOfferedIn(zone)) &&
         (names.empty() || MatchesAnyGlob(names, spec.name)) && type.accelerator.count >= min_accelerators &&
         (accelerator.empty() || accelerator.Matches(type.accelerator.type)) &&
         !(no_accelerators && type.accelerator.Present());
}

bool RanksBefore(const Machine& a, double price_a, const Machine& b, double price_b) {
  const auto key = [](const Machine& machine, double price) {
    // The sizes of one family should tie, whatever the last bits of their quotients.
    const double efficiency = std::round(CostEfficiency(price, machine.capacity) * 1e9);
    return std::tuple(price <= 0, efficiency, SizeScore(machine.capacity), std::string_view(machine.name));
  };
  return key(a, price_a) < key(b, price_b);
}

}  // namespace plimsoll
