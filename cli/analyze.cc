#include "cli/command.h"

namespace plimsoll {

Command AnalyzeCommand() { return {.name = "analyze", .summary = "Not built yet"}; }

}  // namespace plimsoll
