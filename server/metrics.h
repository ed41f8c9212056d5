// Everything on /metrics. docs/operations.md lists each series.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "webhook/review.h"

namespace plimsoll {

enum class Route : uint8_t { kValidate, kMutate, kFilter, kPrioritize, kPreempt, kOther };

std::string_view Name(Route route);  // "validate"

// A value that is read when it is scraped. A name that ends in _total is a counter; any other is a gauge.
struct Sample {
  std::string name;
  const char* help;  // A literal.
  std::map<std::string, std::string> labels;
  double value = 0;
};
using Collector = std::function<void(std::vector<Sample>&)>;

// Thread-safe.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void CountRequest(Route route, int status, double seconds);
  void CountReview(const ReviewResult& result);
  void CountInternalError();
  void CountFalseDenial();

  // What `collector` refers to must last as long as scrapes can come.
  void AddCollector(Collector collector);

  std::string Render() const;  // Prometheus' text format.

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace plimsoll
