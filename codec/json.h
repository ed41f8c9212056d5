// JSON on the hot paths: requests, watch events and replies. Reports and patches are built with nlohmann/json.
#pragma once

#include <cstddef>
#include <memory>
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

  // For text from the network: refuses what would take many times its own size to hold, and gives back the memory
  // that the last large request took.
  Value ParseRequest(std::string_view json);

 private:
  std::unique_ptr<ParsedText> text_;
};

// Appends `text`, which must be UTF-8, as a quoted JSON string.
void AppendJsonString(std::string& out, std::string_view text);

}  // namespace plimsoll
