#include "cli/command.h"

namespace plimsoll {

Command SnapshotCommand() { return {.name = "snapshot", .summary = "Not built yet"}; }

}  // namespace plimsoll
