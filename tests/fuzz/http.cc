#include <string>

#include "server/request_parser.h"
#include "tests/fuzz/target.h"

namespace plimsoll {
namespace {

constexpr HttpLimits kLimits{.body = 256, .header = 192, .small_body = 32};

// The requests that are accepted when `input` arrives `piece` bytes at a time.
std::string Accepted(std::string_view input, size_t piece) {
  RequestParser parser(kLimits);
  std::string accepted;
  std::string waiting;
  for (size_t at = 0; at < input.size(); at += piece) {
    waiting += input.substr(at, piece);
    for (bool done = true; done;) {
      const RequestParser::Progress progress = parser.Feed(waiting);
      if (progress.refusal != 0) return accepted;
      waiting.erase(0, progress.consumed);
      const HttpRequest& request = parser.request();
      Require(request.body.size() <= kLimits.body, "the body stays within its limit");
      done = progress.done;
      if (!done) break;
      accepted += request.method + ' ' + request.path + ' ' + request.body + '\n';
      parser.Reset();
    }
    Require(waiting.size() <= kLimits.header, "what waits stays within the header's limit");
  }
  return accepted;
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::string whole = Accepted(input, input.size());
  Require(Accepted(input, 1) == whole && Accepted(input, 7) == whole, "how the bytes are split changes nothing");
}

}  // namespace plimsoll
