#include "cli/command.h"

namespace plimsoll {

Command PlanCommand() { return {.name = "plan", .summary = "Not built yet"}; }

}  // namespace plimsoll
