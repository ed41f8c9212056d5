#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace plimsoll {

enum class Level : uint8_t { kInfo, kWarning, kError };

// Queues one JSON line for standard error. It never waits for the reader: past 4 MiB of backlog, lines are dropped and
// counted. Thread-safe. Never pass it environment values or credentials.
void Log(Level level, std::string_view message,
         std::initializer_list<std::pair<std::string_view, std::string_view>> fields = {});

uint64_t DroppedLogLines();

}  // namespace plimsoll
