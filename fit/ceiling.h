#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "fit/demand.h"
#include "model/shape.h"

namespace plimsoll {

// The most of each resource that any of some shapes offers. A search skips shapes whose ceiling is too low.
class Ceiling {
 public:
  Ceiling() = default;
  explicit Ceiling(std::span<const Shape> shapes);

  void RaiseTo(const Ceiling& other);

  int64_t Offered(std::string_view resource, Demand::Standing standing) const;
  bool Holds(const Demand& demand) const;
  std::vector<std::string_view> Others() const;  // What it offers beyond CPU, memory, disk and pods.

 private:
  std::array<Resources, 3> by_standing_;
  // Every shape offers these, and the same to any standing, so they are kept once and without their long names.
  ReclaimedAmounts reclaimed_{};
};

}  // namespace plimsoll
