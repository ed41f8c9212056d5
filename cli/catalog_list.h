#pragma once

#include "cli/command.h"

namespace plimsoll {

// `plimsoll catalog list`, which is also what `plimsoll catalog` does alone.
Command CatalogListCommand();

}  // namespace plimsoll
