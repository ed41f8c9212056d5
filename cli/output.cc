#include "cli/output.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "analyzers/coverage.h"
#include "model/quantity.h"
#include "model/text.h"

namespace plimsoll {
namespace {

size_t Width(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

Flag OutputFlag(std::string& format, std::vector<std::string> choices) {
  format = choices[0];
  return {"-o,--output", "FORMAT", &format, "How to print the report", std::move(choices)};
}

void PrintJson(const Json& report) { fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace)); }

std::string CompactJson(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string Paint(std::string_view text, Colour colour) {
  static const bool coloured = isatty(STDOUT_FILENO) == 1 && secure_getenv("NO_COLOR") == nullptr;
  constexpr std::array kCodes = {0, 31, 33, 32, 2, 1};
  if (!coloured || colour == Colour::kPlain) return Printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<size_t>(colour)), Printable(text));
}

TextTable::TextTable(std::vector<std::string> headings) : rows_(1) {
  for (std::string& heading : headings) {
    align_right_.push_back(heading.ends_with('>'));
    if (align_right_.back()) heading.pop_back();
    rows_[0].emplace_back(heading, Colour::kBold);
  }
}

void TextTable::Print() const {
  std::vector<size_t> widths(align_right_.size());
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), Width(row[i].text));
  }
  for (const auto& row : rows_) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - Width(row[i].text), ' ');
      const std::string text = Paint(row[i].text, row[i].colour);
      line.append(align_right_[i] ? padding + text : text + padding).append("  ");
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string Rounded(std::string_view resource, int64_t amount) {
  if (resource != kCpu && !IsBytes(resource)) return std::to_string(amount);
  std::string text =
      fmt::format("{:.1f}", static_cast<double>(amount) / static_cast<double>(resource == kCpu ? 1000 : kGi));
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return resource == kCpu ? text : text + "Gi";
}

void PrintHanging(std::string_view lead, size_t indent, std::string_view text, Colour colour) {
  constexpr size_t kNarrowest = 30;
  winsize window{};
  const bool wraps = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col >= indent + kNarrowest;
  std::string start = Printable(lead);
  while (wraps && start.size() + text.size() > window.ws_col) {
    const size_t room = window.ws_col - std::min<size_t>(start.size(), window.ws_col);
    const size_t space = std::min(text.find(' ', room), text.rfind(' ', room));
    if (space == std::string_view::npos) break;
    fmt::print("{}{}\n", start, Paint(text.substr(0, space), colour));
    text.remove_prefix(space + 1);
    start.assign(indent, ' ');
  }
  fmt::print("{}{}\n", start, Paint(text, colour));
}

std::string PartialNotice(const Snapshot& snapshot) {
  const std::vector<std::string> kinds = UnreadableKinds(snapshot);
  return kinds.empty() ? "" : "This report is partial: cannot read " + Listed(kinds, kinds.size()) + ".";
}

void PrintIfPartial(const Snapshot& snapshot) {
  if (const std::string notice = PartialNotice(snapshot); !notice.empty()) PrintHanging("", 0, notice, Colour::kYellow);
}

}  // namespace plimsoll
