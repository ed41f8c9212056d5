// The arrivals and departures that every policy is given. They depend on the seed alone, never on a placement.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace plimsoll {

enum class Scenario : uint8_t {
  kFill,   // Pods arrive until they ask for all the free devices.
  kChurn,  // They arrive up to 90%; then random ones leave and others come, until twice as many have come again.
};

std::string_view Name(Scenario scenario);

struct Step {
  bool arrives = true;
  size_t id = 0;   // Arrivals count from zero.
  size_t pod = 0;  // In the workload.
};

// `devices` is what each pod of the workload asks for, and one of them must ask for some. The workload is shuffled
// and dealt like a deck of cards, as often as it takes.
std::vector<Step> MakeSchedule(Scenario scenario, std::span<const int64_t> devices, int64_t free_devices,
                               uint64_t seed);

}  // namespace plimsoll
