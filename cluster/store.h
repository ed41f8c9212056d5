#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cluster/interner.h"
#include "cluster/launch_failures.h"
#include "cluster/live_shapes.h"
#include "cluster/occupancy.h"
#include "cluster/snapshot.h"

namespace plimsoll {

// Events in, snapshots out. Watches and files feed it alike. One thread at a time; kube/cache.h adds the lock.
// Publishing rebuilds only the shapes that the events since the last snapshot touched, and shares all the rest.
class Store {
 public:
  Store(std::shared_ptr<const Policy> policy, std::shared_ptr<const Catalogs> catalogs, bool watched = false);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  void Put(Kind kind, Object object);
  void Erase(Kind kind, uint64_t key);  // See StoreKey.

  // Erases every object of the kind but these. After a full list, this drops what was deleted unseen.
  void Retain(Kind kind, std::vector<uint64_t> keys);

  void SetSource(Kind kind, Source source);
  void SetPolicy(std::shared_ptr<const Policy> policy);

  std::shared_ptr<const Snapshot> Publish();

 private:
  void PutNode(uint64_t key, Node node);
  void PutNodePool(uint64_t key, NodePool pool);
  void RegroupNodes(const std::string& pool);
  void Invalidate(Kind kind, uint64_t key);
  void InvalidateBorrowers(uint64_t pool);
  void RebuildInventory();
  Inventory::Doubts FindDoubts(const Inventory::Groups& groups) const;

  Snapshot next_;
  Occupancy occupancy_{next_};
  LiveShapes live_;
  LaunchFailures failures_;
  PodInterner templates_;
  std::vector<Daemon> daemons_;
  std::map<uint64_t, std::shared_ptr<const ShapeGroup>> launchable_;  // By NodePool; absent while out of date.
  Inventory::Groups declared_;
  bool inventory_changed_ = true;
  bool daemons_changed_ = true;
  bool failures_changed_ = false;
};

}  // namespace plimsoll
