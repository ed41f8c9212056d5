#include "cli/command.h"

namespace plimsoll {

Command CapacityCommand() { return {.name = "capacity", .summary = "Not built yet"}; }

}  // namespace plimsoll
