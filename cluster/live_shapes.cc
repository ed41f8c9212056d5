#include "cluster/live_shapes.h"

#include <fmt/core.h>

#include <algorithm>

#include "cluster/pool_basics.h"
#include "model/text.h"

namespace plimsoll {
namespace {

constexpr size_t kNodesPerGroup = 512;

std::string ForeignSign(const Labels& labels) {
  if (labels.Find("cloud.google.com/gke-nodepool")) return "GKE may create nodes that Plimsoll cannot see";
  if (labels.Find("kubernetes.azure.com/agentpool") || labels.Find("agentpool")) {
    return "AKS may create nodes that Plimsoll cannot see";
  }
  if (labels.Get("eks.amazonaws.com/compute-type") == "fargate") return "Fargate creates a node for each pod";
  return {};
}

void NoteMemory(const Node& node, SeenTypes& seen) {
  const std::string type(node.labels.Get(label::kInstanceType));
  // A node that has only just registered may not have reported its size.
  if (type.empty() || node.allocatable.memory <= 0) return;
  SeenMemory& most = seen[type];
  if (node.allocatable.memory > most.allocatable) {
    most = {node.capacity.memory, node.allocatable.memory, type.substr(0, type.find('.'))};
  }
}

}  // namespace

void LiveShapes::Put(uint64_t key, const NodeState& state, const Snapshot& snapshot) {
  Erase(key);
  std::vector<Taint> taints = state.node->taints;
  if (const NodePool* node_pool = snapshot.node_pools.Find(state.pool)) {
    std::erase_if(taints, [&](const Taint& taint) {
      return std::ranges::find(node_pool->nodes.startup_taints, taint) != node_pool->nodes.startup_taints.end();
    });
  }
  Pool pool = NewPool(*snapshot.policy, state.pool, Pool::Source::kLive, taints);
  auto [chunk, end] = chunks_.equal_range(state.pool);
  chunk = std::find_if(chunk, end, [&](const auto& each) {
    return each.second.nodes.size() < kNodesPerGroup && each.second.pool.taints == pool.taints;
  });
  if (chunk == end) chunk = chunks_.emplace(state.pool, Chunk());
  chunk->second.pool = std::move(pool);
  chunk->second.nodes.insert(key);
  chunk->second.group = nullptr;
  chunk_of_[key] = &chunk->second;
  dirty_ = true;
}

void LiveShapes::Erase(uint64_t key) {
  const auto found = chunk_of_.find(key);
  if (found == chunk_of_.end()) return;
  found->second->nodes.erase(key);
  found->second->group = nullptr;
  chunk_of_.erase(found);
  dirty_ = true;
}

void LiveShapes::Build(Chunk& chunk, const Snapshot& snapshot, std::span<const Daemon> daemons) {
  std::vector<const NodeState*> states;
  states.reserve(chunk.nodes.size());
  for (const uint64_t key : chunk.nodes) states.push_back(snapshot.nodes.Find(key));
  std::ranges::sort(states, {}, [](const NodeState* state) {
    return std::tie(state->node->accelerator.count, state->node->allocatable.memory, state->node->name);
  });
  std::vector<std::shared_ptr<const Machine>> machines;
  std::vector<Shape> shapes;
  chunk.seen.clear();
  chunk.foreign_sign.clear();
  chunk.from_karpenter = false;
  for (const NodeState* state : states) {
    const Node& node = *state->node;
    Shape& shape = shapes.emplace_back(Shape{
        .allocatable = node.allocatable, .price = state->price, .position = static_cast<uint32_t>(machines.size())});
    // A device that is unhealthy drops out of allocatable for a while, but the node still has it.
    for (const auto& [name, amount] : node.capacity.others) {
      if (!IsBytes(name)) shape.allocatable.Set(name, amount);
    }
    machines.push_back(state->node);
    if (chunk.foreign_sign.empty()) chunk.foreign_sign = ForeignSign(node.labels);
    if (!node.labels.Find(label::kNodePool)) continue;
    chunk.from_karpenter = true;
    NoteMemory(node, chunk.seen);
  }
  const auto index = std::make_shared<const MachineIndex>(std::move(machines), true);
  chunk.group = std::make_shared<const ShapeGroup>(chunk.pool, index, std::move(shapes), daemons);
}

std::set<std::string> LiveShapes::Rebuild(Snapshot& snapshot, std::span<const Daemon> daemons, bool daemons_changed) {
  std::set<std::string> touched;
  for (auto& [name, chunk] : chunks_) {
    if (!chunk.group) {
      Build(chunk, snapshot, daemons);
      touched.insert(name);
    } else if (daemons_changed) {
      chunk.group = chunk.group->WithDaemons(daemons);
    }
  }
  std::erase_if(chunks_, [](const auto& each) { return each.second.nodes.empty(); });
  dirty_ = false;

  std::erase_if(touched, [&](const std::string& name) {
    SeenTypes seen;
    for (auto [chunk, end] = chunks_.equal_range(name); chunk != end; ++chunk) MergeSeenTypes(chunk->second.seen, seen);
    const SeenTypes* before = snapshot.seen_types.Find(name);
    if (before != nullptr ? *before == seen : seen.empty()) return true;
    snapshot.seen_types.Edit(KeyOf("", name)) = seen;
    if (seen.empty()) snapshot.seen_types.Erase(KeyOf("", name));
    return false;
  });
  return touched;
}

void LiveShapes::AddGroups(Inventory::Groups& groups) const {
  for (const auto& entry : chunks_) groups.push_back(entry.second.group);
}

std::string LiveShapes::ForeignAutoscaler(const Snapshot& snapshot) const {
  for (const auto& [name, chunk] : chunks_) {
    if (!chunk.foreign_sign.empty()) return chunk.foreign_sign;
    if (chunk.from_karpenter && snapshot.node_pools.empty()) {
      return fmt::format("nodes come from NodePool {}, but no NodePool has been seen", Quoted(name));
    }
  }
  return {};
}

}  // namespace plimsoll
