// More CPU than the largest node offers after system, DaemonSet and sidecar overhead.
#include "webhook/rules/checks.h"
#include "webhook/shortfall.h"

namespace plimsoll {

std::optional<Problem> CpuExceedsInstance(const Case& given) {
  return TooMuch(given, [](std::string_view resource) { return resource == kCpu; });
}

}  // namespace plimsoll
