#include "kube/kubeconfig.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <functional>

#include "codec/documents.h"
#include "kube/files.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

namespace fs = std::filesystem;

std::string Environment(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

// Several files read as one: the first to define a name wins. Each is read once, since it may be a pipe.
class MergedConfig {
 public:
  using Visit = std::function<void(Value, const fs::path& folder)>;

  explicit MergedConfig(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) files_.emplace_back(path, ReadFile(path));
  }

  void ForEachFile(const Visit& visit) const {
    for (const auto& file : files_) {
      ForEachDocument(file.second, DisplayName(file.first),
                      [&](Value root) { visit(root, fs::path(file.first).parent_path()); });
    }
  }

  // `section` is "context", "cluster" or "user".
  void With(const std::string& section, const std::string& name, const Visit& visit) const {
    bool found = false;
    ForEachFile([&](Value root, const fs::path& folder) {
      for (const Value item : root[section + "s"].Items()) {
        if (item["name"].View() == name && !std::exchange(found, true)) visit(item[section], folder);
      }
    });
    if (!found) {
      throw InputError(fmt::format("{}: no {} is named {}", DisplayName(files_[0].first), section, Quoted(name)));
    }
  }

 private:
  std::vector<std::pair<std::string, std::string>> files_;
};

// The contents of `key`-data, else of the file that `key` names.
std::string InlineOrFile(Value entry, const std::string& key, const fs::path& folder) {
  const Value data = entry[key + "-data"];
  if (data.View().empty()) return entry[key].View().empty() ? "" : ReadFile(folder / entry[key].Text());
  std::string decoded;
  if (!absl::Base64Unescape(data.Text(), &decoded)) data.Fail("not base64");
  return decoded;
}

void ReadUser(Value user, const fs::path& folder, Connection& into) {
  if (user["auth-provider"]) user["auth-provider"].Fail("not supported; use an exec plugin");
  if (!user["as"].View().empty()) user["as"].Fail("impersonation is not supported");
  into.certificate = InlineOrFile(user, "client-certificate", folder);
  into.key = InlineOrFile(user, "client-key", folder);
  into.token = user["token"].Text();
  if (!user["tokenFile"].View().empty()) into.token_file = folder / user["tokenFile"].Text();
  const Value exec = user["exec"];
  if (!exec) return;
  const std::string program = exec.Require("command").Text();
  into.plugin = {.command = exec["args"].Texts(),
                 .api_version = exec.Require("apiVersion").Text(),
                 .wants_cluster_info = exec["provideClusterInfo"].Bool()};
  into.plugin.command.insert(into.plugin.command.begin(),
                             program.find('/') == std::string::npos ? program : (folder / program).string());
  for (const Value each : exec["env"].Items()) {
    into.plugin.environment.emplace_back(each["name"].Text(), each["value"].Text());
  }
}

Connection FromFiles(const std::vector<std::string>& paths, std::string context) {
  const MergedConfig config(paths);
  config.ForEachFile([&](Value root, const fs::path& /*folder*/) {
    if (context.empty()) context = root["current-context"].Text();
  });
  if (context.empty()) throw InputError(DisplayName(paths[0]) + ": no current-context; choose one with --context");
  std::string cluster;
  std::string user;
  config.With("context", context, [&](Value entry, const fs::path& /*folder*/) {
    cluster = entry.Require("cluster").Text();
    user = entry["user"].Text();
  });
  Connection connection;
  config.With("cluster", cluster, [&](Value entry, const fs::path& folder) {
    connection = {.server = entry.Require("server").Text(),
                  .server_name = entry["tls-server-name"].Text(),
                  .proxy = entry["proxy-url"].Text(),
                  .authority = InlineOrFile(entry, "certificate-authority", folder),
                  .insecure = entry["insecure-skip-tls-verify"].Bool()};
  });
  while (connection.server.ends_with('/')) connection.server.pop_back();
  if (connection.server.find("://") == std::string::npos) connection.server.insert(0, "https://");
  if (!user.empty()) {
    config.With("user", user, [&](Value entry, const fs::path& folder) { ReadUser(entry, folder, connection); });
  }
  return connection;
}

Connection InCluster(const std::string& host) {
  const std::string account = "/var/run/secrets/kubernetes.io/serviceaccount/";
  const std::string bracketed = host.find(':') == std::string::npos ? host : "[" + host + "]";
  return {.server = fmt::format("https://{}:{}", bracketed, Environment("KUBERNETES_SERVICE_PORT")),
          .authority = ReadFile(account + "ca.crt"),
          .token_file = account + "token"};
}

}  // namespace

Connection FindConnection(const std::string& path, const std::string& context) {
  if (!path.empty()) return FromFiles({path}, context);
  std::vector<std::string> paths = absl::StrSplit(Environment("KUBECONFIG"), ':', absl::SkipEmpty());
  if (paths.empty()) paths = {Environment("HOME") + "/.kube/config"};
  std::erase_if(paths, [](const std::string& each) {
    std::error_code unreadable;
    return !fs::exists(each, unreadable);
  });
  if (!paths.empty()) return FromFiles(paths, context);
  if (const std::string host = Environment("KUBERNETES_SERVICE_HOST"); !host.empty()) return InCluster(host);
  throw InputError("no cluster: give --kubeconfig FILE, or --cluster PATH with the output of `kubectl get -o yaml`");
}

}  // namespace plimsoll
