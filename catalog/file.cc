#include "catalog/file.h"

#include <absl/strings/ascii.h>
#include <endian.h>
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "catalog/ibm.h"
#include "codec/documents.h"
#include "codec/fields.h"
#include "codec/json.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {

extern const std::string_view kEc2CatalogGzip;

namespace {

using Json = nlohmann::ordered_json;

// The built-in catalog is read once, and as plain text its pages would stay resident.
std::string Gunzip(std::string_view gzip) {
  uint32_t size = 0;  // The trailer ends with it.
  std::memcpy(&size, &gzip[gzip.size() - sizeof size], sizeof size);
  std::string text(le32toh(size), '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(gzip.data())),
                  .avail_in = static_cast<uInt>(gzip.size()),
                  .next_out = reinterpret_cast<Bytef*>(text.data()),
                  .avail_out = static_cast<uInt>(text.size())};
  const bool whole = inflateInit2(&stream, MAX_WBITS + 16) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  if (!whole) throw std::runtime_error("the built-in catalog is damaged");
  return text;
}

void ReadText(Value value, std::string& into) {
  if (value) into = value.Text();
}

void ReadBytes(Value value, int64_t& into) {
  if (value) into = value.Amount().whole;
}

void Expect(Value value, std::string_view text) {
  if (value.View() != text) value.Fail(fmt::format("expected {}, not {}", text, Quoted(value.View())));
}

// It becomes a label's value.
bool IsTypeName(std::string_view name) {
  const auto allowed = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.'; };
  return !name.empty() && name.size() <= 63 && std::ranges::all_of(name, allowed) && absl::ascii_isalnum(name.back());
}

void ReadLowerCase(Value value, std::string& into) {
  if (value) into = absl::AsciiStrToLower(value.Text());
}

// A node is labelled with Go's name for its architecture, and any other spelling would match no selector.
void ReadArch(Value value, std::string& into) {
  ReadLowerCase(value, into);
  if (into == "x86_64") into = "amd64";
  if (into == "aarch64") into = "arm64";
  if (into != "amd64" && into != "arm64" && into != "s390x" && into != "ppc64le" && into != "riscv64") {
    value.Fail(Quoted(into) + " is not an architecture; use amd64, arm64, s390x, ppc64le or riscv64");
  }
}

void ReadDevices(Value value, TypeSpec::Devices& into) {
  value.AllowOnly({"name", "manufacturer", "count", "memory"});
  ReadText(value["name"], into.name);
  ReadLowerCase(value["manufacturer"], into.manufacturer);
  if (value && into.name.empty()) value.Fail("needs a name, such as a100");
  if (value && !value["count"] && into.count == 0) value.Fail("needs a count");
  ReadBytes(value["count"], into.count);
  if (into.count > 1'000'000) value["count"].Fail("is implausibly large");
  ReadBytes(value["memory"], into.memory);
}

void ReadType(Value item, TypeSpec& spec) {
  item.AllowOnly({"name", "arch", "cpu", "memory", "maxPods", "localStorage", "price", "gpu", "accelerator",
                  "resources", "attributes", "labels", "zones"});
  ReadArch(item["arch"], spec.arch);
  if (item["cpu"]) spec.cpu = item["cpu"].Amount().milli;
  ReadBytes(item["memory"], spec.memory);
  ReadBytes(item["maxPods"], spec.max_pods);
  ReadBytes(item["localStorage"], spec.local_storage);
  spec.price = ReadPrice(item["price"], spec.price);
  ReadDevices(item["gpu"], spec.gpu);
  ReadDevices(item["accelerator"], spec.accelerator);
  if (item["resources"]) spec.resources = DecodeResources(item["resources"]);
  if (item["attributes"]) spec.attributes = DecodeLabels(item["attributes"]);
  if (item["labels"]) spec.labels = DecodeLabels(item["labels"]);
  if (item["zones"]) spec.zones = item["zones"].Texts();
  if (spec.max_pods == 0) item["maxPods"].Fail("must be at least 1");
  if (spec.cpu == 0 || spec.memory == 0) item.Fail(Quoted(spec.name) + " is a new type, so it needs cpu and memory");
  if (spec.memory < 64 * kMi) item["memory"].Fail("is under 64Mi; give a unit, as in 16Gi");
  if (spec.memory > kGi * kMi || spec.cpu > 1'000'000'000 || spec.max_pods > 1'000'000) {
    item.Fail("is implausibly large");
  }
}

void ReadInfo(Value root, CatalogInfo& info) {
  if (info.IsAws()) info.node_class_kind = "EC2NodeClass";
  if (info.provider == "ibm") info.node_class_kind = "IBMNodeClass";
  ReadText(root["nodeClassKind"], info.node_class_kind);
  ReadText(root["date"], info.date);
  ReadText(root["pricesDate"], info.prices_date);
  ReadText(root["source"], info.source);
  const Value overhead = root["overhead"];
  overhead.AllowOnly({"cpu", "memory", "eviction", "vmMemoryPercent"});
  if (overhead && info.IsAws()) overhead.Fail("on AWS, overhead comes from the EC2NodeClass and the policy");
  if (overhead["cpu"]) info.overhead.cpu = overhead["cpu"].Amount().milli;
  ReadBytes(overhead["memory"], info.overhead.memory);
  ReadBytes(overhead["eviction"], info.overhead.eviction);
  info.overhead.vm_memory_percent = overhead["vmMemoryPercent"].Number(info.overhead.vm_memory_percent);
  if (info.overhead.vm_memory_percent < 0 || info.overhead.vm_memory_percent > 50) {
    overhead["vmMemoryPercent"].Fail("must be from 0 to 50");
  }
}

void Merge(Catalogs& catalogs, Value root) {
  if (!root.IsMap()) root.Fail("expected a catalog in JSON or YAML, starting with apiVersion: plimsoll.dev/v1");
  if (root["InstanceTypes"]) root.Fail("this is AWS's own output; convert it with `plimsoll catalog import`");
  Expect(root.Require("apiVersion"), "plimsoll.dev/v1");
  Expect(root.Require("kind"), "Catalog");
  root.AllowOnly(
      {"apiVersion", "kind", "provider", "nodeClassKind", "date", "pricesDate", "source", "overhead", "instanceTypes"});
  CatalogInfo info;
  ReadLowerCase(root.Require("provider"), info.provider);
  std::map<std::string, TypeSpec, std::less<>> specs;
  if (const Catalog* earlier = catalogs.ForProvider(info.provider)) {
    info = earlier->info();
    for (const InstanceType* type : earlier->types()) specs.emplace(type->name, type->spec);
  }
  ReadInfo(root, info);
  const Catalog* rival = info.node_class_kind.empty() ? nullptr : catalogs.ForNodeClass(info.node_class_kind);
  if (rival != nullptr && rival->info().provider != info.provider) {
    root.Fail(fmt::format("{} already launches from provider {}; name that provider to change its types",
                          Quoted(info.node_class_kind), Quoted(rival->info().provider)));
  }
  std::map<std::string, Value> given;
  for (const Value item : root.Require("instanceTypes").Items()) {
    const std::string name = item.Require("name").Text();
    if (!IsTypeName(name)) {
      item["name"].Fail(Quoted(name) + " is not the name of an instance type; use letters, digits, - _ and .");
    }
    if (const auto [first, is_first] = given.emplace(name, item); !is_first && first->second.Json() != item.Json()) {
      item.Fail(fmt::format("{} is also listed on line {}, with other figures", Quoted(name), first->second.Line()));
    }
    const auto [entry, is_new] = specs.try_emplace(name, TypeSpec{.name = name});
    if (is_new && info.provider == "ibm") entry->second = ParseIbmProfile(name).value_or(entry->second);
    ReadType(item, entry->second);
  }
  std::vector<TypeSpec> listed;
  listed.reserve(specs.size());
  for (auto& entry : specs) listed.push_back(std::move(entry.second));
  std::erase_if(catalogs.all, [&](const auto& each) { return each->info().provider == info.provider; });
  catalogs.all.push_back(std::make_shared<const Catalog>(std::move(info), std::move(listed)));
}

Json ToJson(const TypeSpec::Devices& devices) {
  Json json = {{"name", devices.name}, {"manufacturer", devices.manufacturer}, {"count", devices.count}};
  if (devices.memory > 0) json["memory"] = FormatAmount(kMemory, devices.memory);
  return json;
}

Json ToJson(const TypeSpec& spec) {
  Json json = {{"name", spec.name},
               {"arch", spec.arch},
               {"cpu", FormatAmount(kCpu, spec.cpu)},
               {"memory", FormatAmount(kMemory, spec.memory)},
               {"maxPods", spec.max_pods}};
  if (spec.price > 0) json["price"] = spec.price;
  if (spec.local_storage > 0) json["localStorage"] = fmt::format("{}G", spec.local_storage / 1'000'000'000);
  if (!spec.gpu.name.empty()) json["gpu"] = ToJson(spec.gpu);
  if (!spec.accelerator.name.empty()) json["accelerator"] = ToJson(spec.accelerator);
  for (const auto& [name, amount] : spec.resources.others) json["resources"][name] = amount;
  for (const auto& [key, value] : spec.attributes.Entries()) json["attributes"][std::string(key)] = value;
  for (const auto& [key, value] : spec.labels.Entries()) json["labels"][std::string(key)] = value;
  if (!spec.zones.empty()) json["zones"] = spec.zones;
  return json;
}

}  // namespace

double ReadPrice(Value value, double if_absent) {
  const double price = value.Number(if_absent);
  if (!(price >= 0 && price <= 1e6)) value.Fail("must be an hourly price from 0 to 1000000");
  return price;
}

Catalogs BuiltInCatalogs() {
  Catalogs catalogs;
  JsonParser parser;
  const std::string text = Gunzip(kEc2CatalogGzip);
  Merge(catalogs, parser.Parse(text, "the built-in catalog"));
  return catalogs;
}

void MergeCatalogFile(Catalogs& catalogs, std::string_view text, const std::string& file) {
  bool any = false;
  ForEachDocument(text, file, [&](Value root) {
    Merge(catalogs, root);
    any = true;
  });
  if (!any) throw InputError(file + ":1: the file is empty");
}

std::string WriteCatalog(const CatalogInfo& info, const std::vector<TypeSpec>& specs) {
  Json head = {{"apiVersion", "plimsoll.dev/v1"}, {"kind", "Catalog"}, {"provider", info.provider}};
  if (!info.date.empty()) head["date"] = info.date;
  if (!info.prices_date.empty()) head["pricesDate"] = info.prices_date;
  if (!info.source.empty()) head["source"] = info.source;
  std::string text = head.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.back() = ',';
  text += "\n\"instanceTypes\":[";
  for (const TypeSpec& spec : specs) text += (&spec == specs.data() ? "\n" : ",\n") + ToJson(spec).dump();
  return text + "\n]}\n";
}

}  // namespace plimsoll
