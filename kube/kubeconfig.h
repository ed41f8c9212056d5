#pragma once

#include <string>
#include <utility>
#include <vector>

namespace plimsoll {

// A program that prints an ExecCredential, such as `aws eks get-token`.
struct ExecPlugin {
  std::vector<std::string> command;  // Empty if there is no plugin.
  std::vector<std::pair<std::string, std::string>> environment;
  std::string api_version;
  bool wants_cluster_info = false;
};

// Where an API server is and how to log in. Certificates and keys are PEM.
struct Connection {
  std::string server;
  std::string server_name;  // To verify, if not the host in `server`.
  std::string proxy;
  std::string authority;  // Empty trusts the system's.
  bool insecure = false;
  std::string certificate;
  std::string key;
  std::string token;
  std::string token_file;
  ExecPlugin plugin;
};

// From `path`, else $KUBECONFIG (merged as kubectl does), else ~/.kube/config, else the pod's service account. An
// empty `context` is the current one. Throws InputError.
Connection FindConnection(const std::string& path, const std::string& context);

}  // namespace plimsoll
