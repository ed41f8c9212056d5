#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "cluster/snapshot.h"

namespace plimsoll {

// Keeps live nodes in ShapeGroups of bounded size, so that a change to one node rebuilds only its own group.
class LiveShapes {
 public:
  void Put(uint64_t key, const NodeState& state, const Snapshot& snapshot);
  void Erase(uint64_t key);

  // Rebuilds what has changed, and brings `snapshot.seen_types` up to date. Returns the pools for which that changed.
  std::set<std::string> Rebuild(Snapshot& snapshot, std::span<const Daemon> daemons, bool daemons_changed);

  bool dirty() const { return dirty_; }
  void AddGroups(Inventory::Groups& groups) const;

  // A sign that nodes come from an autoscaler whose pools Plimsoll cannot see; empty if there is none.
  std::string ForeignAutoscaler(const Snapshot& snapshot) const;

 private:
  struct Chunk {
    Pool pool;
    std::set<uint64_t> nodes;
    std::shared_ptr<const ShapeGroup> group;  // Null while it is out of date.
    SeenTypes seen;
    std::string foreign_sign;
    bool from_karpenter = false;
  };

  static void Build(Chunk& chunk, const Snapshot& snapshot, std::span<const Daemon> daemons);

  std::multimap<std::string, Chunk> chunks_;  // By pool name.
  std::unordered_map<uint64_t, Chunk*> chunk_of_;
  bool dirty_ = false;
};

}  // namespace plimsoll
