#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fit/compare.h"
#include "model/node.h"

namespace plimsoll {

// One bit for each machine of an index, by position.
using MachineSet = std::vector<uint64_t>;

inline bool Contains(const MachineSet& set, size_t position) { return (set[position / 64] >> position % 64 & 1) != 0; }

// Answers LabelsMatch for a list of machines, 64 at a time. Immutable. All NodePools share their catalog's index.
class MachineIndex {
 public:
  // `live` machines can also be selected by name.
  MachineIndex(std::vector<std::shared_ptr<const Machine>> machines, bool live);

  const std::vector<std::shared_ptr<const Machine>>& machines() const { return machines_; }
  const MachineSet& all() const { return all_; }

  bool HasKey(std::string_view key) const { return Find(key) != nullptr; }
  bool HasValue(std::string_view key, std::string_view value) const;
  // It may add one value several times.
  void AddValues(std::string_view key, const MachineSet& among, std::vector<std::string>& values) const;

  // Both clear the machines that do not match, and return whether any is left.
  bool Narrow(MachineSet& set, const Selector& term, const Pool& pool, Certainty certainty) const;
  bool Narrow(MachineSet& set, const AcceleratorType& type) const;

 private:
  // The machines in one word of a MachineSet that have one value of a label.
  struct Holders {
    std::string_view value;
    uint32_t word = 0;
    uint64_t bits = 0;
  };
  struct Key {
    std::string_view name;
    MachineSet any;
    std::vector<Holders> values;  // Sorted by value.

    std::span<const Holders> With(std::string_view value) const;
  };

  static void Hold(std::vector<Holders>& values, const Holders& machine);
  const Key* Find(std::string_view key) const;
  MachineSet Allowed(const Key& key, const ValueSet& values, bool if_absent) const;

  std::vector<std::shared_ptr<const Machine>> machines_;
  MachineSet all_;
  std::vector<Key> keys_;  // Sorted by name.
  std::vector<std::pair<AcceleratorType, MachineSet>> accelerators_;
};

}  // namespace plimsoll
