#include "catalog/ibm.h"

#include <charconv>
#include <string_view>

#include "model/quantity.h"

namespace plimsoll {
namespace {

// Consumes the number that `text` starts with; zero if there is none.
int64_t TakeNumber(std::string_view& text) {
  uint16_t number = 0;
  text = {std::from_chars(text.begin(), text.end(), number).ptr, text.end()};
  return number;
}

bool Take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

// "1l4" or "8h100". A worker pool's flavour leaves a count of one out.
std::optional<TypeSpec::Devices> ParseGpus(std::string_view text) {
  const bool counted = !text.empty() && text[0] >= '0' && text[0] <= '9';
  TypeSpec::Devices gpus{.manufacturer = "nvidia", .count = counted ? TakeNumber(text) : 1};
  if (gpus.count == 0 || text.empty() || text.find_first_of("-.") != std::string_view::npos) return std::nullopt;
  gpus.name = text == "a100p" ? "a100" : text;
  if (text.starts_with("gaudi")) gpus.manufacturer = "habana";
  if (text.starts_with("mi")) gpus.manufacturer = "amd";
  return gpus;
}

}  // namespace

std::optional<TypeSpec> ParseIbmProfile(const std::string& name) {
  const size_t separator = name.find_first_of("-.");
  if (separator == std::string::npos || separator < 2) return std::nullopt;
  std::string_view rest = std::string_view(name).substr(separator + 1);
  if (!Take(rest, "metal-")) Take(rest, "metal.");
  TypeSpec spec{.name = name, .arch = name[1] == 'z' ? "s390x" : "amd64", .cpu = TakeNumber(rest) * 1000};
  if (spec.cpu == 0 || !Take(rest, "x")) return std::nullopt;
  spec.memory = TakeNumber(rest) * kGi;
  if (spec.memory == 0) return std::nullopt;
  if (name[0] != 'g') return rest.empty() || rest == ".encrypted" ? std::optional(spec) : std::nullopt;

  const auto gpus = Take(rest, "x") || Take(rest, ".") ? ParseGpus(rest) : std::nullopt;
  if (!gpus) return std::nullopt;
  spec.gpu = *gpus;
  return spec;
}

}  // namespace plimsoll
