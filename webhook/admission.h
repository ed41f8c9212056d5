// The decision on one workload, apart from any protocol.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fit/verdict.h"
#include "webhook/mutation.h"

namespace plimsoll {

struct Finding {
  std::string_view rule;
  Action action = Action::kWarn;
  std::string message;
  std::string fix;

  std::string Text() const;  // "rule: message fix", on one line.
};

struct Decision {
  Verdict verdict = Verdict::kUnknown;  // About fit alone.
  std::vector<Finding> findings;

  bool Allowed() const;
};

struct Caller {
  std::string user;
  UnixSeconds now = 0;
  bool find_room = true;  // See Assess.
};

Subject SubjectOf(const Pod& pod, const Caller& caller);  // It refers to the pod.

// Judges a pod as it stands, or a template as the pods that it will make.
Decision Validate(const Snapshot& snapshot, const Workload& workload, const Caller& caller);

// An in-place resize from `before`. Only growth is judged, against the pod's own node.
Decision ValidateResize(const Snapshot& snapshot, const Workload& resized, const Pod& before, const Caller& caller);

// What the API server would do with a manifest: mutate it, then validate the result.
struct Admission {
  Mutation mutation;
  Workload mutated;  // With the tolerations that the cluster adds itself, if the policy says that it does.
  Demand demand;     // What was judged.
  Decision decision;
};
Admission Admit(const Snapshot& snapshot, const Workload& workload, const Caller& caller);

}  // namespace plimsoll
