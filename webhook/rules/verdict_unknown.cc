// Plimsoll cannot tell whether the pod fits, so it is admitted, and its author is told why it went unchecked.
#include <fmt/core.h>

#include "webhook/rules/checks.h"

namespace plimsoll {

std::optional<Problem> VerdictUnknown(const Case& given) {
  if (given.fit.verdict != Verdict::kUnknown) return std::nullopt;
  return Problem{fmt::format("cannot tell whether it fits: {}.", given.fit.doubt),
                 "If it stays Pending, run plimsoll explain.", Action::kWarn};
}

}  // namespace plimsoll
