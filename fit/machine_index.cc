#include "fit/machine_index.h"

#include <algorithm>

namespace plimsoll {
namespace {

template <typename Sparse>
void Insert(Sparse& sparse, size_t position) {
  const auto word = static_cast<uint32_t>(position / 64);
  if (sparse.empty() || sparse.back().first != word) sparse.emplace_back(word, 0);
  sparse.back().second |= uint64_t{1} << position % 64;
}

template <typename Sparse>
void Assign(MachineSet& set, const Sparse& members, bool included) {
  for (const auto& [word, bits] : members) set[word] = included ? set[word] | bits : set[word] & ~bits;
}

bool Intersect(MachineSet& set, const MachineSet& other) {
  uint64_t any = 0;
  for (size_t word = 0; word < set.size(); ++word) any |= set[word] &= other[word];
  return any != 0;
}

}  // namespace

MachineIndex::MachineIndex(std::vector<std::shared_ptr<const Machine>> machines, bool live)
    : machines_(std::move(machines)), all_((machines_.size() + 63) / 64) {
  for (size_t position = 0; position < machines_.size(); ++position) {
    const Machine& machine = *machines_[position];
    all_[position / 64] |= uint64_t{1} << position % 64;
    std::vector<Labels::Entry> entries = machine.labels.Entries();
    if (live) entries.emplace_back(label::kNodeName, machine.name);
    for (const auto& [name, value] : entries) {
      Key& key = keys_[name];
      Insert(key.any, position);
      Insert(key.values[value], position);
    }
    const AcceleratorType& type = machine.accelerator.type;
    if (type.empty()) continue;
    auto known = std::ranges::find_if(accelerators_, [&](const auto& each) { return each.first == type; });
    if (known == accelerators_.end()) known = accelerators_.insert(known, {type, {}});
    Insert(known->second, position);
  }
}

bool MachineIndex::HasValue(std::string_view key, std::string_view value) const {
  const auto found = keys_.find(key);
  return found != keys_.end() && found->second.values.contains(value);
}

void MachineIndex::AddValues(std::string_view key, const MachineSet& among, std::vector<std::string>& values) const {
  const auto found = keys_.find(key);
  if (found == keys_.end()) return;
  const auto wanted = [&](const auto& word) { return (among[word.first] & word.second) != 0; };
  for (const auto& [value, members] : found->second.values) {
    if (std::ranges::any_of(members, wanted)) values.emplace_back(value);
  }
}

MachineSet MachineIndex::Allowed(const Key& key, const ValueSet& values, bool if_absent) const {
  MachineSet allowed = if_absent ? all_ : MachineSet(all_.size());
  const std::vector<std::string>* excluded = values.Excluded();
  Assign(allowed, key.any, excluded != nullptr);
  if (const std::vector<std::string>* listed = excluded != nullptr ? excluded : values.Finite()) {
    for (const std::string& value : *listed) {
      const auto found = key.values.find(value);
      if (found != key.values.end()) Assign(allowed, found->second, excluded == nullptr);
    }
    return allowed;
  }
  for (const auto& [value, members] : key.values) {
    if (values.Allows(value)) Assign(allowed, members, true);
  }
  return allowed;
}

bool MachineIndex::Narrow(MachineSet& set, const Selector& term, const Pool& pool, Certainty certainty) const {
  // What the pool decides goes first: it rules out most groups without touching a bit.
  const auto refuses = [&](const Selector::Constraint& each) {
    return !HasKey(each.key) && !PoolSatisfies(pool, each, certainty);
  };
  if (std::ranges::any_of(term.constraints(), refuses)) {
    std::ranges::fill(set, 0);
    return false;
  }
  for (const Selector::Constraint& constraint : term.constraints()) {
    const auto key = keys_.find(constraint.key);
    if (key == keys_.end()) continue;
    const bool if_absent = PoolSatisfies(pool, constraint, certainty);
    if (!Intersect(set, Allowed(key->second, constraint.values, if_absent))) return false;
  }
  return std::ranges::any_of(set, [](uint64_t word) { return word != 0; });
}

bool MachineIndex::Narrow(MachineSet& set, const AcceleratorType& type) const {
  MachineSet allowed(all_.size());
  for (const auto& [offered, members] : accelerators_) {
    if (type.Matches(offered)) Assign(allowed, members, true);
  }
  return Intersect(set, allowed);
}

}  // namespace plimsoll
