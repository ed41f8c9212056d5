#pragma once

#include <bit>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fit/ceiling.h"
#include "fit/machine_index.h"

namespace plimsoll {

// A DaemonSet, ready to be placed on shapes.
struct Daemon {
  std::string name;  // "namespace/name"
  Demand demand;
  bool critical = false;
};

// Nodes that a pool could launch but that Plimsoll cannot size. A pod that might land on one is never denied.
struct Gap {
  std::string why;
  Selector labels;
  bool only_if_named = false;  // It opens only to a pod that names an instance type or family that the catalog lacks.
};

// The shapes of one pool that share their taints. Immutable, and rebuilt alone when its pool changes.
class ShapeGroup {
 public:
  // The shapes whose machines share one word of a MachineSet.
  struct Block {
    uint32_t word = 0;
    uint32_t first_shape = 0;
    Ceiling ceiling;
  };

  // `shapes` come in rising `position`; their pointers are set here.
  ShapeGroup(Pool pool, std::shared_ptr<const MachineIndex> index, std::vector<Shape> shapes,
             std::span<const Daemon> daemons, std::vector<Gap> gaps = {});
  ShapeGroup(const ShapeGroup&) = delete;
  ShapeGroup& operator=(const ShapeGroup&) = delete;

  std::shared_ptr<const ShapeGroup> WithDaemons(std::span<const Daemon> daemons) const;

  const Pool& pool() const { return pool_; }
  const MachineIndex& index() const { return *index_; }
  const std::vector<Shape>& shapes() const { return shapes_; }
  const std::vector<Gap>& gaps() const { return gaps_; }
  const MachineSet& members() const { return members_; }
  const std::vector<Block>& blocks() const { return blocks_; }
  const Ceiling& ceiling() const { return ceiling_; }
  const std::vector<Accelerator>& accelerators() const { return accelerators_; }  // Distinct.

  // The members with the labels and the accelerator type that `demand` asks for; an empty vector if there are none.
  MachineSet Select(const Demand& demand, Certainty certainty = Certainty::kPossible) const;

  // The shape at `bit` of a block's word, which must be a member.
  const Shape& At(const Block& block, int bit) const {
    return shapes_[block.first_shape + std::popcount(members_[block.word] & ((uint64_t{1} << bit) - 1))];
  }

 private:
  void PlaceDaemons(std::span<const Daemon> daemons);
  void Summarise();

  Pool pool_;
  std::shared_ptr<const MachineIndex> index_;
  std::vector<Shape> shapes_;
  std::vector<Gap> gaps_;
  MachineSet members_;
  std::vector<std::unique_ptr<DaemonLoad>> loads_;
  std::vector<Block> blocks_;
  Ceiling ceiling_;
  std::vector<Accelerator> accelerators_;
};

}  // namespace plimsoll
