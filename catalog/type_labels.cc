#include "catalog/type_labels.h"

#include <string>
#include <utility>
#include <vector>

#include "model/quantity.h"

namespace plimsoll {
namespace {

using Owned = std::vector<std::pair<std::string, std::string>>;

// "m7i-flex.2xlarge" is category m, generation 7, family m7i-flex, size 2xlarge.
void AddAwsLabels(const TypeSpec& spec, Owned& labels) {
  const auto add = [&](std::string_view key, std::string_view value) {
    if (!value.empty()) labels.emplace_back(std::string("karpenter.k8s.aws/instance-").append(key), value);
  };
  const std::string_view name = spec.name;
  const std::string_view family = name.substr(0, name.find('.'));
  add("family", family);
  if (family.size() < name.size()) add("size", name.substr(family.size() + 1));
  add("category", family.substr(0, family.find_first_of("-0123456789")));
  const size_t terabytes = family.starts_with("u-") ? family.find("tb") : 0;  // "u-6tb1" is generation 1.
  if (const size_t digit = family.find_first_of("0123456789", terabytes); digit != std::string_view::npos) {
    add("generation", family.substr(digit, family.find_first_not_of("0123456789", digit) - digit));
  }
  add("capability-flex", family.ends_with("-flex") ? "true" : "false");
  add("cpu", std::to_string(spec.cpu / 1000));
  add("memory", std::to_string(spec.memory / kMi));
  for (const auto& [prefix, devices] : {std::pair("gpu-", &spec.gpu), std::pair("accelerator-", &spec.accelerator)}) {
    if (devices->name.empty()) continue;
    add(prefix + std::string("name"), devices->name);
    add(prefix + std::string("manufacturer"), devices->manufacturer);
    add(prefix + std::string("count"), std::to_string(devices->count));
  }
  if (spec.gpu.memory > 0) add("gpu-memory", std::to_string(spec.gpu.memory / kMi));
  if (!spec.attributes.Find("hypervisor")) labels.emplace_back("karpenter.k8s.aws/instance-hypervisor", "");
  for (const auto& [key, value] : spec.attributes.Entries()) add(key, value);
}

}  // namespace

Labels LabelsOf(const CatalogInfo& info, const TypeSpec& spec) {
  Owned owned;
  owned.reserve(24);
  if (info.IsAws()) AddAwsLabels(spec, owned);
  std::vector<Labels::Entry> entries(owned.begin(), owned.end());
  for (const std::string_view key : {label::kArch, std::string_view("beta.kubernetes.io/arch")}) {
    entries.emplace_back(key, spec.arch);
  }
  for (const std::string_view key : {label::kInstanceType, label::kBetaInstanceType}) {
    entries.emplace_back(key, spec.name);
  }
  for (const Labels::Entry& entry : spec.labels.Entries()) entries.push_back(entry);
  return Labels(std::move(entries));
}

}  // namespace plimsoll
