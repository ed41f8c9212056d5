// A command describes its flags and is called once they are set. Only cli/main.cc knows the library that parses them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace plimsoll {

inline constexpr int kExitClean = 0;
inline constexpr int kExitFindings = 1;  // Something is denied or critical.
inline constexpr int kExitFailure = 2;   // It could not run. An InputError that escapes a command ends this way.

struct Flag {
  std::string names;  // "-o,--output"; a name with no dash is positional.
  std::string value;  // In help: "FILE". Empty for a switch.
  std::variant<bool*, int64_t*, double*, std::string*, std::vector<std::string>*> target;  // Holds the default.
  std::string help;
  std::vector<std::string> choices;
  bool required = false;
};
using Flags = std::vector<Flag>;

inline Flag Required(Flag flag) {
  flag.required = true;
  return flag;
}

inline Flags operator+(Flags a, const Flags& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

struct Command {
  std::string name;
  std::string summary;
  Flags flags;
  std::function<int()> run;  // Keeps the flags' targets alive. If empty, a subcommand is required.
  std::vector<Command> subcommands;
};

// Each is in the file of its name.
Command ServeCommand();
Command CheckCommand();
Command ExplainCommand();
Command AnalyzeCommand();
Command PlanCommand();
Command CapacityCommand();
Command SimulateCommand();
Command SnapshotCommand();
Command CatalogCommand();
Command PolicyCommand();
Command CertsCommand();

}  // namespace plimsoll
