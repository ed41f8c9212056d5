// What an analyzer reports. docs/analyze.md lists the analyzers and their values.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "model/time.h"

namespace plimsoll {

enum class Severity : uint8_t { kOk, kInfo, kWarning, kCritical };

std::string_view Name(Severity severity);

struct Observation {
  using Datum = std::variant<int64_t, double, std::string, std::vector<std::string>>;

  std::string subject;  // "NodePool/gpu", "Pod/ml/trainer-0"
  std::string pool;     // Empty unless it is about one pool.
  Severity severity = Severity::kOk;
  std::string message;
  std::string fix;
  std::vector<std::pair<std::string_view, Datum>> values;  // The keys are literals.
  std::string_view analyzer;                               // Filled in by whoever runs the analyzer.

  // Adds a sentence to the message, and raises the severity to at least `level`.
  void Note(Severity level, std::string_view sentence, std::string_view remedy = {});
  void Set(std::string_view key, int64_t value);
  void Set(std::string_view key, double value);
  void Set(std::string_view key, std::string value);
  void Set(std::string_view key, std::vector<std::string> value);
  void SetAmount(std::string_view key, std::string_view resource, int64_t amount);  // CPU goes in cores.
  const Datum* Find(std::string_view key) const;
};

using Observer = std::function<void(Observation)>;

std::string FormatHourly(double price);      // "$1.21/h"
std::string FormatAge(UnixSeconds seconds);  // "40 seconds", "12 minutes", "3 hours"

// `value` to four decimal places, so that reports do not show binary noise.
double Tidy(double value);

}  // namespace plimsoll
