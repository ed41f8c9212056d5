#include "cli/trace.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <csv.h>
#include <fmt/core.h>

#include <algorithm>

#include "kube/files.h"
#include "model/error.h"
#include "model/quantity.h"
#include "model/text.h"

namespace plimsoll {
namespace {

// A CSV file whose first row names its columns. Rows are counted from the one after that.
class Sheet {
 public:
  explicit Sheet(const std::string& path) : file_(DisplayName(path)) {
    const std::string text = ReadFile(path);
    if (text.find('\0') != std::string::npos) throw InputError(file_ + ":1: not UTF-8 text; save it as CSV in UTF-8");
    const std::string_view body = std::string_view(text).substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    csv_parser parser{};
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    const bool parsed = csv_parse(&parser, body.data(), body.size(), OnCell, OnRowEnd, this) == body.size() &&
                        csv_fini(&parser, OnCell, OnRowEnd, this) == 0;
    csv_free(&parser);
    if (!parsed) throw InputError(fmt::format("{}:{}: not valid CSV: a quote is out of place", file_, line_));
    if (rows_.size() < 2) throw InputError(file_ + ":1: expected a header and at least one row");
    for (std::string& heading : rows_[0].cells) absl::AsciiStrToLower(&heading);
    for (size_t row = 0; row < size(); ++row) {
      if (absl::AsciiStrToLower(rows_[row + 1].cells[0]) == "total") Fail(row, "a row of totals; remove it");
      if (rows_[row + 1].cells.size() != rows_[0].cells.size()) {
        Fail(row, fmt::format("expected {}, as in the header on line {}", Counted(rows_[0].cells.size(), "field"),
                              rows_[0].line));
      }
    }
  }

  size_t size() const { return rows_.size() - 1; }

  // Empty if there is no such column.
  std::string Text(size_t row, std::string_view column) const {
    const auto found = std::ranges::find(rows_[0].cells, column);
    return found == rows_[0].cells.end() ? "" : rows_[row + 1].cells[found - rows_[0].cells.begin()];
  }

  int64_t Count(size_t row, std::string_view column, double most) const {
    if (std::ranges::count(rows_[0].cells, column) != 1) {
      throw InputError(fmt::format("{}:{}: expected one column named {}, with commas between columns", file_,
                                   rows_[0].line, column));
    }
    const std::string text = Text(row, column);
    double number = -1;
    if (!absl::SimpleAtod(text, &number) || !(number >= 0 && number <= most) ||
        number != static_cast<double>(static_cast<int64_t>(number))) {
      Fail(row, fmt::format("{}: {} is not a whole number from 0 to {:.0f}", column, Quoted(text), most));
    }
    return static_cast<int64_t>(number);
  }

  Resources Amounts(size_t row, std::string_view devices_column) const {
    Resources size{.cpu = Count(row, "cpu_milli", 1e8), .memory = Count(row, "memory_mib", 1e9) * kMi};
    size.Set(kNvidiaGpu, Count(row, devices_column, 1024));
    return size;
  }

 private:
  struct Row {
    int line = 0;
    std::vector<std::string> cells;
  };

  static void OnCell(void* data, size_t size, void* self) {
    static_cast<Sheet*>(self)->cells_.emplace_back(size > 0 ? static_cast<const char*>(data) : "", size);
  }

  static void OnRowEnd(int terminator, void* self) {
    Sheet& sheet = *static_cast<Sheet*>(self);
    const bool blank = std::ranges::all_of(sheet.cells_, &std::string::empty) || sheet.cells_[0].starts_with('#');
    if (!blank) sheet.rows_.push_back({sheet.line_, sheet.cells_});
    sheet.cells_.clear();
    sheet.line_ += terminator == '\n' ? 1 : 0;
  }

  [[noreturn]] void Fail(size_t row, std::string_view problem) const {
    throw InputError(fmt::format("{}:{}: {}", file_, rows_[row + 1].line, problem));
  }

  std::string file_;
  int line_ = 1;
  std::vector<std::string> cells_;
  std::vector<Row> rows_;
};

}  // namespace

std::vector<Node> ReadTraceNodes(const std::string& path) {
  const Sheet sheet(path);
  std::vector<Node> nodes(sheet.size());
  for (size_t row = 0; row < sheet.size(); ++row) {
    Node& node = nodes[row];
    const std::string model = sheet.Text(row, "model");
    node.name = fmt::format("node-{:06}", row);
    node.capacity = sheet.Amounts(row, "gpu");
    node.capacity.pods = 110;
    node.allocatable = node.capacity;
    if (!model.empty() && !node.capacity.others.empty()) node.labels = {{label::kGpuProduct, model}};
    node.accelerator = FindAccelerator(node.labels, node.capacity);
  }
  return nodes;
}

std::vector<Pod> ReadTracePods(const std::string& path) {
  const Sheet sheet(path);
  const auto no_owner = std::make_shared<const Owner>();
  std::vector<Pod> pods;
  for (size_t row = 0; row < sheet.size(); ++row) {
    Container container;
    sheet.Amounts(row, "num_gpu").ForEach([&](std::string_view name, int64_t amount) {
      MilliOf(container.requests, name) = name == kCpu ? amount : amount * 1000;
    });
    Placement placement;
    const std::vector<std::string> models = absl::StrSplit(sheet.Text(row, "gpu_spec"), '|', absl::SkipEmpty());
    if (!models.empty()) {
      placement.affinity = std::vector<Requirements>{{{std::string(label::kGpuProduct), Operator::kIn, models}}};
    }
    pods.push_back({.ns = "default",
                    .owner = no_owner,
                    .spec = std::make_shared<const PodSpec>(PodSpec{.containers = {container}}),
                    .placement = std::make_shared<const Placement>(std::move(placement))});
  }
  return pods;
}

}  // namespace plimsoll
