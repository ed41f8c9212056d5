// How reports look on a terminal and in JSON.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "model/resources.h"

namespace plimsoll {

struct Snapshot;

using Json = nlohmann::ordered_json;

Flag OutputFlag(std::string& format, std::vector<std::string> choices = {"text", "json"});

void PrintJson(const Json& report);
std::string CompactJson(const Json& json);

enum class Colour : uint8_t { kPlain, kRed, kYellow, kGreen, kDim, kBold };

// Makes `text` printable, and colours it only if standard output is a terminal and NO_COLOR is unset.
std::string Paint(std::string_view text, Colour colour);

// Columns as wide as their widest cell. Cells are made printable. A heading that ends in '>' aligns its column right.
class TextTable {
 public:
  struct Cell {
    Cell(std::string contents, Colour paint = Colour::kPlain) : text(std::move(contents)), colour(paint) {}
    Cell(std::string_view contents, Colour paint = Colour::kPlain) : Cell(std::string(contents), paint) {}
    Cell(const char* contents) : text(contents) {}

    std::string text;
    Colour colour = Colour::kPlain;
  };

  explicit TextTable(std::vector<std::string> headings);

  void Add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
  void Print() const;

 private:
  std::vector<bool> align_right_;
  std::vector<std::vector<Cell>> rows_;
};

// For people, to one decimal: "3.9" cores, "28.1Gi", "8" devices.
std::string Rounded(std::string_view resource, int64_t amount);

// Prints `lead` and then `text`, both made printable. On a terminal, long text wraps to lines that start at `indent`.
void PrintHanging(std::string_view lead, size_t indent, std::string_view text, Colour colour = Colour::kPlain);

// A sentence that says which kinds could not be read; empty if there are none.
std::string PartialNotice(const Snapshot& snapshot);

// Closes a text report with that sentence.
void PrintIfPartial(const Snapshot& snapshot);

}  // namespace plimsoll
