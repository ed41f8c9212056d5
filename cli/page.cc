#include "cli/page.h"

#include <algorithm>

#include "model/error.h"
#include "model/text.h"
#include "web/assets.h"

namespace plimsoll {
namespace {

HttpResponse Hardened(HttpResponse response) {
  std::erase_if(response.headers, [](const auto& each) { return each.first == "X-Content-Type-Options"; });
  response.headers.insert(response.headers.end(), {{"Content-Security-Policy", std::string(kContentSecurityPolicy)},
                                                   {"X-Content-Type-Options", "nosniff"},
                                                   {"Cross-Origin-Resource-Policy", "same-origin"},
                                                   {"Referrer-Policy", "no-referrer"},
                                                   {"Cache-Control", "no-store"}});
  return response;
}

}  // namespace

Page::Page(const std::string& address, PageSources sources) : sources_(std::move(sources)) {
  if (address.find(':') == std::string::npos) throw InputError(Quoted(address) + " is not HOST:PORT");
  if (!NamesLoopback(address)) {
    const std::string preamble = "the page shows every tenant's data, so on " + Quoted(address) + " it needs ";
    if (!sources_.credentials) throw InputError(preamble + "a live cluster to check tokens; use 127.0.0.1");
    if (sources_.tls == nullptr) throw InputError(preamble + "--tls-cert and --tls-key; or use 127.0.0.1");
    gate_.emplace(sources_.credentials);
  }
  server_.emplace(
      HttpOptions{.address = address,
                  .tls = gate_ ? sources_.tls : nullptr,
                  .threads = 2,
                  .limits = {.body = size_t{1} << 20, .connections = 64, .exchange = std::chrono::seconds(60)}},
      [this](const HttpRequest& request) {
        try {
          return Hardened(Handle(request));
        } catch (const InputError& error) {
          return Hardened(HttpResponse::Text(400, error.what()));
        }
      });
}

std::string Page::Url() const { return (gate_ ? "https://" : "http://") + server_->address() + "/"; }

HttpResponse Page::Handle(const HttpRequest& request) {
  if (!gate_ && !(request.from_loopback && NamesLoopback(request.Header("host")))) {
    return HttpResponse::Text(403, "open this page as localhost or 127.0.0.1");
  }
  const std::string method = request.path == "/api/explain" ? "POST" : "GET";
  if (request.method != method && (request.method != "HEAD" || method != "GET")) {
    HttpResponse response = HttpResponse::Text(405, "use " + method);
    response.headers.emplace_back("Allow", method);
    return response;
  }
  if (const Asset* asset = FindAsset(request.path)) return {200, std::string(asset->text), asset->content_type};
  const std::string_view site = request.Header("sec-fetch-site");
  if (!site.empty() && site != "same-origin" && site != "none") {
    return HttpResponse::Text(403, "other sites may not call this page");
  }
  if (std::optional<HttpResponse> refusal = gate_ ? gate_->Refusal(request) : std::nullopt) return *std::move(refusal);
  return AnswerApi(sources_, request);
}

std::vector<Kind> PageKinds() {
  return {Kind::kResourceQuota, Kind::kNodeMetrics, Kind::kNodeMetric,  Kind::kNodeTopology, Kind::kNodeClaim,
          Kind::kEvent,         Kind::kDeployment,  Kind::kStatefulSet, Kind::kJob,          Kind::kCronJob};
}

UnixSeconds RecordedAt(const Inputs& inputs, const Snapshot& snapshot) {
  UnixSeconds latest = 0;
  if (inputs.example && inputs.cluster.empty()) {
    snapshot.node_metrics.ForEach([&](const NodeMetric& metric) { latest = std::max(latest, metric.at); });
  }
  return latest;
}

}  // namespace plimsoll
