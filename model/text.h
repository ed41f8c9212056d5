// Wording shared by messages and reports.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace plimsoll {

// `text` with control characters replaced by '?', so that it is inert on a terminal and legal in an API warning.
std::string Printable(std::string_view text);

// `text` in double quotes, printable, and cut short if it is longer than any Kubernetes name.
std::string Quoted(std::string_view text);

// "a, b, c", or "a, b and 3 more" past `most` items.
std::string Listed(const std::vector<std::string>& items, size_t most = 8);

// "1 node", "2 nodes".
std::string Counted(size_t count, std::string_view noun);

// The candidate that `typed` is probably a slip for (by case or a few edits), or empty. For hints, never for matching.
std::string Closest(std::string_view typed, const std::vector<std::string>& candidates);

// Whether any of the shell-style patterns ("ml-*") matches the whole of `name`.
bool MatchesAnyGlob(const std::vector<std::string>& patterns, const std::string& name);

// Lower-case letters, digits and inner hyphens, in parts joined by dots: Kubernetes' "DNS subdomain".
bool IsDnsName(std::string_view text);

void SortUnique(std::vector<std::string>& items);

}  // namespace plimsoll
