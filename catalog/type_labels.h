#pragma once

#include "catalog/catalog.h"

namespace plimsoll {

// The labels that every node of this type carries from the moment it is launched.
Labels LabelsOf(const CatalogInfo& info, const TypeSpec& spec);

}  // namespace plimsoll
