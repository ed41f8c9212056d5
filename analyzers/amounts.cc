#include "analyzers/amounts.h"

#include <nlohmann/json.hpp>

#include "model/overcommit.h"

namespace plimsoll {
namespace {

using Json = nlohmann::ordered_json;

int64_t PerUnit(std::string_view resource) {
  return resource == kCpu || resource == kBatchCpu || resource == kMidCpu ? 1000 : 1;
}

}  // namespace

double InReportUnits(std::string_view resource, int64_t amount) {
  return static_cast<double>(amount) / static_cast<double>(PerUnit(resource));
}

Json AmountJson(std::string_view resource, int64_t amount) {
  return amount % PerUnit(resource) == 0 ? Json(amount / PerUnit(resource)) : Json(InReportUnits(resource, amount));
}

Json AmountsJson(const Resources& amounts) {
  Json json = Json::object();
  json["cpu"] = 0;
  json["memory"] = 0;
  amounts.ForEach(
      [&](std::string_view resource, int64_t amount) { json[std::string(resource)] = AmountJson(resource, amount); });
  return json;
}

}  // namespace plimsoll
