#include "server/page_access.h"

#include <absl/strings/match.h>
#include <arpa/inet.h>
#include <openssl/sha.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "kube/clock.h"
#include "kube/log.h"

namespace plimsoll {
namespace {

using nlohmann::json;

constexpr int64_t kTrustSeconds = 10;

std::string Digest(std::string_view token) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

HttpResponse Unauthorized(std::string_view why) {
  HttpResponse response = HttpResponse::Text(401, why);
  response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

// The review's `status`; empty if the API server would not say.
std::optional<json> Ask(Client& client, const std::string& path, json spec) {
  const ApiResponse response = client.Send(
      {.method = "POST", .path = path, .body = json{{"spec", std::move(spec)}}.dump(), .timeout_seconds = 5});
  if (response.Ok()) return json::parse(response.body).value("status", json::object());
  Log(Level::kWarning, "cannot check a token for the page", {{"path", path}, {"error", response.Problem()}});
  return std::nullopt;
}

}  // namespace

bool NamesLoopback(std::string_view authority) {
  const size_t end = authority.starts_with('[') ? authority.find(']') + 1 : authority.find(':');
  const std::string host(authority.substr(0, end));
  if (absl::EqualsIgnoreCase(host, "localhost") || host == "[::1]") return true;
  in_addr address{};
  return inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == 127;
}

std::optional<HttpResponse> TokenGate::Refusal(const HttpRequest& request) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view header = request.Header("authorization");
  const std::string_view token = header.starts_with(kScheme) ? header.substr(kScheme.size()) : "";
  if (token.empty() || !std::ranges::all_of(token, [](char each) { return each > ' ' && each <= '~'; })) {
    return Unauthorized("this address needs a Kubernetes bearer token");
  }
  const std::string digest = Digest(token);
  {
    const std::lock_guard lock(admitted_mutex_);
    std::erase_if(admitted_, [now = Now()](const auto& each) { return now - each.second >= kTrustSeconds; });
    if (admitted_.contains(digest)) return std::nullopt;
  }
  if (std::optional<HttpResponse> refusal = Review(token)) return refusal;
  const std::lock_guard lock(admitted_mutex_);
  admitted_[digest] = Now();
  return std::nullopt;
}

std::optional<HttpResponse> TokenGate::Review(std::string_view token) {
  const std::lock_guard lock(client_mutex_);
  const auto cannot_tell = [] { return HttpResponse::Text(503, "the API server could not check the token"); };
  const auto identity = Ask(client_, "/apis/authentication.k8s.io/v1/tokenreviews", {{"token", token}});
  if (!identity) return cannot_tell();
  if (!identity->value("authenticated", false)) return Unauthorized("the cluster does not accept this token");
  const json& user = identity->at("user");
  const std::string name = user.value("username", "");
  const auto access =
      Ask(client_, "/apis/authorization.k8s.io/v1/subjectaccessreviews",
          {{"user", name},
           {"uid", user.value("uid", "")},
           {"groups", user.value("groups", json::array())},
           {"extra", user.value("extra", json::object())},
           {"resourceAttributes", {{"verb", "get"}, {"group", "plimsoll.dev"}, {"resource", "capacity"}}}});
  if (!access) return cannot_tell();
  if (access->value("allowed", false)) return std::nullopt;
  return HttpResponse::Text(403, name + " may not get the resource \"capacity\" in the API group \"plimsoll.dev\"");
}

}  // namespace plimsoll
