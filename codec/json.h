// JSON on the hot paths: requests, watch events and replies. Reports and patches are built with nlohmann/json.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "codec/value.h"

namespace plimsoll {

inline constexpr int kMaxNesting = 256;
inline constexpr size_t kMaxRequestValues = 1'000'000;

// Holds one document at a time and reuses its buffers. `json` must outlive the values. Not thread-safe.
class JsonParser {
 public:
  JsonParser();
  ~JsonParser();

  // Throws InputError. With a `file`, later errors carry its name and a line counted from `first_line`.
  Value Parse(std::string_view json, const std::string& file = "", int first_line = 1);

 private:
  std::unique_ptr<ParsedText> text_;
};

// The body of a request from the network; one at a time on each thread. Parsed JSON takes several times its own size,
// so a large body is checked first, waits for any other large one to be done with, and gives its memory back.
class RequestJson {
 public:
  explicit RequestJson(std::string_view json);  // Throws InputError.

  Value root() const { return root_; }

 private:
  std::unique_lock<std::mutex> turn_;
  std::optional<JsonParser> own_parser_;
  Value root_;
};

// Appends `text`, which must be UTF-8, as a quoted JSON string.
void AppendJsonString(std::string& out, std::string_view text);

// Starts the next item of the list or map that is open at the end of `out`.
inline std::string& NextJsonItem(std::string& out) { return out.back() == '[' || out.back() == '{' ? out : out += ','; }

}  // namespace plimsoll
