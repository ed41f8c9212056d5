// What `plimsoll check` found, and its three formats.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzers/impact.h"
#include "cli/check_lines.h"
#include "webhook/admission.h"

namespace plimsoll {

struct CheckResult {
  std::string kind;
  std::string ns;
  std::string name;
  std::string file;
  std::string source;  // The template that Helm says it came from.
  ManifestLines lines;
  Decision decision;
  bool has_verdict = false;  // Only workloads have one.
  Mutation mutation;
  std::string patch;
  std::vector<std::pair<Stranded, std::string>> stranded;  // Each with the reason.

  std::string Title() const;  // "Pod web/shop", "NodePool gpu"
  bool Warns() const;
};

void PrintCheckText(const std::vector<CheckResult>& results);

// `missing` is what could not be read of the cluster.
void PrintCheckJson(const std::vector<CheckResult>& results, const std::vector<std::string>& missing);
void PrintCheckSarif(const std::vector<CheckResult>& results, const std::vector<std::string>& missing);

}  // namespace plimsoll
