// A target defines Fuzz. It fails by crashing, by throwing, or through Require.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace plimsoll {

void Fuzz(std::string_view input);

inline void Require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "does not hold: %s\n", property);
  std::abort();
}

}  // namespace plimsoll

// NOLINTNEXTLINE(misc-definitions-in-headers): each target is a program with one source.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  plimsoll::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
