// An HTTP/1.1 server, with or without TLS. A few event loops serve every connection, so one that is idle or stalled
// holds no thread.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "certs/identity.h"

namespace plimsoll {

struct HttpRequest {
  std::string method;
  std::string path;
  std::string query;  // Not decoded.
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;  // Names in lower case.
  bool from_loopback = false;
  bool client_verified = false;  // It showed a certificate that a client authority signed.

  std::string_view Header(std::string_view lower_case_name) const;
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string_view content_type = "application/json";
  std::vector<std::pair<std::string, std::string>> headers;  // Sent as they are: never users' text.

  static HttpResponse Text(int status, std::string_view message);
};

// Called on the loops' threads, so a slow one delays other connections. An InputError becomes a 400, and any other
// exception a 500.
using HttpHandler = std::function<HttpResponse(const HttpRequest&)>;

// All are enforced while reading. docs/limits.md states them.
struct HttpLimits {
  size_t body = size_t{8} << 20;
  size_t header = size_t{32} << 10;
  size_t all_bodies = size_t{32} << 20;  // Held at once, by requests and replies larger than `small_body`.
  size_t small_body = size_t{32} << 10;
  size_t connections = 1024;          // One more closes the connection that has been quiet longest.
  std::chrono::seconds exchange{10};  // For a handshake, for a request from its first byte, and for a reply.
  std::chrono::seconds idle{120};     // Above Go's 90, so that clients close first and never race a close.
};

struct HttpOptions {
  std::string address;               // HOST:PORT. An empty host is every interface; port 0 picks a free one.
  const TlsIdentity* tls = nullptr;  // Must outlive the server.
  int threads = 1;
  HttpLimits limits;
  std::function<void(int status)> on_refusal;  // For requests refused before they reach the handler.
};

class HttpServer {
 public:
  HttpServer(HttpOptions options, HttpHandler handler);  // Throws InputError if it cannot listen.
  ~HttpServer();                                         // Stops accepting, and finishes the requests in flight.

  const std::string& address() const;  // As bound.

  // From now on each reply closes its connection, so that clients move to another replica.
  void Drain();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace plimsoll
