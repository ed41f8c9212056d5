// The catalog file format (docs/catalog.md).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.h"
#include "codec/value.h"

namespace plimsoll {

// The EC2 catalog that is built in.
Catalogs BuiltInCatalogs();

// Lays a user's file over `catalogs`. An entry for a type that its provider already has changes only the fields that
// it gives, so a price list needs just names and prices. Throws InputError.
void MergeCatalogFile(Catalogs& catalogs, std::string_view text, const std::string& file);

// An hourly price; `if_absent` if there is none. Throws InputError.
double ReadPrice(Value value, double if_absent);

// JSON with one type to a line, which keeps a refresh easy to review.
std::string WriteCatalog(const CatalogInfo& info, const std::vector<TypeSpec>& specs);

}  // namespace plimsoll
