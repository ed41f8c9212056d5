// Koordinator's overcommitted resources, and the settings that size them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace plimsoll {

// The CPU ones are plain integers that count millicores.
inline constexpr std::string_view kBatchCpu = "kubernetes.io/batch-cpu";
inline constexpr std::string_view kBatchMemory = "kubernetes.io/batch-memory";
inline constexpr std::string_view kMidCpu = "kubernetes.io/mid-cpu";
inline constexpr std::string_view kMidMemory = "kubernetes.io/mid-memory";
inline constexpr std::array kReclaimedResources = {kBatchCpu, kBatchMemory, kMidCpu, kMidMemory};

// Batch and mid amounts, in the order of kReclaimedResources.
using ReclaimedAmounts = std::array<int64_t, kReclaimedResources.size()>;

inline bool IsReclaimed(std::string_view resource) {
  return resource == kBatchCpu || resource == kBatchMemory || resource == kMidCpu || resource == kMidMemory;
}

// Every number but the times is a percentage.
struct Overcommit {
  enum class Basis : uint8_t { kUsage, kRequest, kMaxUsageRequest };

  struct PerResource {
    double reclaim_threshold = 0;
    Basis basis = Basis::kUsage;
    std::optional<double> batch_threshold;
    double mid_threshold = 100;
    double mid_static_reserved = 0;

    bool operator==(const PerResource&) const = default;
  };

  PerResource cpu{.reclaim_threshold = 60};
  PerResource memory{.reclaim_threshold = 65};
  bool mid_static = false;
  double mid_unallocated = 0;
  int64_t metric_valid_seconds = 900;
  double change_threshold = 10;  // A published value is rewritten when it moves by more, or after `refresh_seconds`.
  int64_t refresh_seconds = 300;

  bool operator==(const Overcommit&) const = default;
};

}  // namespace plimsoll
