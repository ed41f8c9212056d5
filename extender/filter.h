#pragma once

#include <span>
#include <string_view>

#include "extender/attempt.h"

namespace plimsoll {

// The hard rules, which /filter and /preempt both apply: why the pod may not use the node, or empty. `freed` is what
// preemption would release there.
std::string_view Veto(const Attempt& attempt, const NodeState& state, const Resources& freed = {});

// Sets `refusal` by the hard rules, then `pressure`, then `refusal` by the critical threshold while another candidate
// remains.
void Filter(const Attempt& attempt, std::span<Candidate> candidates);

}  // namespace plimsoll
