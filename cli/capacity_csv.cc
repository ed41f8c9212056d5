#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analyzers/capacity_json.h"
#include "cli/capacity_output.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

// Whether a spreadsheet would take it for a formula, a number, a date or a truth value.
bool NeedsApostrophe(const std::string& text) {
  constexpr auto kMonths =
      std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                       "september", "october", "november", "december"});
  if (text.empty()) return false;
  const std::string lower = absl::AsciiStrToLower(text);
  const std::string word(lower.begin(), std::ranges::find_if_not(lower, absl::ascii_isalpha));
  if (word.empty() || lower == "true" || lower == "false") return true;
  return word.size() >= 3 && word != lower &&
         std::ranges::any_of(kMonths, [&](std::string_view month) { return month.starts_with(word); });
}

class Csv {
 public:
  Csv& Text(std::string_view text) {
    std::string cell = Printable(text);
    if (NeedsApostrophe(cell)) cell.insert(0, "'");
    std::string quoted(2 * cell.size() + 2, '\0');
    quoted.resize(csv_write(quoted.data(), quoted.size(), cell.data(), cell.size()));
    return Cell(quoted);
  }
  Csv& Number(double number) { return Cell(fmt::format("{}", number)); }
  Csv& Money(double amount) { return Cell(fmt::format("{:.4f}", amount)); }
  Csv& Amount(std::string_view resource, int64_t amount) { return Number(InReportUnits(resource, amount)); }
  Csv& Blank() { return Cell(""); }

  void EndRow() {
    text_.back() = '\r';
    text_ += '\n';
  }
  std::string Finish() && { return std::move(text_); }

 private:
  Csv& Cell(std::string_view cell) {
    text_.append(cell).append(",");
    return *this;
  }

  std::string text_;
};

void WriteTenants(const CapacityReport& report, Csv& csv) {
  const std::vector<std::string> resources = ReportedResources(report);
  csv.Text("tenant").Text("namespaces");
  for (const std::string& each : resources) csv.Text(each + " requests").Text(each + " pending").Text(each + " quota");
  for (const auto& type : report.allocatable.accelerators) csv.Text(type.first + " devices");
  csv.Text("hourly cost").EndRow();
  for (const TenantRow& tenant : report.tenants) {
    csv.Text(tenant.name).Text(absl::StrJoin(tenant.namespaces, " "));
    for (const std::string& each : resources) {
      csv.Amount(each, tenant.requests.resources.Get(each)).Amount(each, tenant.pending.Get(each));
      const auto quota = tenant.quota.find(each);
      if (quota == tenant.quota.end()) {
        csv.Blank();
      } else {
        csv.Amount(each, quota->second);
      }
    }
    for (const auto& type : report.allocatable.accelerators) {
      csv.Amount(type.first, tenant.requests.Devices(type.first));
    }
    csv.Money(tenant.hourly_cost).EndRow();
  }
}

void WriteNodes(const CapacityReport& report, Csv& csv) {
  const std::vector<std::string> resources = ReportedResources(report);
  csv.Text("node").Text("pool").Text("accelerator");
  for (const std::string& each : resources) csv.Text(each + " requests").Text(each + " allocatable");
  csv.Text("stranded devices").Text("hourly cost").Text("labels").EndRow();
  for (const NodeRow& row : report.nodes) {
    const Node& node = *row.state->node;
    csv.Text(node.name).Text(row.state->pool).Text(AcceleratorName(node));
    for (const std::string& each : resources) {
      csv.Amount(each, row.state->requested.Get(each)).Amount(each, node.allocatable.Get(each));
    }
    std::vector<std::string> labels;
    for (const auto& [key, value] : node.labels.Entries()) labels.push_back(fmt::format("{}={}", key, value));
    csv.Amount(node.accelerator.resource, row.stranded)
        .Money(row.state->price)
        .Text(absl::StrJoin(labels, " "))
        .EndRow();
  }
}

void WritePools(const CapacityReport& report, Csv& csv) {
  for (const auto* heading : {"pool", "nodes", "fullest resource", "used", "limit", "percent", "severity",
                              "launchable type", "launchable nodes"}) {
    csv.Text(heading);
  }
  csv.EndRow();
  for (const PoolRow& pool : report.pools) {
    const PoolLoad& load = pool.load;
    csv.Text(pool.name).Amount("nodes", pool.nodes).Text(load.resource);
    csv.Amount(load.resource, load.used).Amount(load.resource, load.limit).Number(load.percent).Text(pool.Severity());
    csv.Text(pool.launchable ? pool.launchable->shape->machine->name : "");
    const std::optional<int64_t> nodes = pool.launchable ? pool.launchable->nodes : 0;
    if (nodes) {
      csv.Amount("nodes", *nodes);
    } else {
      csv.Text("unlimited");
    }
    csv.EndRow();
  }
}

void WriteOvercommit(const CapacityReport& report, Csv& csv) {
  csv.Text("node").Text("zone").Text("metric").Text("resource");
  for (const NamedTerm& term : kReclaimTerms) csv.Text(term.name);
  csv.EndRow();
  for (const NodeRow& row : report.nodes) {
    ForEachTermRow(row.reclaim, [&](const std::string& zone, std::string_view resource, const ReclaimTerms& terms) {
      csv.Text(row.state->node->name).Text(zone).Text(Name(row.reclaim.metric)).Text(resource);
      for (const NamedTerm& term : kReclaimTerms) {
        if (row.reclaim.Valid()) {
          csv.Amount(resource, terms.*term.field);
        } else {
          csv.Blank();
        }
      }
      csv.EndRow();
    });
  }
}

}  // namespace

std::string CapacityCsv(const CapacityReport& report, std::string_view table) {
  Csv csv;
  if (table == "tenants") {
    WriteTenants(report, csv);
  } else if (table == "nodes") {
    WriteNodes(report, csv);
  } else if (table == "pools") {
    WritePools(report, csv);
  } else if (table == "overcommit") {
    WriteOvercommit(report, csv);
  } else {
    throw InputError("the tables are tenants, nodes, pools and overcommit, not " + Quoted(table));
  }
  return std::move(csv).Finish();
}

}  // namespace plimsoll
