// What the rules about size have in common.
#pragma once

#include <optional>
#include <string_view>

#include "webhook/rule.h"

namespace plimsoll {

using ResourceTest = bool (*)(std::string_view resource);

bool IsOffered(const Inventory& inventory, std::string_view resource);  // By any shape, in any amount.

// The nearest miss's first shortfall in a resource that passes `wanted` and that the cluster offers somewhere.
const Shortfall* FindShortfall(const Case& given, ResourceTest wanted);

// The arithmetic, the largest request that would fit, and a pool that would take the pod as it is.
Problem TooBig(const Case& given, const Shortfall& shortfall);
std::optional<Problem> TooMuch(const Case& given, ResourceTest wanted);

// Whether the pod asks for several accelerator resources that exist, but never on one node.
bool AsksForImpossibleMix(const Case& given);

}  // namespace plimsoll
