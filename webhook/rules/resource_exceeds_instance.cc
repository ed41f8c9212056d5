// More of any other resource than a node offers: huge pages, network devices, batch and mid resources, pod slots.
#include "webhook/rules/checks.h"
#include "webhook/shortfall.h"

namespace plimsoll {

std::optional<Problem> ResourceExceedsInstance(const Case& given) {
  return TooMuch(given, [](std::string_view resource) {
    return resource != kCpu && resource != kMemory && resource != kDisk && !IsAcceleratorResource(resource);
  });
}

}  // namespace plimsoll
