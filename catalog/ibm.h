#pragma once

#include <optional>
#include <string>

#include "catalog/catalog.h"

namespace plimsoll {

// An IBM Cloud profile carries its size in its name: "bx2-4x16" has 4 CPUs and 16 GiB, and "gx3-16x80x1l4" adds one
// L4. Worker pool flavours use dots: "bx2.4x16", "gx3.16x80.l4". Empty for a name of any other form.
std::optional<TypeSpec> ParseIbmProfile(const std::string& name);

}  // namespace plimsoll
