#include <absl/time/time.h>
#include <fmt/core.h>

#include <memory>

#include "catalog/ec2_import.h"
#include "catalog/file.h"
#include "cli/command.h"
#include "kube/clock.h"
#include "kube/files.h"

namespace plimsoll {
namespace {

struct ImportOptions {
  std::string file = "-";
  std::string prices;
  std::string region = "us-east-1";
  CatalogInfo info{.provider = "aws"};
};

int Import(ImportOptions& options) {
  std::vector<TypeSpec> specs = ImportEc2Types(ReadFile(options.file), DisplayName(options.file));
  CatalogInfo& info = options.info;
  if (info.date.empty()) info.date = absl::FormatTime("%Y-%m-%d", absl::FromUnixSeconds(Now()), absl::UTCTimeZone());
  if (!options.prices.empty()) {
    ImportPrices(ReadFile(options.prices), DisplayName(options.prices), options.region, specs);
    if (info.prices_date.empty()) info.prices_date = info.date;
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
       {"--region", "NAME", &options->region, "Which region's prices to take"},
       {"--date", "DATE", &options->info.date, "When the types were read (default: today)"},
       {"--prices-date", "DATE", &options->info.prices_date, "When the prices were read (default: the same)"},
       {"--source", "TEXT", &options->info.source, "Where the figures come from"}},
      [options] { return Import(*options); }};
}

}  // namespace

Command CatalogCommand() {
  return {.name = "catalog", .summary = "List, rank and import instance types", .subcommands = {ImportCommand()}};
}

}  // namespace plimsoll
