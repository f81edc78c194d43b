#include "vectorize/nest/nest.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

using namespace llvm;

namespace lanewise::vectorize::nest {

const SCEV *Index::stepOf(const Node *counter) const {
  const auto *term = find_if(terms, [&](const Term &term) { return term.counter == counter; });
  return term == terms.end() ? nullptr : term->step;
}

void Nest::replace(const Node *node, Node *replacement) {
  for (Node &user : nodes_)
    std::ranges::replace(user.operands, node, replacement);
}

const SCEV *Nest::constant(std::int64_t value) const {
  ScalarEvolution &evolution = analyses.evolution;
  return evolution.getConstant(Type::getInt64Ty(evolution.getContext()), value, /*isSigned=*/true);
}

Node *Nest::outside(Value *value) {
  return add({.kind = Kind::Outside, .type = value->getType(), .origin = value});
}

Node *Nest::valueOf(Index index) {
  return add({.kind = Kind::Index, .type = index.start->getType(), .index = std::move(index)});
}

Node *Nest::operation(Type *type, Nodes operands, Node::Compute compute) {
  return add({.kind = Kind::Operation,
              .type = type,
              .operands = std::move(operands),
              .compute = std::move(compute)});
}

Node *Nest::binary(Instruction::BinaryOps opcode, Node *left, Node *right) {
  return operation(left->type, {left, right}, [=](IRBuilderBase &ir, ArrayRef<Value *> values) {
    return ir.CreateBinOp(opcode, values[0], values[1]);
  });
}

Node *Nest::intrinsic(Intrinsic::ID id, Node *left, Node *right) {
  return operation(left->type, {left, right}, [=](IRBuilderBase &ir, ArrayRef<Value *> values) {
    return ir.CreateBinaryIntrinsic(id, values[0], values[1]);
  });
}

Node *Nest::compare(CmpInst::Predicate predicate, Node *left, Node *right) {
  return operation(Type::getInt1Ty(left->type->getContext()), {left, right},
                   [=](IRBuilderBase &ir, ArrayRef<Value *> values) {
                     return ir.CreateICmp(predicate, values[0], values[1]);
                   });
}

Node *Nest::select(Node *condition, Node *taken, Node *otherwise) {
  return operation(taken->type, {condition, taken, otherwise},
                   [](IRBuilderBase &ir, ArrayRef<Value *> values) {
                     return ir.CreateSelect(values[0], values[1], values[2]);
                   });
}

Node *Nest::newCounter() { return add({.kind = Kind::Counter, .type = constant(0)->getType()}); }

Node *Nest::emptyCopy(const Node *loop) {
  return add({.kind = Kind::Loop,
              .operands = loop->operands,
              .counter = loop->counter,
              .traits = loop->traits});
}

Node *Nest::branch(Node *condition, Nodes body) {
  return add({.kind = Kind::If, .operands = {condition}, .body = std::move(body)});
}

Node *Nest::result(Node *region, Node *value, Node *skipped) {
  Node *result = add({.kind = Kind::Result, .type = value->type, .operands = {value}});
  if (skipped)
    result->operands.push_back(skipped);
  region->results.push_back(result);
  return result;
}

Node *Nest::buffer(Type *element, ArrayRef<Extent> extents) {
  Node *load = add({.kind = Kind::Load, .type = element, .array = arrays++});
  std::int64_t bytes = load->bytes();
  for (const Extent &extent : reverse(extents)) {
    load->index.terms.push_back({extent.counter, constant(bytes)});
    load->index.terms.push_back({extent.origin, constant(-bytes)});
    bytes *= extent.count;
  }
  BasicBlock &entry = source.getHeader()->getParent()->getEntryBlock();
  IRBuilder<> ir(&entry, entry.begin());
  AllocaInst *memory = ir.CreateAlloca(ArrayType::get(ir.getInt8Ty(), bytes), nullptr, "tile");
  constexpr unsigned lineBytes = 64;
  memory->setAlignment(Align(lineBytes));
  buffers.push_back(memory);
  load->index.start = analyses.evolution.getSCEV(memory);
  return load;
}

Node *Nest::orderedLoad(const Node *access) {
  Node *load = add(*access);
  load->kind = Kind::Load;
  load->operands.clear();
  load->isOrdered = true;
  return load;
}

Node *Nest::storeTo(const Node *access, Node *value) {
  Node *store = orderedLoad(access);
  store->kind = Kind::Store;
  store->operands = {value};
  return store;
}

Nodes statementsIn(ArrayRef<Node *> body) {
  Nodes statements;
  for (Node *statement : body) {
    statements.push_back(statement);
    append_range(statements, statementsIn(statement->body));
  }
  return statements;
}

Nodes statementsIn(ArrayRef<Node *> body, Kind kind) {
  Nodes statements = statementsIn(body);
  erase_if(statements, [&](const Node *statement) { return !statement->is(kind); });
  return statements;
}

SetVector<Node *> reachedFrom(ArrayRef<Node *> nodes, function_ref<bool(const Node *)> stops) {
  SetVector<Node *> reached(nodes.begin(), nodes.end());
  for (size_t next = 0; next < reached.size(); ++next) {
    const Node *node = reached[next];
    if (stops && stops(node))
      continue;
    for (const Nodes *list : {&node->operands, &node->body, &node->phis, &node->results})
      reached.insert_range(*list);
    for (const Index::Term &term : node->index.terms)
      reached.insert(term.counter);
  }
  return reached;
}

bool dependsOn(Node *node, Node *other) { return reachedFrom({node}).contains(other); }

Nodes nested(ArrayRef<Node *> loops, Nodes body) {
  for (Node *loop : reverse(loops))
    loop->body = std::exchange(body, {loop});
  return body;
}

} // namespace lanewise::vectorize::nest
