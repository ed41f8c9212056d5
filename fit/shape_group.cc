#include "fit/shape_group.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace plimsoll {

ShapeGroup::ShapeGroup(Pool pool, std::shared_ptr<const MachineIndex> index, std::vector<Shape> shapes,
                       std::span<const Daemon> daemons, std::vector<Gap> gaps)
    : pool_(std::move(pool)),
      index_(std::move(index)),
      shapes_(std::move(shapes)),
      gaps_(std::move(gaps)),
      members_(index_->all().size()) {
  shapes_.shrink_to_fit();
  for (Shape& shape : shapes_) {
    shape.pool = &pool_;
    shape.machine = index_->machines()[shape.position].get();
    members_[shape.position / 64] |= uint64_t{1} << shape.position % 64;
  }
  PlaceDaemons(daemons);
  Summarise();
}

std::shared_ptr<const ShapeGroup> ShapeGroup::WithDaemons(std::span<const Daemon> daemons) const {
  return std::make_shared<const ShapeGroup>(pool_, index_, shapes_, daemons, gaps_);
}

MachineSet ShapeGroup::Select(const Demand& demand, Certainty certainty) const {
  MachineSet selected;
  for (const Selector& term : demand.terms) {
    MachineSet matching = members_;
    if (!index_->Narrow(matching, term, pool_, certainty)) continue;
    for (size_t word = 0; word < selected.size(); ++word) matching[word] |= selected[word];
    selected = std::move(matching);
  }
  if (!selected.empty() && !demand.accelerator.empty() && !index_->Narrow(selected, demand.accelerator)) return {};
  return selected;
}

// A DaemonSet counts only where it is certain to land and has room: counting one too many could deny a pod that runs.
void ShapeGroup::PlaceDaemons(std::span<const Daemon> daemons) {
  std::vector<std::pair<const Daemon*, MachineSet>> landing;
  for (const Daemon& daemon : daemons) {
    if (!ToleratesAll(daemon.demand, pool_.taints)) continue;
    MachineSet where = Select(daemon.demand, Certainty::kCertain);
    if (!where.empty()) landing.emplace_back(&daemon, std::move(where));
  }

  // Shapes that take the same DaemonSets in the same order walk the same path, so each sum is made once.
  absl::flat_hash_map<std::pair<const DaemonLoad*, const Daemon*>, const DaemonLoad*> with_one_more;
  const DaemonLoad* none = loads_.emplace_back(std::make_unique<DaemonLoad>()).get();
  for (Shape& shape : shapes_) {
    shape.daemons = none;
    for (const auto& [daemon, where] : landing) {
      const Resources& requests = daemon->demand.requests;
      if (!Contains(where, shape.position) || !Fits(requests, shape.allocatable, shape.daemons->requests)) continue;
      const DaemonLoad*& next = with_one_more[{shape.daemons, daemon}];
      if (next == nullptr) {
        DaemonLoad& load = *loads_.emplace_back(std::make_unique<DaemonLoad>(*shape.daemons));
        load.requests += requests;
        if (daemon->critical) load.critical += requests;
        load.names.push_back(daemon->name);
        next = &load;
      }
      shape.daemons = next;
    }
  }

  std::vector<const DaemonLoad*> used;
  for (const Shape& shape : shapes_) used.push_back(shape.daemons);
  std::ranges::sort(used);
  std::erase_if(loads_, [&](const auto& load) { return !std::ranges::binary_search(used, load.get()); });
}

void ShapeGroup::Summarise() {
  uint32_t first = 0;
  for (uint32_t word = 0; word < members_.size(); ++word) {
    const int count = std::popcount(members_[word]);
    if (count == 0) continue;
    const Block& block = blocks_.emplace_back(Block{word, first, Ceiling(std::span(shapes_).subspan(first, count))});
    ceiling_.RaiseTo(block.ceiling);
    first += count;
  }
  for (const Shape& shape : shapes_) {
    const Accelerator& accelerator = shape.machine->accelerator;
    if (accelerator.Present() && std::ranges::find(accelerators_, accelerator) == accelerators_.end()) {
      accelerators_.push_back(accelerator);
    }
  }
}

}  // namespace plimsoll
