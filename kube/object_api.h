// Reads and writes of single built-in objects. Each throws InputError on any failure that it does not name.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <stop_token>
#include <string>

#include "codec/value.h"
#include "kube/client.h"

namespace plimsoll {

// The object's JSON; unset if there is no such object.
std::optional<std::string> GetObject(Client& client, const std::string& path, const std::stop_token& stop);

// Returns false if it exists already.
bool CreateObject(Client& client, const std::string& collection, const nlohmann::json& object,
                  const std::stop_token& stop);

// Applies a strategic merge patch. Returns false if the object is no longer at `version`.
bool PatchObject(Client& client, const std::string& path, const std::string& version, nlohmann::json patch,
                 const std::stop_token& stop);

std::string DecodeBytes(Value field);  // The API writes bytes as base64.

}  // namespace plimsoll
