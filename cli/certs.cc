#include "cli/command.h"

namespace plimsoll {

Command CertsCommand() { return {.name = "certs", .summary = "Not built yet"}; }

}  // namespace plimsoll
