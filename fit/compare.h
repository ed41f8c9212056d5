// One demand against one shape. Start reading the engine here: everything else in fit/ only decides which shapes are
// worth comparing.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fit/demand.h"
#include "model/shape.h"

namespace plimsoll {

struct Shortfall {
  std::string resource;
  int64_t need = 0;
  int64_t offered = 0;
};

// Every reason that a demand does not fit on an otherwise empty node of a shape.
struct Mismatch {
  bool labels = false;
  bool accelerator = false;
  std::vector<Taint> untolerated;
  std::vector<Shortfall> shortfalls;

  bool None() const { return !labels && !accelerator && untolerated.empty() && shortfalls.empty(); }
};

Mismatch Compare(const Demand& demand, const Shape& shape);

// The parts of Compare, for callers that need only one.
bool LabelsMatch(const Selector& term, const Shape& shape);
bool Repels(const Taint& taint, const Demand& demand);
bool ToleratesAll(const Demand& demand, const std::vector<Taint>& taints);
bool Holds(const Shape& shape, const Demand& demand);  // Resources alone.

// The most of `resource` that one pod can get. For batch and mid resources, that is what an idle node would publish.
int64_t Offered(const Shape& shape, std::string_view resource, Demand::Standing standing);

// A launchable pool leaves some labels open (the zone, spot or on-demand), so a constraint on one can be merely
// possible: a pod may ask for it, but a DaemonSet that asks for it is not certain to land.
enum class Certainty : uint8_t { kPossible, kCertain };

// Whether a pool satisfies a constraint on a label that its machines do not carry themselves.
bool PoolSatisfies(const Pool& pool, const Selector::Constraint& constraint, Certainty certainty);

}  // namespace plimsoll
