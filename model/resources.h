#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace plimsoll {

inline constexpr std::string_view kCpu = "cpu";
inline constexpr std::string_view kMemory = "memory";
inline constexpr std::string_view kDisk = "ephemeral-storage";
inline constexpr std::string_view kPods = "pods";

// Amounts in the scheduler's units: millicores for CPU, whole bytes or devices for the rest. A resource that is not
// named is zero. Sums saturate.
struct Resources {
  int64_t cpu = 0;
  int64_t memory = 0;
  int64_t disk = 0;
  int64_t pods = 0;
  std::vector<std::pair<std::string, int64_t>> others;  // Sorted by name, with no zeros.

  int64_t Get(std::string_view name) const {
    const auto field = CommonField(name);
    return field != nullptr ? this->*field : GetOther(name);
  }
  void Set(std::string_view name, int64_t amount);

  // Calls visit(name, amount) for each amount that is not zero.
  template <typename Visit>
  void ForEach(Visit visit) const {
    if (cpu != 0) visit(kCpu, cpu);
    if (memory != 0) visit(kMemory, memory);
    if (disk != 0) visit(kDisk, disk);
    if (pods != 0) visit(kPods, pods);
    for (const auto& [name, amount] : others) visit(std::string_view(name), amount);
  }

  Resources& operator+=(const Resources& other);
  Resources& operator-=(const Resources& other);  // May go below zero.
  void RaiseTo(const Resources& other);           // The larger of each.

  bool operator==(const Resources&) const = default;

 private:
  // Inline, so that a name that is known when compiling costs nothing.
  static int64_t Resources::*CommonField(std::string_view name) {
    if (name == kCpu) return &Resources::cpu;
    if (name == kMemory) return &Resources::memory;
    if (name == kDisk) return &Resources::disk;
    return name == kPods ? &Resources::pods : nullptr;
  }
  int64_t GetOther(std::string_view name) const;
};

Resources operator+(Resources a, const Resources& b);
Resources operator-(Resources a, const Resources& b);

// Whether `need` fits in `total` once `taken` is set aside. As in the scheduler, a resource that is not asked for
// cannot be short, even on a node that is overcommitted.
bool Fits(const Resources& need, const Resources& total, const Resources& taken = {});

bool IsBytes(std::string_view resource);

// As a manifest would spell it: "3920m", "4", "30Gi", "28805Mi". Bytes are rounded to Mi in the direction given, so
// that a printed need is never too small and a printed offer never too large.
enum class Round { kDown, kUp };
std::string FormatAmount(std::string_view resource, int64_t amount, Round round = Round::kDown);

}  // namespace plimsoll
