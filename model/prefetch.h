#pragma once

#include <cstddef>
#include <span>

namespace plimsoll {

// Asks the processor to start loading `values`. A pass over hundreds of nodes spends most of its time waiting for
// memory, and loads that are asked for ahead of it overlap.
template <typename T>
void Prefetch(std::span<const T> values) {
  constexpr size_t kCacheLine = 64;
  const std::span bytes = std::as_bytes(values);
  for (size_t at = 0; at < bytes.size(); at += kCacheLine) __builtin_prefetch(&bytes[at]);
  if (!bytes.empty()) __builtin_prefetch(&bytes.back());
  asm volatile("");  // GCC otherwise takes this for a function with no effect, and drops its calls.
}

template <typename T>
void Prefetch(const T* value) {
  if (value != nullptr) Prefetch(std::span<const T>(value, 1));
}

}  // namespace plimsoll
