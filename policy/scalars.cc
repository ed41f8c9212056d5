#include "policy/scalars.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.h"

namespace plimsoll {

void ReadNumber(Value value, double least, double most, double& into) {
  into = value.Number(into);
  if (into < least || into > most) value.Fail(fmt::format("must be from {} to {}", least, most));
}

void ReadPercent(Value value, double& into) { ReadNumber(value, 0, 100, into); }

void ReadCount(Value value, int64_t& into) {
  into = value.Integer(into);
  if (into < 0 || into > 1'000'000'000) value.Fail("must be from 0 to 1000000000");
}

size_t ReadChoice(Value value, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, value.View());
  if (found == choices.end()) {
    value.Fail(Quoted(value.View()) + " is not one of " + Listed({choices.begin(), choices.end()}));
  }
  return found - choices.begin();
}

std::vector<std::string> ReadNames(Value value) {
  return value && !value.IsList() ? std::vector{value.Text()} : value.Texts();
}

}  // namespace plimsoll
