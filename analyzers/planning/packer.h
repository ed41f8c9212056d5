// The greedy packing that every plan starts from.
#pragma once

#include "analyzers/planning/layout.h"
#include "analyzers/planning/queue.h"

namespace plimsoll::planning {

// Puts what fits on the hosts that there are, and takes it off the queue.
void UseRoom(Layout& layout, Queue& queue);

// Places as much of the queue as it can: in the room that there is, then on new nodes.
void Pack(Layout& layout, Queue queue);

}  // namespace plimsoll::planning
