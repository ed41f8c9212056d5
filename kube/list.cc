#include "kube/list.h"

#include <algorithm>

#include "codec/json.h"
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

std::string CollectionQuery(Kind kind) {
  const KindInfo& info = Info(kind);
  return info.Path() + (info.field_selector.empty() ? "?" : "?fieldSelector=" + EscapeQuery(info.field_selector) + "&");
}

Listing ListAll(Client& client, Kind kind, const std::function<void(Value)>& visit, const std::stop_token& stop,
                const std::function<void()>& on_restart) {
  JsonParser parser;
  std::string next_page;
  for (int retries = 0;;) {
    const ApiResponse response =
        client.Send({.path = CollectionQuery(kind) + "limit=500&continue=" + EscapeQuery(next_page),
                     .cancelled = [&] { return stop.stop_requested(); }});
    const bool expired = response.status == 410 && !next_page.empty();
    if ((expired || response.status == 429 || response.retry_after > 0) && ++retries <= kMostRetries) {
      if (expired) next_page.clear();
      if (expired && on_restart) on_restart();
      if (expired || Sleep(stop, std::chrono::seconds(std::max(response.retry_after, 1)))) continue;
    }
    if (!response.Ok()) return Refused(client, Info(kind), response);
    try {
      const Value page = parser.Parse(response.body);
      for (const Value item : page["items"].Items()) visit(item);
      next_page = page.Require("metadata")["continue"].Text();
      if (next_page.empty()) return {Source::kCurrent, page["metadata"]["resourceVersion"].Text()};
    } catch (const InputError& error) {
      return {.problem = error.what()};
    }
  }
}

}  // namespace plimsoll
