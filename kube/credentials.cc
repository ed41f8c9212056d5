#include "kube/credentials.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <limits>
#include <nlohmann/json.hpp>

#include "codec/json.h"
#include "kube/clock.h"
#include "kube/files.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

constexpr int kPluginSeconds = 120;  // Time enough to finish a login in a browser.
constexpr size_t kMaxPluginOutput = size_t{1} << 20;

std::vector<std::string> PluginEnvironment(const Connection& connection) {
  const ExecPlugin& plugin = connection.plugin;
  nlohmann::json info = {
      {"apiVersion", plugin.api_version}, {"kind", "ExecCredential"}, {"spec", {{"interactive", false}}}};
  if (plugin.wants_cluster_info) {
    info["spec"]["cluster"] = {{"server", connection.server},
                               {"certificate-authority-data", absl::Base64Escape(connection.authority)}};
  }
  std::map<std::string, std::string> variables = {{"KUBERNETES_EXEC_INFO", info.dump()}};
  variables.insert(plugin.environment.rbegin(), plugin.environment.rend());
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view entry = *each;
    const size_t equals = entry.find('=');
    variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& each : strings) pointers.push_back(each.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Returns false if the writer stalls or says too much.
bool ReadToEnd(int descriptor, std::string& output) {
  std::array<char, 4096> block{};
  pollfd readable{descriptor, POLLIN, 0};
  while (output.size() < kMaxPluginOutput && poll(&readable, 1, kPluginSeconds * 1000) > 0) {
    const ssize_t count = read(descriptor, block.data(), block.size());
    if (count <= 0) return count == 0;
    output.append(block.data(), count);
  }
  return false;
}

std::string RunPlugin(const Connection& connection) {
  std::vector<std::string> command = connection.plugin.command;
  std::vector<std::string> environment = PluginEnvironment(connection);
  const std::string name = "the kubeconfig's exec plugin " + Quoted(command[0]);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw InputError("no pipe for " + name);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  // `serve` blocks the stop signals, and a plugin that inherited that could not be interrupted.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command[0].c_str(), &actions, &attributes, Pointers(command).data(),
                                 Pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output;
  const bool finished = error == 0 && ReadToEnd(ends[0], output);
  close(ends[0]);
  if (error != 0) throw InputError(fmt::format("cannot run {}: {}", name, std::generic_category().message(error)));
  if (!finished) kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (status != 0) throw InputError(name + (finished ? " failed" : " did not finish"));
  return output;
}

}  // namespace

Credentials::Login Credentials::Current() {
  const std::lock_guard lock(mutex_);
  if (Now() < good_until_) return login_;
  login_ = {connection_.token, connection_.certificate, connection_.key};
  UnixSeconds until = std::numeric_limits<UnixSeconds>::max();
  if (!connection_.token_file.empty()) {
    login_.token = ReadFile(connection_.token_file);
    until = Now() + 60;
  } else if (!connection_.plugin.command.empty()) {
    const std::string output = RunPlugin(connection_);
    JsonParser parser;
    const Value status = parser.Parse(output, "the exec plugin's output").Require("status");
    login_.token = status["token"].Text();
    if (status["clientKeyData"]) {
      login_ = {login_.token, status["clientCertificateData"].Text(), status["clientKeyData"].Text()};
    }
    if (status["expirationTimestamp"]) until = status["expirationTimestamp"].Time() - 10;
  }
  absl::StripAsciiWhitespace(&login_.token);
  if (login_.token.find_first_of("\r\n") != std::string::npos) throw InputError("the bearer token has several lines");
  good_until_ = until;
  return login_;
}

void Credentials::Forget() {
  const std::lock_guard lock(mutex_);
  good_until_ = 0;
}

}  // namespace plimsoll
