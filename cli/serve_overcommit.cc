#include "cli/serve.h"

namespace plimsoll {

ServePart OvercommitPart() {
  return {.start = [](ServeContext& /*context*/) { return nullptr; }};
}

}  // namespace plimsoll
