#include "cli/command.h"

namespace plimsoll {

Command SimulateCommand() { return {.name = "simulate", .summary = "Not built yet"}; }

}  // namespace plimsoll
