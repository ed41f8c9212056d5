#include "codec/json.h"

#include <fmt/core.h>

#include <algorithm>

#include "codec/parsed_text.h"
#include "codec/tokens.h"
#include "model/error.h"

namespace plimsoll {
namespace {

constexpr size_t kLargeRequest = size_t{256} << 10;

std::string TooDeep() { return fmt::format("JSON is nested deeper than {} levels", kMaxNesting); }

// The parser indexes every separator before it validates anything, so those are what cost memory.
void RefuseCostly(std::string_view json) {
  size_t values = 0;
  size_t token_bytes = 0;
  int depth = 0;
  ForEachToken(json, [&](std::string_view token, int /*newlines*/) {
    depth += DepthChange(token);
    token_bytes += token.size();
    if (depth > kMaxNesting) throw InputError(TooDeep());
    if (++values > kMaxRequestValues) throw InputError(fmt::format("JSON has more than {} values", kMaxRequestValues));
  });
  const auto separators = static_cast<size_t>(std::ranges::count(json, ',') + std::ranges::count(json, ':'));
  if (separators > values + token_bytes) throw InputError("not valid JSON: separators with no values between them");
}

}  // namespace

JsonParser::JsonParser() : text_(std::make_unique<ParsedText>()) {}
JsonParser::~JsonParser() = default;

Value JsonParser::Parse(std::string_view json, const std::string& file, int first_line) {
  ParsedText& text = *text_;
  text.json = json;
  text.file = file;
  text.first_line = first_line;
  text.lines.clear();
  text.spelled.clear();
  simdjson::error_code error = simdjson::SUCCESS;
  if (text.parser.max_depth() != kMaxNesting + 1) error = text.parser.allocate(json.size(), kMaxNesting + 1);
  if (error == simdjson::SUCCESS) error = text.parser.parse(json.data(), json.size()).get(text.root);
  if (error == simdjson::SUCCESS) return Value::At(&text, PositionOf(text.root));
  const std::string problem =
      error == simdjson::DEPTH_ERROR ? TooDeep() : fmt::format("not valid JSON: {}", simdjson::error_message(error));
  throw InputError(file.empty() ? problem : fmt::format("{}:{}: {}", file, first_line, problem));
}

RequestJson::RequestJson(std::string_view json) {
  if (json.size() <= kLargeRequest) {
    thread_local JsonParser reused;
    root_ = reused.Parse(json);
    return;
  }
  RefuseCostly(json);
  static std::mutex large_requests;
  turn_ = std::unique_lock(large_requests);
  root_ = own_parser_.emplace().Parse(json);
}

void AppendJsonString(std::string& out, std::string_view text) {
  const auto needs_escape = [](unsigned char byte) { return byte < 0x20 || byte == '"' || byte == '\\'; };
  out += '"';
  while (true) {
    const auto plain = static_cast<size_t>(std::ranges::find_if(text, needs_escape) - text.begin());
    out += text.substr(0, plain);
    if (plain == text.size()) break;
    const char special = text[plain];
    out += special < 0x20 ? fmt::format("\\u{:04x}", static_cast<int>(special)) : std::string{'\\', special};
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

}  // namespace plimsoll
