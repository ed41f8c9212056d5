#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "model/object.h"
#include "model/prefetch.h"

namespace plimsoll {

// A map from KeyOf(namespace, name) to T whose copies share their contents: a copy costs one pointer, and its first
// edit clones 1/256 of the entries. Once a table has been copied, edit only the copy; the original is then safe to read
// from any thread.
template <typename T>
class Table {
 public:
  Table() = default;
  Table(const Table& other) : root_(other.root_) {}
  Table& operator=(const Table& other) {
    if (this != &other) *this = Table(other);
    return *this;
  }
  Table(Table&&) noexcept = default;
  Table& operator=(Table&&) noexcept = default;

  size_t size() const { return root_ ? root_->size : 0; }
  bool empty() const { return size() == 0; }

  const T* Find(std::string_view name) const { return Find(KeyOf("", name)); }
  const T* Find(std::string_view ns, std::string_view name) const { return Find(KeyOf(ns, name)); }
  const T* Find(uint64_t key) const {
    const Entry* entry = EntryAt(key);
    return entry != nullptr ? entry->value.get() : nullptr;
  }

  // Of one value, and of them all. Among tables that are no longer edited, the same version means the same contents.
  // Zero means none.
  uint64_t VersionOf(uint64_t key) const {
    const Entry* entry = EntryAt(key);
    return entry != nullptr ? entry->owner : 0;
  }
  uint64_t version() const { return root_ ? root_->owner : 0; }

  // Starts to fetch what Find(key) will read, for a caller with many keys to look up.
  void Prefetch(uint64_t key) const {
    if (const Shard* shard = ShardOf(key)) plimsoll::Prefetch(std::span(shard->entries));
  }

  // Calls visit(key, value), in an order that differs from one run to the next.
  template <typename Visit>
  void ForEachKeyed(Visit visit) const {
    if (!root_) return;
    for (const auto& shard : root_->shards) {
      if (!shard) continue;
      for (const Entry& entry : shard->entries) visit(entry.key, std::as_const(*entry.value));
    }
  }
  template <typename Visit>
  void ForEach(Visit visit) const {
    ForEachKeyed([&](uint64_t /*key*/, const T& value) { visit(value); });
  }

  // By namespace and name, for anything that people read.
  std::vector<const T*> Sorted() const {
    std::vector<const T*> values;
    values.reserve(size());
    ForEach([&](const T& value) { values.push_back(&value); });
    std::ranges::sort(values, {}, [](const T* value) { return SortKey(*value); });
    return values;
  }

  // The value for `key`, private to this table; default-constructed if there was none.
  T& Edit(uint64_t key) {
    std::vector<Entry>& entries = OwnShard(key).entries;
    auto entry = std::ranges::lower_bound(entries, key, {}, &Entry::key);
    if (entry == entries.end() || entry->key != key) {
      ++root_->size;
      return *entries.insert(entry, {key, owner_, std::make_shared<T>()})->value;
    }
    if (entry->owner != owner_) *entry = {key, owner_, std::make_shared<T>(*entry->value)};
    return *entry->value;
  }

  void Erase(uint64_t key) {
    if (Find(key) == nullptr) return;
    std::vector<Entry>& entries = OwnShard(key).entries;
    entries.erase(std::ranges::lower_bound(entries, key, {}, &Entry::key));
    --root_->size;
  }

 private:
  static constexpr size_t kShards = 256;

  // Each part records the table that made it; only that table may change it in place.
  struct Entry {
    uint64_t key;
    uint64_t owner;
    std::shared_ptr<T> value;
  };
  struct Shard {
    uint64_t owner = 0;
    std::vector<Entry> entries;
  };
  struct Root {
    uint64_t owner = 0;
    size_t size = 0;
    std::array<std::shared_ptr<Shard>, kShards> shards;
  };

  const Shard* ShardOf(uint64_t key) const { return root_ ? root_->shards[key % kShards].get() : nullptr; }

  const Entry* EntryAt(uint64_t key) const {
    const Shard* shard = ShardOf(key);
    if (shard == nullptr) return nullptr;
    const auto entry = std::ranges::lower_bound(shard->entries, key, {}, &Entry::key);
    return entry != shard->entries.end() && entry->key == key ? &*entry : nullptr;
  }

  static uint64_t NewOwner() {
    static std::atomic<uint64_t> last = 0;
    return ++last;
  }

  static auto SortKey(const T& value) {
    if constexpr (requires { value.pod; }) {
      return std::tie(value.pod.ns, value.pod.name, value.kind);
    } else if constexpr (requires { value.ns; }) {
      return std::tie(value.ns, value.name);
    } else if constexpr (requires { value.name; }) {
      return std::tie(value.name);
    } else {
      return std::tie(value.node->name);
    }
  }

  template <typename Part>
  Part& Own(std::shared_ptr<Part>& part) {
    if (!part || part->owner != owner_) {
      part = part ? std::make_shared<Part>(*part) : std::make_shared<Part>();
      part->owner = owner_;
    }
    return *part;
  }
  Shard& OwnShard(uint64_t key) { return Own(Own(root_).shards[key % kShards]); }

  std::shared_ptr<Root> root_;
  uint64_t owner_ = NewOwner();
};

}  // namespace plimsoll
