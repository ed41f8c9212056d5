#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "codec/api_reply.h"
#include "kube/credentials.h"

namespace plimsoll {

struct ApiRequest {
  std::string method = "GET";
  std::string path;  // With its query, already escaped.
  std::string body;
  std::string content_type = "application/json";
  bool prefers_protobuf = false;
  int timeout_seconds = 60;

  std::function<bool()> cancelled;  // Asked about once a second.

  // With these, the body of a 200 is not kept: `on_open` is called once, then `on_data` with each piece as it arrives.
  std::function<void(Encoding)> on_open;
  std::function<void(std::string_view)> on_data;
};

struct ApiResponse {
  int status = 0;  // Zero if the exchange broke off.
  std::string body;
  std::string failure;  // Why, for a status of zero.
  int retry_after = 0;

  bool Ok() const { return status >= 200 && status < 300; }
  std::string Problem() const;  // "403: nodes is forbidden: ..."
};

// One connection to the API server, kept open between requests. Use one per thread.
class Client {
 public:
  explicit Client(std::shared_ptr<Credentials> credentials);

  // Never throws, unless a callback does. After a 401 it renews the credentials and tries once more.
  ApiResponse Send(const ApiRequest& request);

 private:
  ApiResponse SendOnce(const ApiRequest& request);

  std::shared_ptr<Credentials> credentials_;
  std::unique_ptr<void, void (*)(void*)> curl_;
};

std::string EscapeQuery(std::string_view value);

}  // namespace plimsoll
