#include "extender/simulation/baselines.h"

#include <algorithm>
#include <cmath>

namespace plimsoll {
namespace {

double Used(int64_t free, int64_t total) {
  return total > 0 ? 1 - static_cast<double>(free) / static_cast<double>(total) : 0;
}
int64_t Points(double fraction) { return static_cast<int64_t>(fraction * 100); }

}  // namespace

size_t NodesToSample(size_t nodes) {
  const size_t percent = 50 - std::min<size_t>(nodes / 125, 45);
  return std::max<size_t>(nodes * percent / 100, 100);
}

int64_t LeastAllocatedScore(const Node& node, const Room& after) {
  const double cpu = Used(after.cpu, node.allocatable.cpu);
  const double memory = Used(after.memory, node.allocatable.memory);
  return (Points(1 - cpu) + Points(1 - memory)) / 2 + Points(1 - std::abs(cpu - memory) / 2);
}

int64_t MostAllocatedScore(const Node& node, const Room& after, bool takes_devices) {
  const double cpu = Used(after.cpu, node.allocatable.cpu);
  const double memory = Used(after.memory, node.allocatable.memory);
  // The scheduler skips an extended resource that the pod does not ask for.
  const int64_t weight = takes_devices ? 10 : 0;
  const int64_t fit =
      (Points(cpu) + Points(memory) + weight * Points(Used(after.devices, node.accelerator.count))) / (2 + weight);
  return fit + Points(1 - std::abs(cpu - memory) / 2);
}

double Fragmentation(const JobMix& mix, const Room& room) {
  if (room.devices <= 0) return 0;
  double shut_out = 0;
  for (const JobShare& each : mix) {
    shut_out += room.Holds(each.job) && Suits(*room.accelerator, each.job) ? 0 : each.share;
  }
  return shut_out * static_cast<double>(room.devices);
}

}  // namespace plimsoll
