// Small clusters and pods from YAML, for tests.
#pragma once

#include <memory>
#include <string>

#include "cluster/store.h"

namespace plimsoll {

std::shared_ptr<const Catalogs> TestCatalogs();  // The built-in ones.

// `body` is a policy with no apiVersion or kind.
std::shared_ptr<const Policy> PolicyFrom(const std::string& body);

void PutAll(Store& store, const std::string& yaml);
std::shared_ptr<const Snapshot> ClusterFrom(const std::string& yaml, const std::string& policy_body = "");

// The one workload in `yaml`, in namespace "default" unless it names another.
Workload WorkloadFrom(const std::string& yaml);

// Documents that can be joined with +. The arguments are the insides of YAML flow maps.
std::string NodeYaml(const std::string& name, const std::string& allocatable, const std::string& labels = "",
                     const std::string& spec = "");
std::string PodYaml(const std::string& name, const std::string& requests, const std::string& spec = "",
                    const std::string& metadata = "");

// A NodePool on the EC2NodeClass "default". `requirements` is the inside of a flow list.
std::string NodePoolYaml(const std::string& name, const std::string& requirements, const std::string& node_spec = "",
                         const std::string& labels = "");
std::string NodeClassYaml(const std::string& spec = "", const std::string& status = "");
std::string OfTypes(const std::string& types);  // A requirement: "g5.xlarge, g5.2xlarge"

// The text of the InputError that `action` throws; "(no error)" if it throws none.
std::string ErrorFrom(const std::function<void()>& action);

}  // namespace plimsoll
