#include "cli/command.h"

namespace plimsoll {

Command PolicyCommand() { return {.name = "policy", .summary = "Not built yet"}; }

}  // namespace plimsoll
