#include "cli/serve.h"

namespace plimsoll {

ServePart PagePart() {
  return {.start = [](ServeContext& /*context*/) { return nullptr; }};
}

}  // namespace plimsoll
