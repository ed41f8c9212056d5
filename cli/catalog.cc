#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "catalog/ec2_import.h"
#include "catalog/file.h"
#include "cli/catalog_list.h"
#include "kube/clock.h"
#include "kube/files.h"

namespace plimsoll {
namespace {

struct ImportOptions {
  std::string file = "-";
  std::string prices;
  std::vector<std::string> regions;
  bool scale_by_family = false;
  CatalogInfo info{.provider = "aws"};
};

int Import(ImportOptions& options) {
  std::vector<TypeSpec> specs = ImportEc2Types(ReadFile(options.file), DisplayName(options.file));
  CatalogInfo& info = options.info;
  if (info.date.empty()) info.date = absl::FormatTime("%Y-%m-%d", absl::FromUnixSeconds(Now()), absl::UTCTimeZone());
  if (!options.prices.empty()) {
    if (options.regions.empty()) options.regions = {"us-east-1"};
    ImportPrices(ReadFile(options.prices), DisplayName(options.prices), options.regions, specs);
    if (options.scale_by_family) ScalePricesByFamily(specs);
    if (info.prices_date.empty()) info.prices_date = info.date;
    if (const auto unpriced = std::ranges::count(specs, 0.0, &TypeSpec::price); unpriced > 0) {
      fmt::print(stderr, "plimsoll: no price for {} of {} types\n", unpriced, specs.size());
    }
  }
  fmt::print("{}", WriteCatalog(info, specs));
  return kExitClean;
}

Command ImportCommand() {
  const auto options = std::make_shared<ImportOptions>();
  return {
      "import",
      "Print a catalog made from the output of `aws ec2 describe-instance-types`",
      {{"file", "FILE", &options->file, "That output, or - for standard input"},
       {"--prices", "FILE", &options->prices, "A map from instance type to its hourly price, or to prices by region"},
       {"--region", "NAME", &options->regions, "Whose prices to take (default: us-east-1); if repeated, the lowest"},
       {"--scale-by-family", "", &options->scale_by_family, "Price a family's proportional sizes at its lowest rate"},
       {"--date", "DATE", &options->info.date, "When the types were read (default: today)"},
       {"--prices-date", "DATE", &options->info.prices_date, "When the prices were read (default: the same)"},
       {"--source", "TEXT", &options->info.source, "Where the figures come from"}},
      [options] { return Import(*options); }};
}

}  // namespace

Command CatalogCommand() {
  const Command list = CatalogListCommand();
  return {"catalog", "List, rank and import instance types", list.flags, list.run, {list, ImportCommand()}};
}

}  // namespace plimsoll
