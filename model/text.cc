#include "model/text.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <numeric>

namespace plimsoll {
namespace {

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replace = diagonal + (absl::ascii_tolower(letter) == absl::ascii_tolower(b[j]) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replace, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    // U+0080 to U+009F are controls too, and some terminals obey them.
    const bool c1 = text[i] == '\xc2' && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    out += c1 || absl::ascii_iscntrl(text[i]) ? '?' : text[i];
    if (c1) ++i;
  }
  return out;
}

std::string Quoted(std::string_view text) {
  size_t kept = std::min<size_t>(text.size(), 320);
  while (kept > 0 && kept < text.size() && (text[kept] & 0xc0) == 0x80) --kept;  // Never split a UTF-8 sequence.
  return fmt::format("\"{}{}\"", Printable(text.substr(0, kept)), kept < text.size() ? "..." : "");
}

std::string Listed(const std::vector<std::string>& items, size_t most) {
  std::string out;
  for (size_t i = 0; i < std::min(items.size(), most); ++i) out.append(i > 0 ? ", " : "").append(items[i]);
  if (items.size() > most) out += fmt::format(" and {} more", items.size() - most);
  return out;
}

std::string Counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Closest(std::string_view typed, const std::vector<std::string>& candidates) {
  size_t to_beat = std::min<size_t>(typed.size() / 3 + 1, 3) + 1;
  std::string best;
  for (const std::string& candidate : candidates) {
    const size_t length_gap = std::max(typed.size(), candidate.size()) - std::min(typed.size(), candidate.size());
    if (length_gap >= to_beat || candidate == typed) continue;
    if (const size_t distance = EditDistance(typed, candidate); distance < to_beat) {
      to_beat = distance;
      best = candidate;
    }
  }
  return best;
}

bool MatchesAnyGlob(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns,
                             [&](const std::string& glob) { return fnmatch(glob.c_str(), name.c_str(), 0) == 0; });
}

bool IsDnsName(std::string_view text) {
  char last = '.';
  for (const char each : text) {
    const bool plain = absl::ascii_islower(each) || absl::ascii_isdigit(each);
    if (!plain && (last == '.' || (each != '-' && (each != '.' || last == '-')))) return false;
    last = each;
  }
  return last != '.' && last != '-' && text.size() <= 253;
}

void SortUnique(std::vector<std::string>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace plimsoll
