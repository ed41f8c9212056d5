// Label algebra. Pods, NodePools and tiers all state requirements; merged per key, each becomes a set of values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/labels.h"

namespace plimsoll {

// kGte and kLte are Karpenter's; pods cannot use them.
enum class Operator : uint8_t { kIn, kNotIn, kExists, kDoesNotExist, kGt, kLt, kGte, kLte };

std::string_view Name(Operator op);
std::optional<Operator> ParseOperator(std::string_view name);

// One requirement as its author wrote it.
struct Requirement {
  std::string key;
  Operator op = Operator::kIn;
  std::vector<std::string> values;

  bool operator==(const Requirement&) const = default;
  template <typename H>
  friend H AbslHashValue(H hash, const Requirement& requirement) {
    return H::combine(std::move(hash), requirement.key, requirement.op, requirement.values);
  }
};
using Requirements = std::vector<Requirement>;

Requirements RequireAll(const Labels& labels);

// "zone=a", "zone In [a, b]", "spot Exists".
std::string Describe(const Requirement& requirement);

// The values that one label may take. "The label is absent" counts as one of them.
class ValueSet {
 public:
  ValueSet() = default;  // Anything, or absent.
  explicit ValueSet(std::string_view only) : open_(false), absent_(false) { values_.emplace_back(only); }
  ValueSet(Operator op, std::vector<std::string> values);

  bool Allows(std::optional<std::string_view> value) const;
  bool Intersects(const ValueSet& other) const;
  bool IsEmpty() const { return !Intersects(*this); }
  bool IsSubsetOf(const ValueSet& other) const;  // May answer false for an open-ended set that is one.
  void Narrow(const ValueSet& other);

  // The values allowed, sorted, if they can be listed; null for an open-ended set.
  const std::vector<std::string>* Finite() const { return open_ ? nullptr : &values_; }

  // The only values refused, if they can be listed; null for a finite set or a range.
  const std::vector<std::string>* Excluded() const { return open_ && !range_ ? &values_ : nullptr; }

  bool operator==(const ValueSet&) const = default;

 private:
  struct Range {
    int64_t min;
    int64_t max;
    bool operator==(const Range&) const = default;
  };

  std::vector<std::string> values_;  // Sorted. Those excluded if `open_`, else those allowed.
  std::optional<Range> range_;       // For an open set: the value must be an integer in this range.
  bool open_ = true;
  bool absent_ = true;
};

// A conjunction of requirements, merged per key.
class Selector {
 public:
  struct Constraint {
    std::string key;
    ValueSet values;
    bool operator==(const Constraint&) const = default;
  };

  Selector() = default;
  explicit Selector(const Requirements& requirements) { Add(requirements); }

  void Add(const Requirements& requirements);
  void Add(std::string_view key, ValueSet values);
  void Remove(std::string_view key);

  const ValueSet* Find(std::string_view key) const;                         // Null if it says nothing of the key.
  const std::vector<std::string>& NamedValues(std::string_view key) const;  // Empty unless it lists those allowed.
  const std::vector<Constraint>& constraints() const { return constraints_; }

  bool Matches(const Labels& labels) const;
  bool Intersects(const Selector& other) const;  // Whether some label set could match both.
  bool IsSatisfiable() const;                    // Whether some label set could match it.

  bool operator==(const Selector&) const = default;

 private:
  std::vector<Constraint> constraints_;  // Sorted by key.
};

}  // namespace plimsoll
