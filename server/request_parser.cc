#include "server/request_parser.h"

// Beast 1.74 uses std::exchange without including it.
#include <utility>
//
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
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

  // An HTTP/1.0 client would wait for a header that says so.
  bool StaysOpen() const { return version_ >= 11 && keep_alive(); }

 private:
  void on_request_impl(http::verb /*verb*/, string_view method, string_view target, int version,
                       error_code& /*error*/) override {
    version_ = version;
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
  int version_ = 0;
};

RequestParser::Progress Refusal(const error_code& error, const HttpLimits& limits) {
  if (error == http::error::body_limit) {
    return {.refusal = 413, .why = fmt::format("the body is larger than {} bytes", limits.body)};
  }
  if (error == http::error::header_limit) {
    return {.refusal = 431,
            .why = fmt::format("the header is larger than {} bytes or {} fields", limits.header, kMostHeaders)};
  }
  return {.refusal = 400, .why = "not valid HTTP: " + error.message()};
}

// Beast frames only "chunked", and would take the body of any other transfer coding for the next request.
bool IsEncoded(const HttpRequest& request) {
  return std::ranges::any_of(request.headers, [](const auto& field) {
    return (field.first == "content-encoding" && !absl::EqualsIgnoreCase(field.second, "identity")) ||
           (field.first == "transfer-encoding" && !absl::EqualsIgnoreCase(field.second, "chunked"));
  });
}

}  // namespace

struct RequestParser::State {
  const HttpLimits& limits;
  HttpRequest request;
  std::optional<Parser> parser;
  size_t header_bytes = 0;  // Beast applies its own limit to each piece, not to their sum.
};

RequestParser::RequestParser(const HttpLimits& limits) : state_(new State{limits}) { Reset(); }
RequestParser::~RequestParser() = default;

HttpRequest& RequestParser::request() { return state_->request; }
size_t RequestParser::held_bytes() const { return state_->header_bytes + state_->request.body.size(); }
bool RequestParser::keep_alive() const { return state_->parser->StaysOpen(); }

void RequestParser::Reset() {
  state_->header_bytes = 0;
  state_->request.method.clear();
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
    // A chunked body cannot end in fewer bytes, and Beast asserts that it is never offered part of its shortest ending.
    if (had_header && parser.chunked() && rest.size() < std::string_view("0\r\n\r\n").size()) break;
    const size_t body_before = request().body.size();
    error_code error;
    const size_t taken = parser.put(boost::asio::const_buffer(rest.data(), rest.size()), error);
    progress.consumed += taken;
    // The header's limit also bounds each chunk's own header, and the trailer.
    const size_t framing = had_header ? taken - (request().body.size() - body_before) : state_->header_bytes += taken;
    const size_t waiting = error == http::error::need_more ? rest.size() - taken : 0;
    if (framing + waiting > state_->limits.header) error = http::error::header_limit;
    if (error == http::error::need_more) break;
    if (error) return Refusal(error, state_->limits);
    if (had_header || !parser.is_header_done()) continue;
    if (IsEncoded(request())) return {.refusal = 415, .why = "compressed bodies are not accepted"};
    progress.wants_continue = !request().Header("expect").empty();
  }
  progress.done = parser.is_done();
  return progress;
}

std::string_view HttpRequest::Header(std::string_view lower_case_name) const {
  for (const auto& [name, value] : headers) {
    if (name == lower_case_name) return value;
  }
  return {};
}

std::string_view ReasonPhrase(int status) {
  const string_view phrase = http::obsolete_reason(http::int_to_status(status));
  return {phrase.data(), phrase.size()};
}

}  // namespace plimsoll
