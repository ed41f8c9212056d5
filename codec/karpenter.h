// Decoders for Karpenter's kinds. All throw InputError.
#pragma once

#include "codec/value.h"
#include "model/karpenter.h"

namespace plimsoll {

NodePool DecodeNodePool(Value object);
NodeClass DecodeEc2NodeClass(Value object);
NodeClass DecodeIbmNodeClass(Value object);
NodeOverlay DecodeNodeOverlay(Value object);
NodeClaim DecodeNodeClaim(Value object);

}  // namespace plimsoll
