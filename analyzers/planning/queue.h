// The pods that are still to be placed.
#pragma once

#include <vector>

#include "analyzers/planning/problem.h"

namespace plimsoll::planning {

struct Entry {
  int batch = 0;
  int left = 0;
  double worth = 0;  // What one of its pods would cost on the offer that suits it best, packed with its own kind.
};
using Queue = std::vector<Entry>;

// An entry for each batch of waiting pods, in the order of Sort.
Queue WaitingQueue(const Problem& problem);

// Highest priority first, then the dearest.
void Sort(const Problem& problem, Queue& queue);

}  // namespace plimsoll::planning
