#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fit/shape_group.h"

namespace plimsoll {

// Narrows a search. Either test may be left empty; the one on groups is far cheaper.
struct Scope {
  std::function<bool(const ShapeGroup&)> groups;
  std::function<bool(const Shape&)> shapes;

  static Scope Live(std::function<bool(const Shape&)> shapes = {});
  static Scope Launchable(std::function<bool(const Shape&)> shapes = {});
};

// The first shape of one group that fits, from the largest machine down; null if none does.
const Shape* FindFitIn(const ShapeGroup& group, const Demand& demand,
                       const std::function<bool(const Shape&)>& wanted = {});

// Every shape in a cluster. Immutable. Searches give the answer that Compare on each shape would, but cost about one
// step a pool. They try launchable pools before live ones, each by name, and larger machines first.
class Inventory {
 public:
  // Why a search that finds nothing may prove nothing. Empty means no such doubt.
  struct Doubts {
    std::string blind;    // The shapes themselves cannot be trusted.
    std::string partial;  // There may be more shapes than these.
    bool lags = false;    // A node may exist that a watch has not delivered yet.
  };

  using Groups = std::vector<std::shared_ptr<const ShapeGroup>>;

  Inventory(Groups groups, Doubts doubts);

  const Groups& groups() const { return groups_; }
  const Doubts& doubts() const { return doubts_; }

  // Null if no shape in scope fits.
  const Shape* FindFit(const Demand& demand, const Scope& scope = {}) const;
  void ForEachFit(const Demand& demand, const std::function<void(const Shape&)>& visit) const;

  // Among shapes with the right labels and accelerator type, the one that misses by least: first by devices, then by
  // taints, then by the other resources. Null if there is none.
  const Shape* FindNearest(const Demand& demand, const Scope& scope = {}) const;

  // For messages and mutation. All are sorted and distinct.
  const std::vector<Accelerator>& accelerators() const { return accelerators_; }  // With the most devices on one node.
  const std::vector<std::string>& resources() const { return resources_; }        // Beyond CPU, memory, disk and pods.
  std::vector<std::string> LabelValues(std::string_view key) const;

 private:
  Groups groups_;
  Doubts doubts_;
  std::vector<Accelerator> accelerators_;
  std::vector<std::string> resources_;
};

}  // namespace plimsoll
