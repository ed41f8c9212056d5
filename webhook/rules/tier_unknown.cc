// The tier label names a tier that the policy lacks.
#include <fmt/core.h>

#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/wording.h"

namespace plimsoll {

std::optional<Problem> TierUnknown(const Case& given) {
  const std::string_view name = given.pod.labels.Get(label::kTier);
  if (name.empty() || given.policy.FindTier(name) != nullptr) return std::nullopt;
  if (given.policy.tiers.empty()) {
    return Problem{fmt::format("names tier {}, but the policy defines no tiers.", Quoted(name)),
                   fmt::format("Remove the label {}, or define the tier.", label::kTier), Action::kWarn};
  }
  return Problem{fmt::format("there is no tier {}.", Quoted(name)),
                 ChooseFrom(name, UsableTiers(given), "This namespace may use")};
}

}  // namespace plimsoll
