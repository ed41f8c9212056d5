#include "kube/dump.h"

#include <fmt/core.h>

#include "codec/object.h"
#include "codec/sanitise.h"
#include "model/text.h"

namespace plimsoll {
namespace {

// The record is a ConfigMap, so that any tool can read a dump.
constexpr std::string_view kRecordName = "plimsoll-snapshot";

Source DecodeSource(Value name) {
  for (const Source source : {Source::kCurrent, Source::kAbsent, Source::kForbidden, Source::kStale}) {
    if (name.View() == Name(source)) return source;
  }
  name.Fail(Quoted(name.View()) + " is not one of current, absent, forbidden, stale");
}

}  // namespace

void Dump::Add(Kind kind, Value object) {
  if (IsReadRecord(kind, object)) {
    for (const auto& [read, source] : DecodeReadRecord(object)) SetSource(read, source);
  } else if (DecodeObject(kind, object)) {
    items_.append(",\n").append(Sanitised(kind, object));
  }
}

std::string Dump::Json() const {
  std::string data;
  for (const auto& [kind, source] : sources_) {
    data += fmt::format(R"({}"{}":"{}")", data.empty() ? "" : ",", Info(kind).name, Name(source));
  }
  const std::string record = fmt::format(
      R"({{"apiVersion":"v1","kind":"ConfigMap","metadata":{{"name":"{}"}},"data":{{{}}}}})", kRecordName, data);
  return "{\"apiVersion\":\"v1\",\"items\":[\n" + record + items_ + "\n],\"kind\":\"List\"}\n";
}

bool IsReadRecord(Kind kind, Value object) {
  return kind == Kind::kConfigMap && object["metadata"]["name"].View() == kRecordName &&
         !object["metadata"]["namespace"];
}

std::map<Kind, Source> DecodeReadRecord(Value object) {
  std::map<Kind, Source> sources;
  for (const KindInfo& info : AllKinds()) {
    if (const Value name = object["data"][info.name]) sources[info.kind] = DecodeSource(name);
  }
  return sources;
}

}  // namespace plimsoll
