// What `plimsoll plan` prints.
#pragma once

#include <string>
#include <vector>

#include "analyzers/planning/consolidate.h"
#include "analyzers/planning/plan.h"

namespace plimsoll {

// `notes` say what the figures leave out.
void PrintPlanText(const Plan& plan, const std::vector<std::string>& notes);
void PrintPlanJson(const Plan& plan, const std::vector<std::string>& notes);
void PrintConsolidationText(const Consolidation& result, const std::vector<std::string>& notes);
void PrintConsolidationJson(const Consolidation& result, const std::vector<std::string>& notes);

}  // namespace plimsoll
