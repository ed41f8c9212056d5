// Bytes to an HttpRequest. The only file that knows Boost.Beast is request_parser.cc.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "server/http.h"

namespace plimsoll {

class RequestParser {
 public:
  struct Progress {
    size_t consumed = 0;  // The rest must be offered again, with more.
    bool done = false;
    bool wants_continue = false;  // The client is waiting for "100 Continue".
    int refusal = 0;              // An HTTP status, with `why`.
    std::string why;
  };

  explicit RequestParser(const HttpLimits& limits);
  ~RequestParser();

  Progress Feed(std::string_view bytes);

  HttpRequest& request();
  size_t held_bytes() const;  // Of the header and the body so far.
  bool keep_alive() const;
  void Reset();  // For the next request.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::string_view ReasonPhrase(int status);

}  // namespace plimsoll
