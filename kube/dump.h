// What `plimsoll snapshot` writes: a List of sanitised objects, and a record of how each kind was read. Without the
// record, a dump that lacks NodePools because RBAC refused them would pass for a cluster that has none.
#pragma once

#include <map>
#include <string>

#include "cluster/snapshot.h"
#include "codec/value.h"

namespace plimsoll {

class Dump {
 public:
  void Add(Kind kind, Value object);  // Throws InputError for an object that could not be read back.
  void SetSource(Kind kind, Source source) { sources_[kind] = source; }

  // One object to a line. The List's `kind` comes last, so that a copy cut short is refused even as YAML.
  std::string Json() const;

 private:
  std::string items_;
  std::map<Kind, Source> sources_;
};

bool IsReadRecord(Kind kind, Value object);
std::map<Kind, Source> DecodeReadRecord(Value object);  // Throws InputError.

}  // namespace plimsoll
