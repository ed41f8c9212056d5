#include "model/resources.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/quantity.h"

namespace plimsoll {
namespace {

template <typename Others>
auto Position(Others& others, std::string_view name) {
  return std::partition_point(others.begin(), others.end(), [&](const auto& entry) { return entry.first < name; });
}

template <typename Combine>
void Merge(Resources& into, const Resources& from, Combine combine) {
  into.cpu = combine(into.cpu, from.cpu);
  into.memory = combine(into.memory, from.memory);
  into.disk = combine(into.disk, from.disk);
  into.pods = combine(into.pods, from.pods);
  for (const auto& [name, amount] : from.others) into.Set(name, combine(into.Get(name), amount));
}

}  // namespace

int64_t Resources::GetOther(std::string_view name) const {
  const auto entry = Position(others, name);
  return entry != others.end() && entry->first == name ? entry->second : 0;
}

void Resources::Set(std::string_view name, int64_t amount) {
  if (const auto field = CommonField(name)) {
    this->*field = amount;
    return;
  }
  const auto entry = Position(others, name);
  if (entry == others.end() || entry->first != name) {
    if (amount != 0) others.emplace(entry, name, amount);
  } else if (amount == 0) {
    others.erase(entry);
  } else {
    entry->second = amount;
  }
}

Resources& Resources::operator+=(const Resources& other) {
  Merge(*this, other, [](int64_t a, int64_t b) { return SaturatingAdd(a, b); });
  return *this;
}

Resources& Resources::operator-=(const Resources& other) {
  Merge(*this, other, [](int64_t a, int64_t b) { return SaturatingAdd(a, -b); });
  return *this;
}

void Resources::RaiseTo(const Resources& other) {
  Merge(*this, other, [](int64_t a, int64_t b) { return std::max(a, b); });
}

Resources operator+(Resources a, const Resources& b) { return std::move(a += b); }
Resources operator-(Resources a, const Resources& b) { return std::move(a -= b); }

bool Fits(const Resources& need, const Resources& total, const Resources& taken) {
  const auto fits = [](int64_t asked, int64_t has, int64_t used) { return asked <= 0 || asked <= has - used; };
  return fits(need.memory, total.memory, taken.memory) && fits(need.cpu, total.cpu, taken.cpu) &&
         fits(need.disk, total.disk, taken.disk) && fits(need.pods, total.pods, taken.pods) &&
         std::ranges::all_of(need.others, [&](const auto& asked) {
           return fits(asked.second, total.Get(asked.first), taken.Get(asked.first));
         });
}

bool IsBytes(std::string_view resource) {
  return resource == kMemory || resource == kDisk || resource.starts_with("hugepages-") ||
         (resource.starts_with("kubernetes.io/") && resource.ends_with("-memory"));
}

std::string FormatAmount(std::string_view resource, int64_t amount, Round round) {
  if (resource == kCpu) return amount % 1000 == 0 ? fmt::format("{}", amount / 1000) : fmt::format("{}m", amount);
  if (!IsBytes(resource) || (amount > -kMi && amount < kMi)) return fmt::format("{}", amount);
  const int64_t mebibytes = amount / kMi + (round == Round::kUp && amount % kMi > 0 ? 1 : 0);
  return mebibytes % 1024 == 0 ? fmt::format("{}Gi", mebibytes / 1024) : fmt::format("{}Mi", mebibytes);
}

}  // namespace plimsoll
