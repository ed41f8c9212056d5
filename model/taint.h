#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/selector.h"

namespace plimsoll {

// kAny is a toleration's empty effect.
enum class Effect : uint8_t { kAny, kNoSchedule, kPreferNoSchedule, kNoExecute };

std::string_view Name(Effect effect);
std::optional<Effect> ParseEffect(std::string_view name);

struct Taint {
  std::string key;
  std::string value;
  Effect effect = Effect::kNoSchedule;

  bool Repels() const { return effect != Effect::kPreferNoSchedule; }
  bool operator==(const Taint&) const = default;
};

struct Toleration {
  std::string key;  // Empty matches every key.
  std::string value;
  Operator op = Operator::kIn;  // kIn is Kubernetes' Equal; the others in use are kExists, kGt and kLt.
  Effect effect = Effect::kAny;

  bool operator==(const Toleration&) const = default;
  template <typename H>
  friend H AbslHashValue(H hash, const Toleration& toleration) {
    return H::combine(std::move(hash), toleration.key, toleration.value, toleration.op, toleration.effect);
  }
};

bool Tolerates(const std::vector<Toleration>& tolerations, const Taint& taint);

inline std::vector<Toleration> TolerateEverything() { return {{.op = Operator::kExists}}; }

// The narrowest toleration that matches `taint`.
Toleration TolerationFor(const Taint& taint);

// For a tier: a taint that it lists with no value stands for any value.
std::vector<Toleration> TolerationsFor(const std::vector<Taint>& taints);

// Whether a controller sets this taint for a while and lifts it by itself: not ready, cordoned, starting, draining.
bool IsPassing(const Taint& taint);

std::string Describe(const Taint& taint);            // "nvidia.com/gpu=present:NoSchedule"
std::string Describe(const Toleration& toleration);  // YAML flow style, ready to paste.
std::vector<std::string> DescribeEach(const std::vector<Taint>& taints);
std::string DescribeTolerationsFor(const std::vector<Taint>& taints);  // All of them, with commas between.

}  // namespace plimsoll
