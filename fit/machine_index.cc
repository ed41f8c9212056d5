#include "fit/machine_index.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace plimsoll {
namespace {

// Any order will do for searching, and this one seldom has to read the text.
bool Before(std::string_view a, std::string_view b) { return a.size() != b.size() ? a.size() < b.size() : a < b; }

bool Intersect(MachineSet& set, const MachineSet& other) {
  uint64_t any = 0;
  for (size_t word = 0; word < set.size(); ++word) any |= set[word] &= other[word];
  return any != 0;
}

}  // namespace

MachineIndex::MachineIndex(std::vector<std::shared_ptr<const Machine>> machines, bool live)
    : machines_(std::move(machines)), all_((machines_.size() + 63) / 64) {
  absl::flat_hash_map<std::string_view, std::vector<Holders>> by_key;
  for (size_t position = 0; position < machines_.size(); ++position) {
    const Machine& machine = *machines_[position];
    const auto word = static_cast<uint32_t>(position / 64);
    const uint64_t bit = uint64_t{1} << position % 64;
    all_[word] |= bit;
    std::vector<Labels::Entry> entries = machine.labels.Entries();
    if (live) entries.emplace_back(label::kNodeName, machine.name);
    for (const auto& [key, value] : entries) Hold(by_key[key], {value, word, bit});
    const AcceleratorType& type = machine.accelerator.type;
    if (type.empty()) continue;
    auto known = std::ranges::find_if(accelerators_, [&](const auto& each) { return each.first == type; });
    if (known == accelerators_.end()) known = accelerators_.insert(known, {type, MachineSet(all_.size())});
    known->second[word] |= bit;
  }
  keys_.reserve(by_key.size());
  for (auto& [name, values] : by_key) {
    std::ranges::sort(values, Before, &Holders::value);
    Key& key = keys_.emplace_back(Key{name, MachineSet(all_.size()), {values.begin(), values.end()}});
    for (const Holders& each : values) key.any[each.word] |= each.bits;
  }
  std::ranges::sort(keys_, Before, &Key::name);
}

void MachineIndex::Hold(std::vector<Holders>& values, const Holders& machine) {
  for (auto each = values.rbegin(); each != values.rend() && each->word == machine.word; ++each) {
    if (each->value != machine.value) continue;
    each->bits |= machine.bits;
    return;
  }
  values.push_back(machine);
}

const MachineIndex::Key* MachineIndex::Find(std::string_view key) const {
  const auto found = std::ranges::lower_bound(keys_, key, Before, &Key::name);
  return found != keys_.end() && found->name == key ? &*found : nullptr;
}

std::span<const MachineIndex::Holders> MachineIndex::Key::With(std::string_view value) const {
  const auto first = std::partition_point(values.begin(), values.end(),
                                          [&](const Holders& each) { return Before(each.value, value); });
  return {first, std::find_if(first, values.end(), [&](const Holders& each) { return each.value != value; })};
}

bool MachineIndex::HasValue(std::string_view key, std::string_view value) const {
  const Key* found = Find(key);
  return found != nullptr && !found->With(value).empty();
}

void MachineIndex::AddValues(std::string_view key, const MachineSet& among, std::vector<std::string>& values) const {
  const Key* found = Find(key);
  if (found == nullptr) return;
  for (const Holders& each : found->values) {
    if ((among[each.word] & each.bits) != 0) values.emplace_back(each.value);
  }
}

MachineSet MachineIndex::Allowed(const Key& key, const ValueSet& values, bool if_absent) const {
  const std::vector<std::string>* excluded = values.Excluded();
  MachineSet allowed(all_.size());
  for (size_t word = 0; word < allowed.size(); ++word) {
    allowed[word] = (if_absent ? all_[word] & ~key.any[word] : 0) | (excluded != nullptr ? key.any[word] : 0);
  }
  // A machine has one value at most, so flipping its bit lets it in, or shuts it out of an open set.
  if (const std::vector<std::string>* listed = excluded != nullptr ? excluded : values.Finite()) {
    for (const std::string& value : *listed) {
      for (const Holders& each : key.With(value)) allowed[each.word] ^= each.bits;
    }
    return allowed;
  }
  for (const Holders& each : key.values) {
    if (values.Allows(each.value)) allowed[each.word] |= each.bits;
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
    const Key* key = Find(constraint.key);
    if (key == nullptr) continue;
    const bool if_absent = PoolSatisfies(pool, constraint, certainty);
    if (!Intersect(set, Allowed(*key, constraint.values, if_absent))) return false;
  }
  return std::ranges::any_of(set, [](uint64_t word) { return word != 0; });
}

bool MachineIndex::Narrow(MachineSet& set, const AcceleratorType& type) const {
  MachineSet allowed(all_.size());
  for (const auto& [offered, members] : accelerators_) {
    if (!type.Matches(offered)) continue;
    for (size_t word = 0; word < allowed.size(); ++word) allowed[word] |= members[word];
  }
  return Intersect(set, allowed);
}

}  // namespace plimsoll
