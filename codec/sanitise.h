#pragma once

#include <string>

#include "codec/value.h"
#include "model/object.h"

namespace plimsoll {

// The object as JSON, with only the fields that DecodeObject reads. Throws InputError.
std::string Sanitised(Kind kind, Value object);

}  // namespace plimsoll
