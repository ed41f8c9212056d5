#include "cli/command.h"

namespace plimsoll {

Command ExplainCommand() { return {.name = "explain", .summary = "Not built yet"}; }

}  // namespace plimsoll
