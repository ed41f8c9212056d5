#include "kube/files.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "codec/documents.h"
#include "codec/object.h"
#include "kube/dump.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFileBytes = size_t{2} << 30;

std::vector<std::string> ManifestsUnder(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string extension = absl::AsciiStrToLower(entry->path().extension().string());
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((extension == ".yaml" || extension == ".yml" || extension == ".json") && !entry->is_directory()) {
      files.push_back(entry->path());
    }
  }
  if (error) throw InputError(fmt::format("{}: {}", DisplayName(folder), error.message()));
  if (files.empty()) throw InputError(DisplayName(folder) + ": no .yaml, .yml or .json files in this folder");
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::string DisplayName(const std::string& path) { return path == "-" ? "standard input" : Printable(path); }

std::string ReadFile(const std::string& path) {
  const auto fail = [&](std::string_view why) { throw InputError(fmt::format("{}: {}", DisplayName(path), why)); };
  const std::unique_ptr<FILE, int (*)(FILE*)> opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rbe"),
                                                     std::fclose);
  FILE* file = path == "-" ? stdin : opened.get();
  if (file == nullptr) fail(std::generic_category().message(errno));
  std::error_code not_regular;
  const uintmax_t size = fs::file_size(path, not_regular);
  if (!not_regular && size > kMaxFileBytes) fail("larger than 2 GiB");
  std::string text;
  text.reserve(not_regular ? 0 : size);
  std::array<char, 1 << 16> block;
  while (const size_t count = std::fread(block.data(), 1, block.size(), file)) {
    if (text.size() + count > kMaxFileBytes) fail("larger than 2 GiB");
    text.append(block.data(), count);
  }
  if (std::ferror(file) != 0) fail(std::generic_category().message(errno));
  return text;
}

void ForEachObjectInText(std::string_view text, const std::string& name, const ObjectVisitor& visit) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw InputError(name + ":1: it is empty; did the command that wrote it fail?");
  }
  ForEachDocument(text, name, [&](Value document) {
    ForEachObject(document, [&](Kind kind, Value object) { visit(kind, object, name); });
  });
}

void ForEachObjectIn(const std::vector<std::string>& paths, const ObjectVisitor& visit) {
  for (const std::string& path : paths) {
    std::error_code unreadable;
    if (!fs::is_directory(path, unreadable)) {
      ForEachObjectInText(ReadFile(path), DisplayName(path), visit);
      continue;
    }
    for (const std::string& file : ManifestsUnder(path)) {
      const std::string name = DisplayName(file);
      ForEachDocument(ReadFile(file), name, [&](Value document) {
        if (IsManifest(document)) ForEachObject(document, [&](Kind kind, Value object) { visit(kind, object, name); });
      });
    }
  }
}

void PutFromFile(Store& store, Kind kind, Value object) {
  if (IsReadRecord(kind, object)) {
    for (const auto& [read, source] : DecodeReadRecord(object)) store.SetSource(read, source);
    return;
  }
  std::optional<Object> decoded = DecodeObject(kind, object);
  if (!decoded) return;
  if (!object["metadata"]["name"]) object.Fail("metadata.name is missing");
  store.Put(kind, *std::move(decoded));
}

}  // namespace plimsoll
