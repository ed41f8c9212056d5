#include "model/quantity.h"

#include <cmath>
#include <limits>
#include <string>

#include "model/accelerator.h"
#include "tests/fuzz/target.h"

void plimsoll::Fuzz(std::string_view input) {
  SplitPoolIdentity(input);
  AcceleratorType::Parse(input);
  const std::optional<Quantity> parsed = ParseQuantity(input);
  if (!parsed) return;
  const int64_t milli = std::abs(parsed->milli);
  if (milli < std::numeric_limits<int64_t>::max()) {
    Require(std::abs(parsed->whole) == milli / 1000 + (milli % 1000 > 0 ? 1 : 0), "both fields round the same number");
  }
  Require(ParseQuantity(std::to_string(parsed->milli) + "m")->milli == parsed->milli, "it reads back");
}
