#include "cli/serve.h"

namespace plimsoll {

ServePart AnalysisMetricsPart() {
  return {.start = [](ServeContext& /*context*/) { return nullptr; }};
}

}  // namespace plimsoll
