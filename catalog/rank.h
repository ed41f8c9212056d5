// Choosing among instance types by their figures alone.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "catalog/catalog.h"

namespace plimsoll {

// A field that is empty or zero lets every type through.
struct TypeFilter {
  std::string arch;
  int64_t min_cpu = 0;     // Millicores.
  int64_t min_memory = 0;  // Nominal bytes.
  double max_price = 0;    // A type with no price passes: nothing shows that it is too dear.
  std::string zone;
  std::vector<std::string> names;  // Globs.
  int64_t min_accelerators = 0;
  AcceleratorType accelerator;
  bool no_accelerators = false;

  bool Accepts(const InstanceType& type, double price) const;
};

// By CostEfficiency, then size, then name. Types with no price follow all the others, smallest first.
bool RanksBefore(const Machine& a, double price_a, const Machine& b, double price_b);

}  // namespace plimsoll
