#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "cli/command.h"

namespace plimsoll {
namespace {

void AddFlag(CLI::App& app, const Flag& flag) {
  const auto add = [&]<typename T>(T* target) {
    if constexpr (std::is_same_v<T, bool>) {
      return app.add_flag(flag.names, *target, flag.help);
    } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
      // A repeatable flag takes one value each time, so that it does not swallow the files after it.
      return app.add_option(flag.names, *target, flag.help)->allow_extra_args(!flag.names.starts_with('-'));
    } else {
      CLI::Option* option = app.add_option(flag.names, *target, flag.help);
      return *target == T() ? option : option->capture_default_str();
    }
  };
  CLI::Option* option = std::visit(add, flag.target)->type_name(flag.value)->required(flag.required);
  if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
}

// Sets `chosen` to the innermost command on the command line.
void AddCommand(CLI::App& parent, const Command& command, const Command*& chosen) {
  CLI::App& app = *parent.add_subcommand(command.name, command.summary);
  app.preparse_callback([&command, &chosen](size_t /*remaining*/) { chosen = &command; });
  app.require_subcommand(command.run ? 0 : 1, 1);
  for (const Flag& flag : command.flags) AddFlag(app, flag);
  for (const Command& subcommand : command.subcommands) AddCommand(app, subcommand, chosen);
}

// What the command line asks for. The parser is gone by the time that it runs.
std::function<int()> Parse(int argc, char** argv) {
  const std::vector<Command> commands = {ServeCommand(),   CheckCommand(),    ExplainCommand(),  AnalyzeCommand(),
                                         PlanCommand(),    CapacityCommand(), SimulateCommand(), SnapshotCommand(),
                                         CatalogCommand(), PolicyCommand(),   CertsCommand()};
  CLI::App app("Can this pod run in this cluster, where should it go, and if not, what is the smallest fix?",
               "plimsoll");
  app.set_version_flag("--version", "plimsoll " PLIMSOLL_VERSION);
  app.require_subcommand(0, 1);
  const Command* chosen = nullptr;
  for (const Command& command : commands) AddCommand(app, command, chosen);
  app.footer("Exit status: 0 clean, 1 something is denied or critical, 2 could not run.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return [status = app.exit(error) == 0 ? kExitClean : kExitFailure] { return status; };
  }
  if (chosen != nullptr) return chosen->run;
  std::fputs(app.help().c_str(), stderr);
  return [] { return kExitFailure; };
}

int Main(int argc, char** argv) {
  const std::function<int()> run = Parse(argc, argv);
  const int status = run();
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  return status;
}

}  // namespace
}  // namespace plimsoll

// GnuTLS's own switch, as its macro GNUTLS_SKIP_GLOBAL_INIT spells it. libcurl brings GnuTLS in for LDAP and RTMP,
// which are never used, and it would spend nearly a mebibyte on setting itself up.
extern "C" int _gnutls_global_init_skip() { return 1; }

int main(int argc, char** argv) {
  try {
    return plimsoll::Main(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "plimsoll: %s\n", error.what());
    return plimsoll::kExitFailure;
  }
}
