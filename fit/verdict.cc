#include "fit/verdict.h"

#include <array>

#include "fit/doubts.h"

namespace plimsoll {
namespace {

Fit NearestMiss(const Inventory& inventory, const Demand& demand) {
  Fit fit{.verdict = Verdict::kNever, .shape = inventory.FindNearest(demand)};
  if (fit.shape != nullptr) {
    fit.mismatch = Compare(demand, *fit.shape);
    return fit;
  }
  const Demand labels_alone = {.terms = demand.terms, .tolerations = TolerateEverything()};
  fit.mismatch.accelerator = !demand.accelerator.empty() && inventory.FindFit(labels_alone) != nullptr;
  fit.mismatch.labels = !fit.mismatch.accelerator;
  return fit;
}

}  // namespace

std::string_view Name(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames = {"now", "later", "never", "unknown"};
  return kNames.at(static_cast<size_t>(verdict));
}

Fit Assess(const Inventory& inventory, const Demand& demand, const RoomTest& has_room, bool find_room) {
  if (demand.ContradictsItself()) return {.verdict = Verdict::kNever, .mismatch = {.labels = true}};
  if (!inventory.doubts().blind.empty()) return {.doubt = inventory.doubts().blind};
  if (demand.device_claims) return {.doubt = "it claims devices through dynamic resource allocation"};

  const Shape* shape = inventory.FindFit(demand);
  if (shape == nullptr || find_room) {
    // On a live node the DaemonSet pods that really run are what counts, and they may be smaller than their template.
    Demand as_things_are = demand;
    as_things_are.standing = Demand::Standing::kDaemon;
    if (const Shape* node = inventory.FindFit(as_things_are, Scope::Live(has_room))) return {Verdict::kNow, node};
  }
  if (shape != nullptr) return {Verdict::kLater, shape};
  if (std::string doubt = FindDoubt(inventory, demand); !doubt.empty()) return {.doubt = std::move(doubt)};
  return NearestMiss(inventory, demand);
}

}  // namespace plimsoll
