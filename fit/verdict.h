// The answer to "can it run?": the search, then the doubts, then the nearest miss.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "fit/inventory.h"

namespace plimsoll {

enum class Verdict : uint8_t {
  kNow,      // A live node has room.
  kLater,    // It fits once a node is launched, freed or uncordoned, or a limit lifts.
  kNever,    // It fits no shape, even an empty one.
  kUnknown,  // Plimsoll cannot tell.
};

std::string_view Name(Verdict verdict);

struct Fit {
  Verdict verdict = Verdict::kUnknown;
  const Shape* shape = nullptr;  // Where it fits. For kNever the nearest miss, unless labels or type rule out all.
  Mismatch mismatch;             // kNever only.
  std::string doubt;             // kUnknown only.

  bool Fits() const { return verdict == Verdict::kNow || verdict == Verdict::kLater; }
};

// Whether a live node could take the pod at this moment, beside the pods that it runs.
using RoomTest = std::function<bool(const Shape&)>;

// kLater stands for kNow too unless `find_room` is set: telling them apart may visit every node, and admission does
// not need to.
Fit Assess(const Inventory& inventory, const Demand& demand, const RoomTest& has_room, bool find_room);

}  // namespace plimsoll
