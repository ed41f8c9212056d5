// Who may see the capacity page, which shows every tenant's data.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "kube/client.h"
#include "model/time.h"
#include "server/http.h"

namespace plimsoll {

// Whether HOST or HOST:PORT is "localhost" or a loopback address. No name is resolved: a name that an attacker has
// pointed at 127.0.0.1 is what a check of the Host header is there to refuse.
bool NamesLoopback(std::string_view authority);

// Admits bearer tokens that RBAC allows to `get` the resource `capacity` in the group plimsoll.dev. Thread-safe.
class TokenGate {
 public:
  explicit TokenGate(std::shared_ptr<Credentials> credentials) : client_(std::move(credentials)) {}

  // Empty if the request may go on. Asks the API server unless it admitted the token in the last ten seconds.
  std::optional<HttpResponse> Refusal(const HttpRequest& request);

 private:
  std::optional<HttpResponse> Review(std::string_view token);

  std::mutex client_mutex_;
  Client client_;
  std::mutex admitted_mutex_;
  std::map<std::string, UnixSeconds> admitted_;  // By the token's SHA-256.
};

}  // namespace plimsoll
