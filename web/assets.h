// The capacity page's files, built into the binary.
#pragma once

#include <string_view>

namespace plimsoll {

// Nothing inline, nothing from another origin, and no string is ever parsed as markup.
inline constexpr std::string_view kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

struct Asset {
  std::string_view path;
  std::string_view content_type;
  std::string_view text;
};

// Null if no file is served at that path.
const Asset* FindAsset(std::string_view path);

}  // namespace plimsoll
