// From what AWS publishes to catalog entries.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.h"

namespace plimsoll {

// Reads the output of `aws ec2 describe-instance-types` (several pages or regions may follow one another), or a map
// from name to such an entry. Sorted by name, without Mac types, which cannot be nodes. Throws InputError.
std::vector<TypeSpec> ImportEc2Types(std::string_view text, const std::string& file);

// Reads a map from type name to its hourly price, or to a map of prices by region, and takes the lowest among
// `regions`. Zero is no price. Throws InputError.
void ImportPrices(std::string_view text, const std::string& file, const std::vector<std::string>& regions,
                  std::vector<TypeSpec>& specs);

// AWS prices the sizes of a family in proportion, where they have the same memory and accelerators for each CPU. This
// gives all such sizes the lowest rate known among them, which mends a list that has gaps or stray dearer offers.
void ScalePricesByFamily(std::vector<TypeSpec>& specs);

}  // namespace plimsoll
