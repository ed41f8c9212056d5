#include "cli/catalog_list.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "catalog/ibm.h"
#include "catalog/overhead.h"
#include "catalog/rank.h"
#include "cli/figures.h"
#include "cli/inputs.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

struct ListOptions {
  Inputs inputs;
  TypeFilter filter;
  std::string min_cpu;
  std::string min_memory;
  std::string accelerator;
  std::string provider;
  std::string pool;
  int64_t limit = 0;
  std::string format;
};

struct Row {
  const CatalogInfo* catalog = nullptr;
  const InstanceType* type = nullptr;
  double price = 0;
  Resources allocatable;
};

Quantity ReadQuantity(const std::string& text, std::string_view flag, std::string_view example) {
  const std::optional<Quantity> quantity = text.empty() ? Quantity() : ParseQuantity(text);
  if (!quantity || quantity->milli < 0) {
    throw InputError(fmt::format("{}: {} is not a quantity such as {}", flag, Quoted(text), example));
  }
  return *quantity;
}

TypeFilter FilterOf(const ListOptions& options) {
  TypeFilter filter = options.filter;
  filter.min_cpu = ReadQuantity(options.min_cpu, "--min-cpu", "8").milli;
  filter.min_memory = ReadQuantity(options.min_memory, "--min-memory", "32Gi").whole;
  if (filter.min_memory > 0 && filter.min_memory < kMi) throw InputError("--min-memory: give a unit, as in 32Gi");
  if (!(filter.max_price >= 0) || filter.min_accelerators < 0 || options.limit < 0) {
    throw InputError("--max-price, --min-gpus and --limit must not be negative");
  }
  filter.accelerator = AcceleratorType::Parse(options.accelerator);
  for (const std::string& list : std::exchange(filter.names, {})) {
    const std::vector<std::string> names = absl::StrSplit(list, absl::ByAnyChar(", "), absl::SkipEmpty());
    filter.names.insert(filter.names.end(), names.begin(), names.end());
  }
  return filter;
}

// Adds the IBM profiles that `names` asks for and no catalog lists, since their names give their size.
std::shared_ptr<const Catalogs> WithNamedProfiles(Catalogs catalogs, std::vector<std::string> names) {
  SortUnique(names);
  std::vector<TypeSpec> profiles;
  for (const std::string& name : names) {
    const std::optional<TypeSpec> profile = ParseIbmProfile(name);
    const bool is_glob = name.find_first_of("*?[") != std::string::npos;
    if (profile && !is_glob && catalogs.Find(name) == nullptr) profiles.push_back(*profile);
  }
  const Catalog* ibm = catalogs.ForProvider("ibm");
  const CatalogInfo info = ibm != nullptr ? ibm->info() : CatalogInfo{.provider = "ibm"};
  if (!profiles.empty()) catalogs.all.push_back(std::make_shared<const Catalog>(info, std::move(profiles)));
  return std::make_shared<const Catalogs>(std::move(catalogs));
}

std::vector<Row> CatalogRows(const Catalogs& catalogs, const Policy& policy) {
  std::vector<Row> rows;
  for (const auto& catalog : catalogs.all) {
    for (const InstanceType* type : catalog->types()) {
      NodeEstimate estimate = EstimateNode(catalog->info(), *type, {}, policy.vm_memory_overhead_percent);
      rows.push_back({&catalog->info(), type, type->spec.price, std::move(estimate.allocatable)});
    }
  }
  return rows;
}

std::vector<Row> PoolRows(const Snapshot& snapshot, const std::string& name) {
  static const CatalogInfo ibm{.provider = "ibm"};
  const NodePool* pool = snapshot.node_pools.Find(name);
  if (pool == nullptr) {
    std::vector<std::string> names;
    for (const NodePool* each : snapshot.node_pools.Sorted()) names.push_back(Printable(each->name));
    throw InputError(fmt::format("--pool: there is no NodePool {}; the cluster has {}", Quoted(name),
                                 names.empty() ? "none" : Listed(names)));
  }
  const Catalog* catalog = snapshot.catalogs->ForNodeClass(pool->nodes.class_kind);
  std::vector<Row> rows;
  for (const auto& group : snapshot.inventory->groups()) {
    if (group->pool().source != Pool::Source::kKarpenter || group->pool().name != name) continue;
    for (const Shape& shape : group->shapes()) {
      rows.push_back(
          {catalog != nullptr ? &catalog->info() : &ibm, InstanceTypeOf(shape), shape.price, shape.allocatable});
    }
    for (const Gap& gap : group->gaps()) {
      if (!gap.why.empty()) fmt::print(stderr, "plimsoll: {}\n", gap.why);
    }
  }
  return rows;
}

Json ToJson(const TypeSpec::Devices& devices) {
  if (devices.name.empty()) return {};
  return {{"name", devices.name},
          {"manufacturer", TextOrNull(devices.manufacturer)},
          {"count", devices.count},
          {"memory", devices.memory > 0 ? Json(devices.memory) : Json()}};
}

Json ToJson(const Row& row) {
  const TypeSpec& spec = row.type->spec;
  return {{"name", spec.name},
          {"provider", row.catalog->provider},
          {"arch", spec.arch},
          {"cpu", static_cast<double>(spec.cpu) / 1000},
          {"memory", spec.memory},
          {"gpu", ToJson(spec.gpu)},
          {"accelerator", ToJson(spec.accelerator)},
          {"price", PriceJson(row.price)},
          {"costEfficiency", PriceJson(CostEfficiency(row.price, row.type->capacity))},
          {"allocatable", AmountsJson(row.allocatable)}};
}

std::vector<const CatalogInfo*> CatalogsOf(const std::vector<Row>& rows) {
  std::vector<const CatalogInfo*> catalogs;
  for (const Row& row : rows) {
    const auto same = [&](const CatalogInfo* each) { return each->provider == row.catalog->provider; };
    if (std::ranges::none_of(catalogs, same)) catalogs.push_back(row.catalog);
  }
  return catalogs;
}

void PrintAsJson(const std::vector<Row>& rows) {
  Json report = {{"catalogs", Json::array()}, {"instanceTypes", Json::array()}};
  for (const CatalogInfo* each : CatalogsOf(rows)) {
    report["catalogs"].push_back({{"provider", each->provider},
                                  {"date", TextOrNull(each->date)},
                                  {"pricesDate", TextOrNull(each->prices_date)},
                                  {"source", TextOrNull(each->source)}});
  }
  for (const Row& row : rows) report["instanceTypes"].push_back(ToJson(row));
  PrintJson(report);
}

void PrintAsText(const std::vector<Row>& rows, size_t matches) {
  if (rows.empty()) return fmt::print("No instance type matches.\n");
  TextTable table({"TYPE", "ARCH", "CPU>", "MEMORY>", "ACCELERATORS", "ALLOC CPU>", "ALLOC MEMORY>", "PODS>",
                   "PRICE/H>", "SCORE>"});
  for (const Row& row : rows) {
    const TypeSpec& spec = row.type->spec;
    const double score = CostEfficiency(row.price, row.type->capacity);
    table.Add({spec.name, spec.arch, Rounded(kCpu, spec.cpu), Rounded(kMemory, spec.memory),
               PoolIdentity(row.type->accelerator), Rounded(kCpu, row.allocatable.cpu),
               Rounded(kMemory, row.allocatable.memory), std::to_string(row.allocatable.pods), PriceText(row.price),
               score > 0 ? fmt::format("{:.5f}", score) : "-"});
  }
  table.Print();
  const size_t unpriced = std::ranges::count(rows, 0.0, &Row::price);
  fmt::print("\n{}{}, best first.", rows.size() < matches ? fmt::format("{} of ", rows.size()) : "",
             Counted(matches, "type"));
  if (unpriced > 0) fmt::print(" No price for {}: these come last, smallest first.", unpriced);
  for (const CatalogInfo* each : CatalogsOf(rows)) {
    if (!each->prices_date.empty()) {
      fmt::print(" Prices for {}: {}.", Printable(each->provider), Printable(each->prices_date));
    }
  }
  fmt::print("\n");
}

int List(const ListOptions& options) {
  const TypeFilter filter = FilterOf(options);
  const auto snapshot = options.pool.empty() ? nullptr : options.inputs.Load();
  const auto catalogs = snapshot ? snapshot->catalogs : WithNamedProfiles(*options.inputs.LoadCatalogs(), filter.names);
  const std::string provider = absl::AsciiStrToLower(options.provider);
  if (!provider.empty() && !snapshot && catalogs->ForProvider(provider) == nullptr) {
    throw InputError(fmt::format("--provider: there is no catalog for {}; give one with --catalog", Quoted(provider)));
  }
  std::vector<Row> rows =
      snapshot ? PoolRows(*snapshot, options.pool) : CatalogRows(*catalogs, *options.inputs.LoadPolicy());
  std::erase_if(rows, [&](const Row& row) {
    return !filter.Accepts(*row.type, row.price) || (!provider.empty() && row.catalog->provider != provider);
  });
  std::ranges::stable_sort(rows,
                           [](const Row& a, const Row& b) { return RanksBefore(*a.type, a.price, *b.type, b.price); });
  const size_t matches = rows.size();
  if (options.limit > 0) rows.resize(std::min<size_t>(matches, options.limit));
  if (options.format == "json") {
    PrintAsJson(rows);
  } else {
    PrintAsText(rows, matches);
  }
  return kExitClean;
}

}  // namespace

Command CatalogListCommand() {
  const auto options = std::make_shared<ListOptions>();
  TypeFilter& filter = options->filter;
  return {
      "list", "Filter instance types and rank them by cost efficiency",
      Flags{
          {"--arch", "NAME", &filter.arch, "Only this architecture", {"amd64", "arm64", "s390x", "ppc64le", "riscv64"}},
          {"--min-cpu", "CORES", &options->min_cpu, "At least this many CPUs"},
          {"--min-memory", "SIZE", &options->min_memory, "At least this much nominal memory, as in 32Gi"},
          {"--max-price", "PRICE", &filter.max_price, "At most this hourly price, where the price is known"},
          {"--zone", "NAME", &filter.zone, "Offered in this zone, where the catalog lists zones"},
          {"--type", "NAMES", &filter.names, "These types: names or globs, with commas; repeatable"},
          {"--min-gpus", "COUNT", &filter.min_accelerators, "At least this many GPUs or other accelerators"},
          {"--accelerator", "TYPE", &options->accelerator, "With this accelerator, as in h100"},
          {"--no-gpus", "", &filter.no_accelerators, "With no accelerator"},
          {"--provider", "NAME", &options->provider, "Only this provider's types"},
          {"--pool", "NAME", &options->pool, "What this NodePool launches, under its node class; reads the cluster"},
          {"--limit", "COUNT", &options->limit, "Show only the best few"},
          OutputFlag(options->format)} +
          options->inputs.Describe(),
      [options] { return List(*options); }};
}

}  // namespace plimsoll
