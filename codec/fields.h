// Decoders for the small structures that many Kubernetes kinds, and the policy file, have in common.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "codec/value.h"
#include "model/labels.h"
#include "model/object.h"
#include "model/resources.h"
#include "model/selector.h"
#include "model/taint.h"

namespace plimsoll {

// Far more than any node offers. It keeps the sorted lists of resources from costing quadratic time.
inline constexpr size_t kMaxResourceNames = 256;
void RefuseTooManyResources(size_t names, Value where);

std::string DecodeNamespace(Value metadata, std::string_view if_none = kDefaultNamespace);
int64_t DecodeAmount(std::string_view resource, Value quantity);  // In the units of Resources.
Labels DecodeLabels(Value map);
Labels DecodeSelectingLabels(Value map);  // Labels that become a Selector, and so are limited in number.
Limits DecodeLimits(Value map);
Resources DecodeResources(Value map);
Requirements DecodeRequirements(Value list);
std::optional<Requirements> DecodeLabelSelector(Value selector);  // Absent selects nothing; empty selects everything.
Effect DecodeEffect(Value name);
std::vector<Taint> DecodeTaints(Value list);

// The entry of `status.conditions` with this type; absent if there is none.
Value FindCondition(Value status, std::string_view type);

// Calls `visit` with the JSON that an annotation holds. Other controllers write these, so one that does not parse is
// skipped, not allowed to hide the whole object.
void VisitJsonAnnotation(Value metadata, std::string_view key, const std::function<void(Value)>& visit);

}  // namespace plimsoll
