#pragma once

#include <cstdint>

namespace plimsoll {

// Seconds since the Unix epoch; zero means unset. Code that decides anything is handed the time and reads no clock.
using UnixSeconds = int64_t;

}  // namespace plimsoll
