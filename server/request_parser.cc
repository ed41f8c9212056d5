#include "server/request_parser.h"

// Beast 1.74 uses std::exchange without including it.
#include <utility>
//
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <optional>

namespace plimsoll {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;
using boost::beast::string_view;
using Length = boost::optional<uint64_t>;

constexpr size_t kMostHeaders = 100;

class Parser final : public http::basic_parser<true> {
 public:
  Parser(HttpRequest& request, const HttpLimits& limits) : request_(request), limits_(limits) {
    header_limit(static_cast<uint32_t>(limits.header));
    body_limit(limits.body);
  }

 private:
  void on_request_impl(http::verb /*verb*/, string_view method, string_view target, int /*version*/,
                       error_code& /*error*/) override {
    const std::string_view whole(target.data(), target.size());
    const size_t mark = std::min(whole.find('?'), whole.size());
    request_.method.assign(method.data(), method.size());
    request_.path = whole.substr(0, mark);
    request_.query = whole.substr(std::min(mark + 1, whole.size()));
  }
  void on_field_impl(http::field /*field*/, string_view name, string_view value, error_code& error) override {
    if (request_.headers.size() == kMostHeaders) error = http::error::header_limit;
    if (error || is_header_done()) return;  // A trailer must not pass for a header.
    request_.headers.emplace_back(absl::AsciiStrToLower({name.data(), name.size()}),
                                  std::string(value.data(), value.size()));
  }
  void on_body_init_impl(const Length& length, error_code& /*error*/) override {
    request_.body.reserve(std::min<uint64_t>(length.value_or(0), limits_.small_body));
  }
  size_t on_body_impl(string_view data, error_code& /*error*/) override {
    // Once a sender has proved that it means it, one allocation takes the place of repeated doubling.
    if (request_.body.size() + data.size() > request_.body.capacity() && request_.body.size() >= limits_.small_body) {
      request_.body.reserve(content_length().value_or(limits_.body));
    }
    request_.body.append(data.data(), data.size());
    return data.size();
  }
  size_t on_chunk_body_impl(uint64_t /*remaining*/, string_view data, error_code& error) override {
    return on_body_impl(data, error);
  }
  void on_response_impl(int /*code*/, string_view /*reason*/, int /*version*/, error_code& /*error*/) override {}
  void on_header_impl(error_code& /*error*/) override {}
  void on_chunk_header_impl(uint64_t /*size*/, string_view /*extensions*/, error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}

  HttpRequest& request_;
  const HttpLimits& limits_;
};

RequestParser::Progress Refusal(const error_code& error, const HttpLimits& limits) {
  if (error == http::error::body_limit)
    return {.refusal = 413, .why = fmt::format("the body is larger than {} bytes", limits.body)};
  if (error == http::error::header_limit) {
    return {.refusal = 431,
            .why = fmt::format("the header is larger than {} bytes or {} fields", limits.header, kMostHeaders)};
  }
  return {.refusal = 400, .why = "not valid HTTP: " + error.message()};
}

}  // namespace

struct RequestParser::State {
  const HttpLimits& limits;
  HttpRequest request;
  std::optional<Parser> parser;
};

RequestParser::RequestParser(const HttpLimits& limits) : state_(new State{limits}) { Reset(); }
RequestParser::~RequestParser() = default;

HttpRequest& RequestParser::request() { return state_->request; }
bool RequestParser::keep_alive() const { return state_->parser->keep_alive(); }

void RequestParser::Reset() {
  state_->request.headers.clear();
  std::string().swap(state_->request.body);
  state_->parser.emplace(state_->request, state_->limits);
}

RequestParser::Progress RequestParser::Feed(std::string_view bytes) {
  Parser& parser = *state_->parser;
  Progress progress;
  while (!parser.is_done() && progress.consumed < bytes.size()) {
    const bool had_header = parser.is_header_done();
    const std::string_view rest = bytes.substr(progress.consumed);
    error_code error;
    progress.consumed += parser.put(boost::asio::const_buffer(rest.data(), rest.size()), error);
    if (error == http::error::need_more) {
      if (bytes.size() - progress.consumed <= state_->limits.header) break;
      error = http::error::header_limit;  // An endless chunk header or trailer.
    }
    if (error) return Refusal(error, state_->limits);
    if (had_header || !parser.is_header_done()) continue;
    const std::string_view encoding = request().Header("content-encoding");
    if (!encoding.empty() && encoding != "identity")
      return {.refusal = 415, .why = "compressed bodies are not accepted"};
    progress.wants_continue = !request().Header("expect").empty();
  }
  progress.done = parser.is_done();
  return progress;
}

std::string_view ReasonPhrase(int status) {
  const string_view phrase = http::obsolete_reason(http::int_to_status(status));
  return {phrase.data(), phrase.size()};
}

}  // namespace plimsoll
