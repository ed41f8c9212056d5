#include <absl/time/time.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "certs/inspect.h"
#include "certs/renewal.h"
#include "cli/command.h"
#include "kube/clock.h"
#include "kube/files.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

namespace fs = std::filesystem;

struct CertsOptions {
  std::string folder;
  std::string name = "tls";
  std::vector<std::string> hosts;
  double days = 365;
  bool force = false;
};

// A running server may be reading `path`, so the file appears whole or not at all.
void WriteAtomically(const std::string& path, const std::string& text, mode_t mode) {
  std::string draft = path + ".XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  const bool done = file >= 0 && write(file, text.data(), text.size()) == std::ssize(text) && fchmod(file, mode) == 0 &&
                    fsync(file) == 0 && rename(draft.c_str(), path.c_str()) == 0;
  const int error = errno;
  if (file >= 0) close(file);
  if (done) return;
  if (file >= 0) unlink(draft.c_str());
  throw InputError(fmt::format("{}: {}", DisplayName(path), std::generic_category().message(error)));
}

// `stem` is the path without .crt or .key.
bool Exists(const std::string& stem) { return fs::exists(stem + ".crt") || fs::exists(stem + ".key"); }

void Save(const std::string& stem, const KeyPair& pair, const std::string& purpose) {
  WriteAtomically(stem + ".key", pair.key, 0600);
  WriteAtomically(stem + ".crt", pair.certificate, 0644);
  const absl::Time until = absl::FromUnixSeconds(ValidityOf(pair.certificate).until);
  fmt::print("{0}.crt, {0}.key: {1}, until {2}\n", DisplayName(stem), purpose,
             absl::FormatTime("%Y-%m-%d", until, absl::UTCTimeZone()));
}

KeyPair ReadAuthority(const std::string& stem) {
  KeyPair authority{ReadFile(stem + ".crt"), ReadFile(stem + ".key")};
  if (!KeyMatches(authority) || !IsAuthority(authority.certificate)) {
    throw InputError(fmt::format("{0}.crt and {0}.key are not an authority and its key", DisplayName(stem)));
  }
  if (ValidityOf(authority.certificate).until <= Now()) {
    throw InputError(DisplayName(stem) + ".crt has expired; use a new folder");
  }
  return authority;
}

int Certs(const CertsOptions& options) {
  const int64_t lifetime = LifetimeOfDays(options.days);
  if (options.folder.empty()) throw InputError("--out needs the name of a folder");
  if (options.name.empty() || options.name == "ca" || options.name.find('/') != std::string::npos) {
    throw InputError("--name must be a file name other than \"ca\"");
  }
  const std::string authority_stem = fs::path(options.folder) / "ca";
  const std::string stem = fs::path(options.folder) / options.name;
  if (Exists(stem) && !options.force) {
    throw InputError(fmt::format("{0}.crt or {0}.key exists; --force replaces them", DisplayName(stem)));
  }

  const bool reuse = Exists(authority_stem);
  const KeyPair authority =
      reuse ? ReadAuthority(authority_stem) : IssueAuthority(ValidFor(lifetime * kAuthorityLifetimes, Now()));
  const std::vector<std::string> hosts = options.hosts.empty() ? LoopbackHosts() : options.hosts;
  Validity validity = ValidFor(lifetime, Now());
  validity.until = std::min(validity.until, ValidityOf(authority.certificate).until);
  const KeyPair pair = IssueCertificate(authority, hosts, validity);

  std::error_code error;
  fs::create_directories(options.folder, error);
  if (error) throw InputError(fmt::format("{}: {}", DisplayName(options.folder), error.message()));
  if (!reuse) Save(authority_stem, authority, "a new authority");
  Save(stem, pair, "for " + Listed(hosts));
  return kExitClean;
}

}  // namespace

Command CertsCommand() {
  const auto options = std::make_shared<CertsOptions>();
  return {"certs",
          "Issue a certificate for a server or a client, and an authority if the folder has none",
          {Required({"--out", "FOLDER", &options->folder, "Where ca.crt, ca.key and the new pair go"}),
           {"--host", "NAME", &options->hosts, "A DNS name or IP address to cover (default: loopback); repeatable"},
           {"--name", "NAME", &options->name, "Write NAME.crt and NAME.key"},
           {"--days", "DAYS", &options->days, "The lifetime; a new authority's is ten times as long"},
           {"--force", "", &options->force, "Replace an existing pair; the authority is never replaced"}},
          [options] { return Certs(*options); }};
}

}  // namespace plimsoll
