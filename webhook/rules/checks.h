// One check for each rule, each in the file of its name.
#pragma once

#include "webhook/rule.h"

namespace plimsoll {

std::optional<Problem> TierUnknown(const Case& given);
std::optional<Problem> TierForbidden(const Case& given);
std::optional<Problem> AcceleratorTypeMissing(const Case& given);
std::optional<Problem> AcceleratorTypeUnknown(const Case& given);
std::optional<Problem> AcceleratorTypeConflict(const Case& given);
std::optional<Problem> AcceleratorMixUnavailable(const Case& given);
std::optional<Problem> AcceleratorCountExceedsNode(const Case& given);
std::optional<Problem> ResourceUnavailable(const Case& given);
std::optional<Problem> SelectorUnsatisfiable(const Case& given);
std::optional<Problem> TolerationMissing(const Case& given);
std::optional<Problem> MemoryExceedsInstance(const Case& given);
std::optional<Problem> CpuExceedsInstance(const Case& given);
std::optional<Problem> DiskExceedsInstance(const Case& given);
std::optional<Problem> ResourceExceedsInstance(const Case& given);
std::optional<Problem> AcceleratorSquatting(const Case& given);
std::optional<Problem> MemoryUnitSuspicious(const Case& given);
std::optional<Problem> MemoryNearLimit(const Case& given);
std::optional<Problem> ScaleFromZero(const Case& given);
std::optional<Problem> PoolBlocked(const Case& given);
std::optional<Problem> VerdictUnknown(const Case& given);

}  // namespace plimsoll
