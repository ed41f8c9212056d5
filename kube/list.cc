#include "kube/list.h"

#include <algorithm>
#include <optional>

#include "codec/api_reply.h"
#include "kube/clock.h"
#include "model/error.h"

namespace plimsoll {
namespace {

constexpr int kMostRetries = 10;

// RBAC is checked before routing, so a 403 does not say whether the API exists. Discovery does.
Listing Refused(Client& client, const KindInfo& info, const ApiResponse& response) {
  const bool absent = response.status == 404 || (response.status == 403 && !info.IsBuiltIn() &&
                                                 client.Send({.path = "/apis/" + info.ApiVersion()}).status == 404);
  if (absent && !info.IsBuiltIn()) return {.source = Source::kAbsent};
  return {.source = response.status == 403 ? Source::kForbidden : Source::kStale, .problem = response.Problem()};
}

}  // namespace

ApiRequest CollectionRequest(Kind kind, const std::string& parameters) {
  const KindInfo& info = Info(kind);
  const std::string selector =
      info.field_selector.empty() ? "" : "fieldSelector=" + EscapeQuery(info.field_selector) + "&";
  // Pods are most of the traffic. The API server already encodes each change to one as protobuf, for the scheduler.
  return {.path = info.Path() + "?" + selector + parameters, .prefers_protobuf = kind == Kind::kPod};
}

Listing ListAll(Client& client, Kind kind, const std::function<void(Value)>& visit, const std::stop_token& stop,
                const std::function<void()>& on_restart) try {
  std::string next_page;
  for (int retries = 0;;) {
    std::optional<ListReader> reader;
    ApiRequest request = CollectionRequest(kind, "limit=500&continue=" + EscapeQuery(next_page));
    request.cancelled = [&] { return stop.stop_requested(); };
    request.on_open = [&](Encoding encoding) { reader.emplace(encoding, visit); };
    request.on_data = [&](std::string_view bytes) { reader->Feed(bytes); };
    const ApiResponse response = client.Send(request);

    const bool expired = response.status == 410 && !next_page.empty();
    if ((expired || response.status == 429 || response.retry_after > 0) && ++retries <= kMostRetries) {
      if (expired) next_page.clear();
      if (expired && on_restart) on_restart();
      if (expired || Sleep(stop, std::chrono::seconds(std::max(response.retry_after, 1)))) continue;
    }
    if (!response.Ok() || !reader) return Refused(client, Info(kind), response);
    const Value metadata = reader->Finish();
    next_page = metadata["continue"].Text();
    if (next_page.empty()) return {Source::kCurrent, metadata["resourceVersion"].Text()};
  }
} catch (const InputError& error) {
  return {.problem = error.what()};
}

}  // namespace plimsoll
