#include <fmt/core.h>

#include "cli/inputs.h"
#include "cli/output.h"
#include "codec/yaml_writer.h"
#include "kube/dump.h"

namespace plimsoll {
namespace {

struct SnapshotOptions {
  Inputs inputs;
  std::string format;
};

int WriteSnapshot(const SnapshotOptions& options) {
  std::vector<Kind> every_kind;
  for (const KindInfo& info : AllKinds()) every_kind.push_back(info.kind);
  Dump dump;
  const auto add = [&](Kind kind, Value object) { dump.Add(kind, object); };
  for (const auto& [kind, source] : options.inputs.ForEachObject(every_kind, add)) dump.SetSource(kind, source);
  fmt::print("{}", options.format == "json" ? dump.Json() : JsonToYaml(dump.Json()));
  return kExitClean;
}

}  // namespace

Command SnapshotCommand() {
  const auto options = std::make_shared<SnapshotOptions>();
  return {"snapshot", "Dump the cluster for --cluster, with no environment values, arguments or Secrets",
          Flags{OutputFlag(options->format, {"yaml", "json"})} + options->inputs.Describe(),
          [options] { return WriteSnapshot(*options); }};
}

}  // namespace plimsoll
