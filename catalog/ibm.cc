#include "catalog/ibm.h"

#include <charconv>
#include <string_view>

#include "model/quantity.h"

namespace plimsoll {
namespace {

// Consumes a separator and the positive number after it; zero if they are not there.
int64_t TakeNumber(std::string_view& text, std::string_view separators) {
  if (text.empty() || separators.find(text[0]) == std::string_view::npos) return 0;
  uint16_t number = 0;
  const char* end = std::from_chars(text.begin() + 1, text.end(), number).ptr;
  text = {end, text.end()};
  return number;
}

}  // namespace

std::optional<TypeSpec> ParseIbmProfile(const std::string& name) {
  const size_t dash = name.find_last_of("-.");  // Worker pool flavours use a dot: "bx2.4x16".
  if (dash == std::string::npos || dash == 0) return std::nullopt;
  std::string_view rest = std::string_view(name).substr(dash);
  TypeSpec spec{.name = name, .arch = name.size() > 1 && name[1] == 'z' ? "s390x" : "amd64"};
  spec.cpu = TakeNumber(rest, "-.") * 1000;
  spec.memory = TakeNumber(rest, "x") * kGi;
  if (spec.cpu == 0 || spec.memory == 0) return std::nullopt;
  if (rest.empty()) return spec;
  spec.gpu.count = TakeNumber(rest, "x");
  if (spec.gpu.count == 0 || rest.empty()) return std::nullopt;
  spec.gpu.name = rest == "a100p" ? "a100" : rest;
  spec.gpu.manufacturer = "nvidia";
  if (rest.starts_with("gaudi")) spec.gpu.manufacturer = "habana";
  if (rest.starts_with("mi")) spec.gpu.manufacturer = "amd";
  return spec;
}

}  // namespace plimsoll
