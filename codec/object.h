// From documents to Kubernetes objects. Files, watch events and admission requests all come through here.
#pragma once

#include <functional>
#include <optional>

#include "codec/value.h"
#include "model/object.h"

namespace plimsoll {

// The kind that `object` declares; null if Plimsoll does not read it.
const KindInfo* KindOf(Value object);

// Whether the document says what kind it is. A folder of manifests often holds other YAML too.
bool IsManifest(Value document);

// Calls `visit` for the document itself or, in a list, for each item, skipping kinds that Plimsoll does not read.
void ForEachObject(Value document, const std::function<void(Kind, Value)>& visit);

// Empty for an object of that kind that does not matter, such as an ordinary ConfigMap. Throws InputError.
std::optional<Object> DecodeObject(Kind kind, Value object);
Node DecodeNode(Value object);

}  // namespace plimsoll
