#include "cli/author.h"

#include "codec/pod.h"

namespace plimsoll {

Flags Author::Describe() {
  return {{"-n,--namespace", "NAME", &ns, "The namespace of whatever names none (default: default)"},
          {"--user", "NAME", &user, "Who applies it, for exemptions"}};
}

Workload Author::Decode(Kind kind, Value object) const { return DecodeWorkload(kind, object, Namespace()); }

}  // namespace plimsoll
