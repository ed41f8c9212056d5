#include "server/connection.h"

#include <fmt/format.h>

#include <iterator>

#include "kube/log.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

constexpr std::chrono::seconds kLinger{2};
constexpr size_t kKeptBuffer = 4096;

void Clear(std::string& buffer) {
  if (buffer.capacity() > kKeptBuffer) std::string().swap(buffer);
  buffer.clear();
}

}  // namespace

HttpConnection::HttpConnection(HttpContext& context, int descriptor)
    : context_(context),
      socket_(descriptor, context.options.tls != nullptr ? context.options.tls->Context().get() : nullptr),
      parser_(context.options.limits),
      deadline_(last_active_ + context.options.limits.exchange) {}

HttpConnection::~HttpConnection() { Hold(0); }

Socket::Wait HttpConnection::Advance(std::span<char> scratch) {
  last_active_ = Clock::now();
  // One read from the kernel for each turn keeps a fast sender from holding the loop.
  for (bool may_read = true;;) {
    if (const Socket::Wait wait = Flush(); wait != Socket::Wait::kNothing) return wait;
    if (std::exchange(unparsed_is_new_, false)) {
      Consume({});
      continue;
    }
    if (!std::exchange(may_read, false) && !socket_.HasBuffered()) return Socket::Wait::kToRead;
    const Socket::Result result = socket_.Read(scratch);
    if (result.wait != Socket::Wait::kNothing) return result.wait;
    if (phase_ == Phase::kClosing && last_active_ > deadline_) return Socket::Wait::kClosed;
    Consume({scratch.data(), result.bytes});
    if (Clock::now() - last_active_ > std::chrono::milliseconds(20) && socket_.HasBuffered()) {
      return Socket::Wait::kToWrite;  // Yields.
    }
  }
}

void HttpConnection::Consume(std::string_view bytes) {
  if (phase_ == Phase::kClosing) return;
  if (std::exchange(phase_, Phase::kReceiving) == Phase::kIdle) {
    deadline_ = last_active_ + context_.options.limits.exchange;
  }
  if (!unparsed_.empty()) bytes = unparsed_.append(bytes);
  const RequestParser::Progress progress = parser_.Feed(bytes);
  if (progress.refusal != 0) return Refuse(progress.refusal, progress.why);
  std::string(bytes.substr(progress.consumed)).swap(unparsed_);  // Assigning would keep the old buffer.
  if (!Hold(parser_.held_bytes() + (progress.done ? 0 : unparsed_.size()))) {
    return Refuse(503, "too many large requests at once");
  }
  if (progress.done) return Answer();
  if (progress.wants_continue) unsent_ += "HTTP/1.1 100 Continue\r\n\r\n";
}

bool HttpConnection::Hold(size_t bytes) {
  const HttpLimits& limits = context_.options.limits;
  if (bytes <= limits.small_body) bytes = 0;
  if (bytes == held_bytes_) return true;
  const size_t total = context_.large_body_bytes += bytes - std::exchange(held_bytes_, bytes);
  return total <= limits.all_bodies;
}

void HttpConnection::Answer() {
  HttpRequest& request = parser_.request();
  request.from_loopback = socket_.FromLoopback();
  request.client_verified = socket_.ClientVerified();
  HttpResponse response;
  try {
    response = context_.handler(request);
  } catch (const InputError& error) {
    response = HttpResponse::Text(400, error.what());
  } catch (const std::exception& error) {
    Log(Level::kError, "a request failed", {{"error", error.what()}});
    response = HttpResponse::Text(500, "internal error");
  }
  Queue(response, !parser_.keep_alive() || context_.draining);
  unparsed_is_new_ = !unparsed_.empty();
}

void HttpConnection::Refuse(int status, std::string_view why) {
  if (context_.options.on_refusal) context_.options.on_refusal(status);
  Clear(unparsed_);
  Queue(HttpResponse::Text(status, why), true);
}

void HttpConnection::Queue(const HttpResponse& response, bool close) {
  fmt::format_to(std::back_inserter(unsent_), "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n",
                 response.status, ReasonPhrase(response.status), response.content_type, response.body.size());
  for (const auto& [name, value] : response.headers) unsent_.append(name).append(": ").append(value).append("\r\n");
  unsent_ += close ? "Connection: close\r\n\r\n" : "\r\n";
  if (parser_.request().method != "HEAD") unsent_ += response.body;
  parser_.Reset();
  Hold(unsent_.size());  // A client that does not read its replies uses up the same allowance.
  phase_ = close ? Phase::kClosing : Phase::kIdle;
  deadline_ = last_active_ + context_.options.limits.exchange;
}

Socket::Wait HttpConnection::Flush() {
  if (unsent_.empty()) return Socket::Wait::kNothing;
  while (sent_ < unsent_.size()) {
    const Socket::Result result = socket_.Write(std::string_view(unsent_).substr(sent_));
    if (result.wait != Socket::Wait::kNothing) return result.wait;
    sent_ += result.bytes;
  }
  Clear(unsent_);
  sent_ = 0;
  if (phase_ != Phase::kReceiving) Hold(0);
  if (phase_ == Phase::kIdle) deadline_ = last_active_ + context_.options.limits.idle;
  if (phase_ == Phase::kClosing) {
    socket_.EndWriting();
    deadline_ = Clock::now() + kLinger;
  }
  return Socket::Wait::kNothing;
}

bool HttpConnection::Expire(Clock::time_point now) {
  if (now < deadline_) return false;
  if (phase_ == Phase::kReceiving && unsent_.empty()) {
    Refuse(408, fmt::format("the request did not arrive within {} seconds", context_.options.limits.exchange.count()));
    Flush();
  }
  return true;
}

HttpResponse HttpResponse::Text(int status, std::string_view message) {
  return {status, Printable(message) + "\n", "text/plain; charset=utf-8", {{"X-Content-Type-Options", "nosniff"}}};
}

}  // namespace plimsoll
