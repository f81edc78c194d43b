#include "vectorize/block/bytes/network.hpp"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/Constant.h>

using namespace llvm;

namespace lanewise::vectorize::bytes {

constexpr unsigned paidStamp = ~0U;

int Network::add(Node node) {
  const size_t hash =
      hash_combine(node.kind, node.size, node.source, node.offset, node.operation.code,
                   hash_combine_range(node.inputs), hash_combine_range(node.bytes));
  // The map keeps the highest keys for itself.
  auto &alike = byHash_[hash >> 1];
  for (const int other : alike)
    if (nodes_[other].isSameAs(node))
      return other;
  if (!node.inputs.empty())
    node.isInvariant = (!node.operation.amount || isa<Constant>(node.operation.amount)) &&
                       all_of(node.inputs, [&](int input) { return nodes_[input].isInvariant; });
  alike.push_back(nodes_.size());
  nodes_.push_back(std::move(node));
  stamps_.push_back(0);
  return alike.back();
}

int Network::constant(const ByteMap &bytes) {
  Node node{
      .kind = Node::Kind::Constant, .size = static_cast<int>(bytes.size()), .isInvariant = true};
  for (size_t period = 1; node.bytes.empty(); period *= 2) {
    ByteMap pattern(period);
    const bool repeats = all_of(enumerate(bytes), [&](const auto &entry) {
      Byte &known = pattern[entry.index() % period];
      if (entry.value().isConstant() && !known.isConstant())
        known = entry.value();
      return !entry.value().isConstant() || known == entry.value();
    });
    for (size_t position = 0; repeats && position < bytes.size(); ++position)
      node.bytes.push_back(static_cast<std::int8_t>(pattern[position % period].index));
  }
  return add(std::move(node));
}

double Network::visit(int node, unsigned stamp) {
  if (stamps_[node] >= stamp)
    return 0;
  stamps_[node] = stamp;
  double total = nodes_[node].weight * (nodes_[node].isInvariant ? 0.1 : 1);
  for (const int input : nodes_[node].inputs)
    total += visit(input, stamp);
  return total;
}

double Network::priceOf(int node) { return visit(node, ++visits_); }

int Network::pay(int node) {
  paid_ += visit(node, paidStamp);
  return node;
}

} // namespace lanewise::vectorize::bytes
