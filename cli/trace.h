// The CSV files of Alibaba's GPU cluster trace (cluster-trace-gpu-v2023). Both readers throw InputError.
#pragma once

#include <string>
#include <vector>

#include "model/node.h"
#include "model/pod.h"

namespace plimsoll {

// Columns cpu_milli, memory_mib, gpu and model.
std::vector<Node> ReadTraceNodes(const std::string& path);

// Columns cpu_milli, memory_mib and num_gpu; gpu_spec, if present, lists the allowed models with | between them.
std::vector<Pod> ReadTracePods(const std::string& path);

}  // namespace plimsoll
