#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "cluster/snapshot.h"
#include "codec/value.h"
#include "kube/client.h"

namespace plimsoll {

struct Listing {
  Source source = Source::kStale;  // kCurrent, kAbsent or kForbidden; kStale for any other failure.
  std::string version;             // To watch from.
  std::string problem;
};

// Lists every object of a kind, 500 at a time, waiting out a 429. If the list expires between pages it starts over,
// after calling `on_restart`: `visit` may then see an object twice, and may have seen some that are gone.
Listing ListAll(Client& client, Kind kind, const std::function<void(Value)>& visit, const std::stop_token& stop = {},
                const std::function<void()>& on_restart = {});

// A GET of the objects of this kind that matter. `parameters` are already escaped.
ApiRequest CollectionRequest(Kind kind, const std::string& parameters);

}  // namespace plimsoll
