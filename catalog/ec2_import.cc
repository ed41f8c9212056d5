#include "catalog/ec2_import.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "catalog/file.h"
#include "codec/documents.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

// "Radeon Pro V520" is "radeon-pro-v520" in a label.
std::string LabelValue(Value text) {
  std::string value = absl::AsciiStrToLower(text.Text());
  std::ranges::replace(value, ' ', '-');
  return value;
}

int64_t Mebibytes(Value memory_info) { return std::min(memory_info["SizeInMiB"].Amount().whole, kGi) * kMi; }
int64_t Count(Value number) { return std::min(number.Amount().whole, kMi); }

void KeepLowest(double price, double& lowest) {
  if (price > 0 && (lowest == 0 || price < lowest)) lowest = price;
}

// For a label that selectors compare as an integer, so never "3500.0".
std::string Digits(Value number) { return number ? std::to_string(number.Amount().whole) : ""; }

TypeSpec::Devices ReadDevices(Value list) {
  if (list.Items().empty()) return {};
  const Value first = *list.Items().begin();
  return {LabelValue(first["Name"]), LabelValue(first["Manufacturer"]), Count(first["Count"]),
          Mebibytes(first["MemoryInfo"])};
}

// One address on each interface is the node's own; two pods use the host's network and need none.
int64_t MaxPods(Value network) {
  int64_t interfaces = Count(network["MaximumNetworkInterfaces"]);
  for (const Value card : network["NetworkCards"].Items()) {
    if (card["NetworkCardIndex"].Integer() == network["DefaultNetworkCardIndex"].Integer()) {
      interfaces = Count(card["MaximumNetworkInterfaces"]);
    }
  }
  const int64_t addresses = Count(network.Require("Ipv4AddressesPerInterface"));
  if (interfaces == 0 || addresses == 0) network.Fail("gives no network interfaces or addresses to count pods by");
  return interfaces * (addresses - 1) + 2;
}

Labels ReadAttributes(Value entry) {
  std::map<std::string, std::string> found = {
      {"hypervisor", entry["Hypervisor"].Text()},
      {"cpu-manufacturer", LabelValue(entry["ProcessorInfo"]["Manufacturer"])},
      {"encryption-in-transit-supported",
       entry["NetworkInfo"]["EncryptionInTransitSupported"].Bool() ? "true" : "false"}};
  if (const Value speed = entry["ProcessorInfo"]["SustainedClockSpeedInGhz"]) {
    found["cpu-sustained-clock-speed-mhz"] = std::to_string(std::lround(speed.Number() * 1000));
  }
  if (entry["EbsInfo"]["EbsOptimizedSupport"].View() == "default") {
    found["ebs-bandwidth"] = Digits(entry["EbsInfo"]["EbsOptimizedInfo"]["MaximumBandwidthInMbps"]);
  }
  if (const Value storage = entry["InstanceStorageInfo"]; storage["NvmeSupport"].View() != "unsupported") {
    found["local-nvme"] = Digits(storage["TotalSizeInGB"]);
  }
  std::erase_if(found, [](const auto& each) { return each.second.empty(); });
  return Labels(std::vector<Labels::Entry>(found.begin(), found.end()));
}

std::string Architecture(Value entry) {
  for (const std::string& arch : entry.Require("ProcessorInfo").Require("SupportedArchitectures").Texts()) {
    if (arch == "x86_64") return "amd64";
    if (arch == "arm64") return arch;
  }
  return {};
}

TypeSpec ReadType(Value entry) {
  TypeSpec spec{.name = entry.Require("InstanceType").Text(),
                .arch = Architecture(entry),
                .cpu = Count(entry.Require("VCpuInfo").Require("DefaultVCpus")) * 1000,
                .memory = Mebibytes(entry.Require("MemoryInfo")),
                .max_pods = MaxPods(entry.Require("NetworkInfo")),
                .local_storage = Count(entry["InstanceStorageInfo"]["TotalSizeInGB"]) * 1'000'000'000,
                .gpu = ReadDevices(entry["GpuInfo"]["Gpus"]),
                .accelerator = ReadDevices(entry["InferenceAcceleratorInfo"]["Accelerators"]),
                .attributes = ReadAttributes(entry)};
  if (const Value devices = entry["NeuronInfo"]["NeuronDevices"]; !devices.Items().empty()) {
    spec.accelerator = ReadDevices(devices);
    spec.accelerator.manufacturer = "aws";
    const int64_t cores = Count((*devices.Items().begin())["CoreInfo"]["Count"]);
    spec.resources.Set("aws.amazon.com/neuron", spec.accelerator.count);
    spec.resources.Set("aws.amazon.com/neuroncore", spec.accelerator.count * cores);
  }
  if (spec.cpu == 0 || spec.memory == 0) entry.Fail("gives no CPUs or no MemoryInfo.SizeInMiB");
  spec.resources.Set("vpc.amazonaws.com/efa", Count(entry["NetworkInfo"]["EfaInfo"]["MaximumEfaInterfaces"]));
  return spec;
}

}  // namespace

std::vector<TypeSpec> ImportEc2Types(std::string_view text, const std::string& file) {
  std::map<std::string, TypeSpec> by_name;
  const auto add = [&](Value entry) {
    TypeSpec spec = ReadType(entry);
    if (!spec.arch.empty()) by_name[spec.name] = spec;
  };
  ForEachDocument(text, file, [&](Value root) {
    if (!root.IsList() && !root.IsMap()) root.Fail("expected the JSON or YAML of `aws ec2 describe-instance-types`");
    if (const Value list = root.IsList() ? root : root["InstanceTypes"]) {
      for (const Value entry : list.Items()) add(entry);
    } else {
      for (const auto& field : root.Fields()) add(field.second);
    }
  });
  if (by_name.empty()) throw InputError(file + ": no instance types found");
  std::vector<TypeSpec> specs;
  specs.reserve(by_name.size());
  for (auto& entry : by_name) specs.push_back(std::move(entry.second));
  return specs;
}

void ImportPrices(std::string_view text, const std::string& file, const std::vector<std::string>& regions,
                  std::vector<TypeSpec>& specs) {
  bool any = false;
  ForEachDocument(text, file, [&](Value root) {
    if (!root.IsMap()) root.Fail("expected JSON or YAML that maps each instance type to its hourly price");
    const Value libcloud = root["compute"]["ec2_linux"];
    const Value prices = libcloud ? libcloud : root;
    for (TypeSpec& spec : specs) {
      const Value entry = prices[spec.name];
      for (const std::string& region : regions) {
        KeepLowest(ReadPrice(entry.IsMap() ? entry[region] : entry, 0), spec.price);
      }
      any |= spec.price > 0;
    }
  });
  if (!any) throw InputError(file + ": no prices for these instance types in region " + Listed(regions));
}

void ScalePricesByFamily(std::vector<TypeSpec>& specs) {
  const auto proportions = [](const TypeSpec& spec) {
    const auto per_cpu = [&](int64_t amount) { return static_cast<double>(amount) / static_cast<double>(spec.cpu); };
    return std::tuple(spec.name.substr(0, spec.name.find('.')), per_cpu(spec.memory),
                      per_cpu(spec.gpu.count + spec.accelerator.count));
  };
  std::map<std::tuple<std::string, double, double>, double> rates;
  for (const TypeSpec& spec : specs) KeepLowest(spec.price / static_cast<double>(spec.cpu), rates[proportions(spec)]);
  for (TypeSpec& spec : specs) {
    const double scaled = std::round(rates[proportions(spec)] * static_cast<double>(spec.cpu) * 1e6) / 1e6;
    // A price that is this close differs only by AWS's rounding, and is the better figure.
    if (spec.price == 0 || spec.price > scaled * 1.02) spec.price = scaled;
  }
}

}  // namespace plimsoll
