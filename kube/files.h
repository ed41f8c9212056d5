// Kubernetes objects from files and folders. Everything here throws InputError.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/store.h"
#include "codec/value.h"

namespace plimsoll {

// The whole file, up to 2 GiB. "-" is standard input.
std::string ReadFile(const std::string& path);

// The name of `path` in messages.
std::string DisplayName(const std::string& path);

using ObjectVisitor = std::function<void(Kind kind, Value object, const std::string& file)>;

// Visits the objects in one file's text. Blank text is an error: it is what a failed export leaves.
void ForEachObjectInText(std::string_view text, const std::string& name, const ObjectVisitor& visit);

// Visits the objects in each path. A folder stands for the .yaml, .yml and .json files under it, in order of name;
// there, hidden entries and documents that are not Kubernetes objects are skipped.
void ForEachObjectIn(const std::vector<std::string>& paths, const ObjectVisitor& visit);

// Adds an object that was read from a file. A dump's record of what could not be read (kube/dump.h) is passed on to the
// store.
void PutFromFile(Store& store, Kind kind, Value object);

}  // namespace plimsoll
