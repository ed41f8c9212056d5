// The AdmissionReview protocol.
#pragma once

#include <optional>
#include <string>

#include "codec/value.h"
#include "webhook/admission.h"

namespace plimsoll {

struct ReviewResult {
  std::string reply;

  // For metrics and the audit log.
  std::optional<Decision> decision;  // Unset if nothing was judged.
  bool judged_workload = false;      // Otherwise the decision has findings but no verdict.
  bool patched = false;
  std::string failure;  // An internal failure; the request was allowed with a warning.
  std::string kind;
  std::string ns;
  std::string name;
  std::string user;
  uint64_t pod_uid = 0;
  bool dry_run = false;
};

using Validator = Decision (*)(const Snapshot&, const Workload&, const Caller&);

// Both throw InputError for a malformed review, and nothing else. Tests pass a `validate` that fails.
ReviewResult ReviewValidate(const Snapshot& snapshot, Value review, UnixSeconds now, Validator validate = Validate);
ReviewResult ReviewMutate(const Snapshot& snapshot, Value review, UnixSeconds now);

}  // namespace plimsoll
