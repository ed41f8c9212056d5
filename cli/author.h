// Who applies manifests, and in which namespace: the flags that `check`, `explain` and `plan` share.
#pragma once

#include <string>

#include "cli/command.h"
#include "codec/value.h"
#include "model/object.h"

namespace plimsoll {

struct Author {
  std::string ns;  // As given; empty stands for "default", as in kubectl.
  std::string user;

  Flags Describe();

  std::string Namespace() const { return ns.empty() ? std::string(kDefaultNamespace) : ns; }

  // The workload, in Namespace() if its manifest names none. Throws InputError.
  Workload Decode(Kind kind, Value object) const;
};

}  // namespace plimsoll
