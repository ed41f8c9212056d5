#include "analyzers/observation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "model/resources.h"
#include "model/text.h"

namespace plimsoll {

std::string_view Name(Severity severity) {
  constexpr std::array<std::string_view, 4> kNames = {"ok", "info", "warning", "critical"};
  return kNames.at(static_cast<size_t>(severity));
}

void Observation::Note(Severity level, std::string_view sentence, std::string_view remedy) {
  severity = std::max(severity, level);
  message.append(message.empty() ? "" : " ").append(sentence);
  if (!remedy.empty() && fix.find(remedy) == std::string::npos) fix.append(fix.empty() ? "" : " ").append(remedy);
}

void Observation::Set(std::string_view key, int64_t value) { values.emplace_back(key, value); }
void Observation::Set(std::string_view key, double value) { values.emplace_back(key, value); }
void Observation::Set(std::string_view key, std::string value) { values.emplace_back(key, std::move(value)); }
void Observation::Set(std::string_view key, std::vector<std::string> value) {
  values.emplace_back(key, std::move(value));
}

void Observation::SetAmount(std::string_view key, std::string_view resource, int64_t amount) {
  if (resource == kCpu) return Set(key, static_cast<double>(amount) / 1000);
  Set(key, amount);
}

const Observation::Datum* Observation::Find(std::string_view key) const {
  const auto found = std::ranges::find_if(values, [&](const auto& each) { return each.first == key; });
  return found == values.end() ? nullptr : &found->second;
}

std::string FormatHourly(double price) { return fmt::format("${:.{}f}/h", price, price < 0.1 ? 4 : 2); }

std::string FormatAge(UnixSeconds seconds) {
  const auto count = static_cast<size_t>(std::max<UnixSeconds>(seconds, 0));
  if (count < 120) return Counted(count, "second");
  if (count < 10'800) return Counted(count / 60, "minute");
  return count < 259'200 ? Counted(count / 3600, "hour") : Counted(count / 86'400, "day");
}

double Tidy(double value) { return std::round(value * 1e4) / 1e4; }

}  // namespace plimsoll
