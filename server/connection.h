// One client's requests and replies, in turn. Private to server/.
#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "server/http.h"
#include "server/request_parser.h"
#include "server/socket.h"

namespace plimsoll {

// What all the connections of a server share.
struct HttpContext {
  HttpOptions options;
  HttpHandler handler;
  std::atomic<bool> draining = false;
  std::atomic<size_t> large_body_bytes = 0;
};

class HttpConnection {
 public:
  using Clock = std::chrono::steady_clock;

  HttpConnection(HttpContext& context, int descriptor);
  ~HttpConnection();

  // Does what it can without blocking, using `scratch` to read into. Returns what to wait for; never kNothing.
  Socket::Wait Advance(std::span<char> scratch);

  // Whether it has run out of time, in which case a client that is part-way through a request has been told.
  bool Expire(Clock::time_point now);

  bool IsBusy() const { return phase_ == Phase::kReceiving || !unsent_.empty(); }
  Clock::time_point last_active() const { return last_active_; }

 private:
  enum class Phase : uint8_t {
    kIdle,
    kReceiving,
    kClosing,  // The last reply is on its way. Input is read and dropped, or a reset could overtake that reply.
  };

  void Consume(std::string_view bytes);
  void Answer();
  void Refuse(int status, std::string_view why);
  void Queue(const HttpResponse& response, bool close);
  bool Hold(size_t bytes);  // Sets its share of HttpLimits::all_bodies; false if that is now exceeded.
  Socket::Wait Flush();

  HttpContext& context_;
  Socket socket_;
  RequestParser parser_;
  Phase phase_ = Phase::kIdle;
  std::string unparsed_;
  bool unparsed_is_new_ = false;  // It holds a pipelined request that the parser has not seen.
  std::string unsent_;
  size_t sent_ = 0;
  size_t held_bytes_ = 0;
  Clock::time_point last_active_ = Clock::now();
  Clock::time_point deadline_;
};

}  // namespace plimsoll
