#include "policy/egress.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <arpa/inet.h>
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>

#include "model/text.h"
#include "policy/scalars.h"

namespace plimsoll {
namespace {

using Json = nlohmann::ordered_json;

// Empty unless the entry starts with an address.
std::optional<std::string> ParseCidr(Value entry) {
  const std::string_view text = entry.View();
  const std::string address(text.substr(0, text.find('/')));
  const int family = address.find(':') == std::string::npos ? AF_INET : AF_INET6;
  std::array<uint8_t, 16> given{};
  if (address.find('\0') != std::string::npos || inet_pton(family, address.c_str(), given.data()) != 1) return {};

  const unsigned width = family == AF_INET ? 32 : 128;
  unsigned prefix = width;
  if (address.size() < text.size()) {
    const auto [end, error] = std::from_chars(text.begin() + address.size() + 1, text.end(), prefix);
    if (error != std::errc() || end != text.end() || prefix > width) {
      entry.Fail(fmt::format("{} needs a prefix length from 0 to {}", Quoted(text), width));
    }
  }
  std::array<uint8_t, 16> network = given;
  for (unsigned bit = prefix; bit < width; ++bit) network.at(bit / 8) &= ~(0x80U >> bit % 8);
  std::array<char, INET6_ADDRSTRLEN> spelled{};
  std::string cidr = fmt::format("{}/{}", inet_ntop(family, network.data(), spelled.data(), spelled.size()), prefix);
  if (network != given) {
    entry.Fail(fmt::format("{} could mean the network {} or the one address {}; write one of those", Quoted(text), cidr,
                           address));
  }
  if (cidr.starts_with("::ffff:") && cidr.find('.') != std::string::npos) {
    entry.Fail(Quoted(text) + " is an IPv4 address in IPv6 form, which Kubernetes refuses");
  }
  return cidr;
}

std::string ParseDomain(Value entry) {
  std::string domain = absl::AsciiStrToLower(entry.Text());
  if (domain.ends_with('.')) domain.pop_back();
  // A last part that is all digits is a mistyped address.
  const bool numeric = domain.find_first_not_of("0123456789-", domain.rfind('.') + 1) == std::string::npos;
  if (numeric || !IsDnsName(std::string_view(domain).substr(domain.starts_with("*.") ? 2 : 0))) {
    entry.Fail(Quoted(entry.View()) +
               " is not a CIDR, an address or a domain; write it like 10.0.0.0/8, 192.0.2.10, example.com or "
               "\"*.example.com\", with no scheme or port");
  }
  return domain;
}

Json Selecting(const Json& labels) { return {{"matchLabels", labels}}; }

Json Manifest(std::string_view api_version, std::string_view kind, const Tier& tier, const std::string& ns, Json spec) {
  const std::string name = absl::StrReplaceAll(absl::AsciiStrToLower(tier.name), {{"_", "-"}, {".", "-"}});
  Json metadata = {{"name", fmt::format("plimsoll-{}-egress", name)}};
  if (!ns.empty()) metadata["namespace"] = ns;
  return {{"apiVersion", api_version}, {"kind", kind}, {"metadata", metadata}, {"spec", std::move(spec)}};
}

}  // namespace

Egress ParseEgress(Value list) {
  Egress egress;
  for (const Value entry : OneOrMany(list)) {
    if (const std::optional<std::string> cidr = ParseCidr(entry)) {
      egress.cidrs.push_back(*cidr);
    } else {
      egress.domains.push_back(ParseDomain(entry));
    }
  }
  SortUnique(egress.cidrs);
  SortUnique(egress.domains);
  return egress;
}

std::string NetworkPolicyFor(const Tier& tier, const std::string& ns) {
  Json rules = Json::parse(R"([{
    "to": [{"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "kube-system"}},
            "podSelector": {"matchLabels": {"k8s-app": "kube-dns"}}}],
    "ports": [{"protocol": "UDP", "port": 53}, {"protocol": "TCP", "port": 53}]}])");
  // A rule with no peers would allow everything, so there is none unless there is a CIDR.
  for (const std::string& cidr : tier.egress.cidrs) rules[1]["to"].push_back({{"ipBlock", {{"cidr", cidr}}}});
  const Json spec = {{"podSelector", Selecting({{label::kTier, tier.name}})},
                     {"policyTypes", Json::array({"Egress"})},
                     {"egress", rules}};
  return Manifest("networking.k8s.io/v1", "NetworkPolicy", tier, ns, spec).dump();
}

std::string CiliumNetworkPolicyFor(const Tier& tier, const std::string& ns) {
  // Cilium learns a domain's addresses from the lookups that the `dns` rule sends through its proxy.
  Json rules = Json::parse(R"([{
    "toEndpoints": [{"matchLabels": {"k8s:io.kubernetes.pod.namespace": "kube-system", "k8s:k8s-app": "kube-dns"}}],
    "toPorts": [{"ports": [{"port": "53", "protocol": "ANY"}], "rules": {"dns": [{"matchPattern": "*"}]}}]}])");
  for (const std::string& domain : tier.egress.domains) {
    rules[1]["toFQDNs"].push_back({{domain.starts_with('*') ? "matchPattern" : "matchName", domain}});
  }
  if (!tier.egress.cidrs.empty()) rules.push_back({{"toCIDR", tier.egress.cidrs}});
  const Json spec = {{"endpointSelector", Selecting({{label::kTier, tier.name}})}, {"egress", rules}};
  return Manifest("cilium.io/v2", "CiliumNetworkPolicy", tier, ns, spec).dump();
}

}  // namespace plimsoll
