#pragma once

#include "analyzers/survey.h"

namespace plimsoll {

// Whether a NodePool can launch anything. Critical if it matches no instance type, naming the requirements at fault.
Observation MatchInstances(const Snapshot& snapshot, const SurveyedPool& pool);

}  // namespace plimsoll
