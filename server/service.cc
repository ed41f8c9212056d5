#include "server/service.h"

#include <chrono>

#include "codec/json.h"
#include "kube/clock.h"
#include "kube/log.h"
#include "kube/watcher.h"
#include "model/error.h"
#include "server/cluster_metrics.h"

namespace plimsoll {
namespace {

Route RouteOf(std::string_view path) {
  for (const Route route : {Route::kValidate, Route::kMutate, Route::kFilter, Route::kPrioritize, Route::kPreempt}) {
    if (path.starts_with('/') && path.substr(1) == Name(route)) return route;
  }
  return Route::kOther;
}

HttpResponse OnlyAllows(const std::string& method) {
  HttpResponse response = HttpResponse::Text(405, "use " + method);
  response.headers.emplace_back("Allow", method);
  return response;
}

}  // namespace

Service::Service(const Cache& cache) : cache_(cache) {
  metrics_.AddCollector([this](std::vector<Sample>& samples) {
    CollectCluster(*cache_.Current(), Now(), samples);
    samples.push_back({"plimsoll_log_lines_dropped_total",
                       "Log lines dropped because their reader fell behind.",
                       {},
                       static_cast<double>(DroppedLogLines())});
  });
}

HttpResponse Service::Handle(const HttpRequest& request) {
  const auto started = std::chrono::steady_clock::now();
  const Route route = RouteOf(request.path);
  HttpResponse response;
  try {
    response = Dispatch(route, request);
  } catch (const InputError& error) {
    response = HttpResponse::Text(400, error.what());
  }
  metrics_.CountRequest(route, response.status,
                        std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
  return response;
}

HttpResponse Service::Dispatch(Route route, const HttpRequest& request) {
  if (route == Route::kOther) {
    return HttpResponse::Text(404, "the routes are /validate, /mutate, /filter, /prioritize and /preempt");
  }
  if (request.method != "POST") return OnlyAllows("POST");
  const bool is_webhook = route == Route::kValidate || route == Route::kMutate;
  if (!is_webhook && !request.from_loopback && !request.client_verified) {
    return HttpResponse::Text(
        403, "extender verbs answer only loopback peers, or a client certificate signed by --client-ca");
  }
  const RequestJson json(request.body);
  const Value body = json.root();
  const std::shared_ptr<const Snapshot> snapshot = cache_.Current();
  const int64_t now_ms = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  const UnixSeconds now = now_ms / 1000;
  if (route == Route::kValidate) return Finish(ReviewValidate(*snapshot, body, now), now);
  if (route == Route::kMutate) return Finish(ReviewMutate(*snapshot, body, now), now);
  if (route == Route::kFilter) return {.body = extender_.Filter(*snapshot, body, now_ms)};
  if (route == Route::kPrioritize) return {.body = extender_.Prioritize(*snapshot, body, now_ms)};
  return {.body = extender_.Preempt(*snapshot, body, now_ms)};
}

HttpResponse Service::Finish(ReviewResult result, UnixSeconds now) {
  if (!result.failure.empty()) {
    metrics_.CountInternalError();
    Log(Level::kError, "a review failed and was allowed", {{"error", result.failure}});
  }
  metrics_.CountReview(result);
  audit_.Record(result, now);
  return {.body = std::move(result.reply)};
}

HttpResponse Service::HandleOps(const HttpRequest& request) {
  if (request.method != "GET" && request.method != "HEAD") return OnlyAllows("GET");
  if (request.path == "/healthz") return HttpResponse::Text(200, "ok");
  if (request.path == "/metrics") return {200, metrics_.Render(), "text/plain; version=0.0.4; charset=utf-8"};
  if (request.path != "/readyz") return HttpResponse::Text(404, "the routes are /healthz, /readyz and /metrics");
  if (!serving_) return HttpResponse::Text(503, "starting or stopping");
  // A stale cache stays ready: it still applies the policy, and every replica would go stale at once.
  return IsLoaded(*cache_.Current()) ? HttpResponse::Text(200, "ok") : HttpResponse::Text(503, "loading the cluster");
}

void Service::NotePod(const Pod& pod) {
  if (audit_.Disproves(pod)) metrics_.CountFalseDenial();
}

}  // namespace plimsoll
