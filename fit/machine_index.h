#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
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

  bool HasKey(std::string_view key) const { return keys_.contains(key); }
  bool HasValue(std::string_view key, std::string_view value) const;
  void AddValues(std::string_view key, const MachineSet& among, std::vector<std::string>& values) const;

  // Both clear the machines that do not match, and return whether any is left.
  bool Narrow(MachineSet& set, const Selector& term, const Pool& pool, Certainty certainty) const;
  bool Narrow(MachineSet& set, const AcceleratorType& type) const;

 private:
  // The words of a MachineSet that are not zero, by rising word number.
  using Sparse = std::vector<std::pair<uint32_t, uint64_t>>;
  struct Key {
    Sparse any;
    std::unordered_map<std::string_view, Sparse> values;
  };

  MachineSet Allowed(const Key& key, const ValueSet& values, bool if_absent) const;

  std::vector<std::shared_ptr<const Machine>> machines_;
  MachineSet all_;
  std::unordered_map<std::string_view, Key> keys_;
  std::vector<std::pair<AcceleratorType, Sparse>> accelerators_;
};

}  // namespace plimsoll
