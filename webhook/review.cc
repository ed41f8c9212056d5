#include "webhook/review.h"

#include <absl/strings/escaping.h>

#include <exception>

#include "cluster/what_if.h"
#include "codec/json.h"
#include "codec/object.h"
#include "codec/pod.h"
#include "model/error.h"
#include "webhook/change_impact.h"

namespace plimsoll {
namespace {

struct Request {
  Value value;
  const KindInfo* kind = nullptr;
  std::string_view operation;
  std::string_view subresource;

  Workload ReadWorkload(std::string_view which = "object") const {
    Workload workload = DecodeWorkload(kind->kind, value.Require(which));
    if (!value["namespace"].View().empty()) workload.pod.ns = value["namespace"].View();
    return workload;
  }
};

Request ReadRequest(Value review) {
  if (review["apiVersion"].View() != "admission.k8s.io/v1" || review["kind"].View() != "AdmissionReview") {
    review.Fail("expected an AdmissionReview of apiVersion admission.k8s.io/v1");
  }
  const Value request = review.Require("request");
  if (request.Require("uid").View().empty()) request.Fail("\"uid\" is empty");
  const Value kind = request["kind"];
  return {.value = request,
          .kind = kind ? FindKind(kind["group"].View(), kind["kind"].View()) : KindOf(request["object"]),
          .operation = request.Require("operation").View(),
          .subresource = request["subResource"].View()};
}

std::string Reply(Value uid, const ReviewResult& result, const std::string& patch) {
  std::string denial;
  std::string warnings;
  const auto warn = [&](std::string_view text) { AppendJsonString(warnings += warnings.empty() ? "" : ",", text); };
  if (!result.failure.empty()) warn("plimsoll could not check this object, and let it through; see its log");
  if (result.decision) {
    for (const Finding& finding : result.decision->findings) {
      if (finding.action == Action::kWarn) warn(finding.Text());
      if (finding.action == Action::kEnforce) denial += (denial.empty() ? "" : "\n") + finding.Text();
    }
  }
  std::string reply;
  reply.reserve(256 + denial.size() + warnings.size() + 2 * patch.size());
  reply += R"({"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":)";
  AppendJsonString(reply, uid.View());
  if (denial.empty()) {
    reply += R"(,"allowed":true)";
  } else {
    AppendJsonString(reply += R"(,"allowed":false,"status":{"code":403,"reason":"Forbidden","message":)", denial);
    reply += '}';
  }
  if (!warnings.empty()) reply.append(R"(,"warnings":[)").append(warnings) += ']';
  if (!patch.empty()) reply.append(R"(,"patchType":"JSONPatch","patch":")").append(absl::Base64Escape(patch)) += '"';
  reply += "}}";
  return reply;
}

// `handle` fills in the result and returns a patch, if any.
template <typename Handle>
ReviewResult Review(Value review, Handle handle) {
  const Request request = ReadRequest(review);
  ReviewResult result{.user = request.value["userInfo"]["username"].Text(), .dry_run = request.value["dryRun"].Bool()};
  std::string patch;
  try {
    if (request.kind != nullptr && (request.operation == "CREATE" || request.operation == "UPDATE")) {
      patch = handle(request, result);
    }
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& error) {
    result.decision.reset();
    result.failure = error.what();
  }
  if (result.decision && !result.decision->findings.empty()) {
    const Value metadata = request.value["object"]["metadata"];
    result.kind = request.kind->name;
    result.ns = request.value["namespace"].Text();
    result.name = (metadata["name"] ? metadata["name"] : metadata["generateName"]).Text();
  }
  result.patched = !patch.empty();
  result.reply = Reply(request.value["uid"], result, patch);
  return result;
}

// Scaling, relabelling and removing a finalizer must pass even when the object would now be refused.
bool LeavesItAlone(const Request& request) {
  if (request.operation == "CREATE") return false;
  const Kind kind = request.kind->kind;
  const Value object = request.value.Require("object");
  const Value old = request.value["oldObject"];
  if (kind == Kind::kPod || object["metadata"]["deletionTimestamp"]) return true;
  if (!old) return false;
  if (!IsWorkload(kind)) return object["spec"].Json() == old["spec"].Json();
  return PodTemplateOf(kind, object).Json() == PodTemplateOf(kind, old).Json();
}

void ValidateRequest(const Snapshot& snapshot, const Request& request, const Caller& caller, Validator validate,
                     ReviewResult& result) {
  const Kind kind = request.kind->kind;
  if (kind == Kind::kPod && request.subresource == "resize") {
    result.decision = ValidateResize(snapshot, request.ReadWorkload(), request.ReadWorkload("oldObject").pod, caller);
    result.judged_workload = true;
    return;
  }
  if (!request.subresource.empty() || (!IsWorkload(kind) && !ShapesCluster(kind)) || LeavesItAlone(request)) return;
  std::optional<Object> changed;
  if (IsWorkload(kind)) {
    Workload workload = request.ReadWorkload();
    // Its author has had the answer already, and a controller that is refused only retries.
    if (workload.IsOffspring()) return;
    result.decision = validate(snapshot, workload, caller);
    result.judged_workload = true;
    // Getting a node proves nothing about a pod that names its own, or that may be edited while it is gated.
    if (kind == Kind::kPod && workload.pod.node.empty() && !workload.pod.spec->gated) result.pod_uid = workload.pod.uid;
    if (kind == Kind::kDaemonSet) changed = std::move(workload);
  } else {
    try {
      changed = DecodeObject(kind, request.value.Require("object"));
    } catch (const InputError&) {
      return;  // Karpenter may know fields that Plimsoll does not, and these edits are never refused.
    }
  }
  if (const std::optional<Finding> impact =
          changed ? ChangeImpact(snapshot, kind, *std::move(changed)) : std::nullopt) {
    if (!result.decision) result.decision.emplace();
    result.decision->findings.push_back(*impact);
  }
}

}  // namespace

ReviewResult ReviewValidate(const Snapshot& snapshot, Value review, UnixSeconds now, Validator validate) {
  return Review(review, [&](const Request& request, ReviewResult& result) {
    ValidateRequest(snapshot, request, {result.user, now, false}, validate, result);
    return std::string();
  });
}

ReviewResult ReviewMutate(const Snapshot& snapshot, Value review, UnixSeconds now) {
  return Review(review, [&](const Request& request, const ReviewResult& result) -> std::string {
    if (request.kind->kind != Kind::kPod || request.operation != "CREATE" || !request.subresource.empty()) return {};
    const Value object = request.value.Require("object");
    try {
      const Workload workload = request.ReadWorkload();
      const Subject subject{workload.pod.ns, workload.pod.labels, result.user, now};
      return PatchFor(PlanMutation(snapshot, workload, subject), object);
    } catch (const InputError&) {
      return {};  // The pod has not been validated yet, and the API server will word its faults better.
    }
  });
}

}  // namespace plimsoll
