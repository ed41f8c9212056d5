// The analyzers that need no admission rule, each in the file of its name. webhook/analysis.cc lists and runs them.
#pragma once

#include "analyzers/survey.h"

namespace plimsoll {

void AnalyzeTierMapping(const Survey& survey, const Observer& report);
void AnalyzeCapacityUtilization(const Survey& survey, const Observer& report);
void AnalyzeMaxWorkloadMemory(const Survey& survey, const Observer& report);
void AnalyzeEstimationAccuracy(const Survey& survey, const Observer& report);
void AnalyzeMemoryEstimate(const Survey& survey, const Observer& report);
void AnalyzeWastedLaunches(const Survey& survey, const Observer& report);
void AnalyzeInstanceMatch(const Survey& survey, const Observer& report);
void AnalyzeAdvertisedDevices(const Survey& survey, const Observer& report);
void AnalyzeDevicePlugin(const Survey& survey, const Observer& report);
void AnalyzeIdleAccelerators(const Survey& survey, const Observer& report);
void AnalyzeCoverage(const Survey& survey, const Observer& report);

}  // namespace plimsoll
