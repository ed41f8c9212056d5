#include "kube/object_api.h"

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "model/error.h"

namespace plimsoll {
namespace {

constexpr int kNotFound = 404;
constexpr int kConflict = 409;

ApiResponse Exchange(Client& client, ApiRequest request, int tolerated, const std::stop_token& stop) {
  request.timeout_seconds = 10;
  request.cancelled = [&] { return stop.stop_requested(); };
  ApiResponse response = client.Send(request);
  if (!response.Ok() && response.status != tolerated) {
    throw InputError(fmt::format("{} {}: {}", request.method, request.path, response.Problem()));
  }
  return response;
}

}  // namespace

std::optional<std::string> GetObject(Client& client, const std::string& path, const std::stop_token& stop) {
  ApiResponse response = Exchange(client, {.path = path}, kNotFound, stop);
  return response.Ok() ? std::optional(std::move(response.body)) : std::nullopt;
}

bool CreateObject(Client& client, const std::string& collection, const nlohmann::json& object,
                  const std::stop_token& stop) {
  return Exchange(client, {"POST", collection, object.dump()}, kConflict, stop).Ok();
}

bool PatchObject(Client& client, const std::string& path, const std::string& version, nlohmann::json patch,
                 const std::stop_token& stop) {
  patch["metadata"]["resourceVersion"] = version;
  return Exchange(client, {"PATCH", path, patch.dump(), "application/strategic-merge-patch+json"}, kConflict, stop)
      .Ok();
}

std::string DecodeBytes(Value field) {
  std::string bytes;
  if (!absl::Base64Unescape(field.Text(), &bytes)) field.Fail("not base64");
  return bytes;
}

}  // namespace plimsoll
