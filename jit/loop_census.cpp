#include "jit/loop_census.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <tuple>

namespace lanewise::jit {
namespace {

/// Visits the loops of every function, each before those inside it.
void forEachLoop(llvm::Module &module, llvm::function_ref<void(llvm::Loop &)> visit) {
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    for (llvm::Loop *loop : loops.getLoopsInPreorder())
      visit(*loop);
  }
}

const llvm::DILocation *recordedStart(const llvm::MDNode *properties) {
  if (properties)
    for (const llvm::MDOperand &property : properties->operands())
      if (const auto *start = llvm::dyn_cast_or_null<llvm::DILocation>(property))
        return start;
  return nullptr;
}

const llvm::DILocation *firstPlaceIn(const llvm::BasicBlock &block) {
  for (const llvm::Instruction &instruction : block)
    if (instruction.getDebugLoc() && instruction.getDebugLoc().getLine())
      return instruction.getDebugLoc();
  llvm::DISubprogram *scope = block.getParent()->getSubprogram();
  return scope ? llvm::DILocation::get(scope->getContext(), scope->getLine(), 0, scope) : nullptr;
}

const llvm::DILocation *startOf(const llvm::Loop &loop) {
  const llvm::DILocation *start = recordedStart(loop.getLoopID());
  return start ? start : firstPlaceIn(*loop.getHeader());
}

/// Visits the loops that have several entries, of which `LoopInfo` knows nothing.
void forEachIrreducibleLoop(
    llvm::Module &module,
    llvm::function_ref<void(const llvm::Cycle &, const llvm::DILocation &start)> visit) {
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    llvm::CycleInfo cycles;
    cycles.compute(function);
    llvm::SmallVector<const llvm::Cycle *> pending(cycles.toplevel_cycles());
    while (!pending.empty()) {
      const llvm::Cycle *cycle = pending.pop_back_val();
      llvm::append_range(pending, cycle->children());
      if (cycle->isReducible())
        continue;
      const llvm::DILocation *start = nullptr;
      for (const llvm::BasicBlock *block : cycle->blocks())
        if (!start && cycles.getCycle(block) == cycle)
          start = recordedStart(block->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop));
      if (!start)
        start = firstPlaceIn(*cycle->getHeader());
      if (start)
        visit(*cycle, *start);
    }
  }
}

void setStart(llvm::Loop &loop, llvm::DILocation *start) {
  llvm::SmallVector<llvm::Metadata *> properties{nullptr, start};
  if (const llvm::MDNode *old = loop.getLoopID()) {
    for (const llvm::MDOperand &property : llvm::drop_begin(old->operands()))
      if (!llvm::isa_and_nonnull<llvm::DILocation>(property))
        properties.push_back(property);
  } else {
    // Latches that disagree, or one that also closes an inner loop, must keep what they have.
    llvm::SmallVector<llvm::BasicBlock *> latches;
    loop.getLoopLatches(latches);
    if (llvm::any_of(latches, [](const llvm::BasicBlock *latch) {
          return latch->getTerminator()->hasMetadata(llvm::LLVMContext::MD_loop);
        }))
      return;
  }
  // SimplifyCFG drops loop metadata that holds nothing but locations.
  llvm::LLVMContext &context = start->getContext();
  if (properties.size() == 2)
    properties.push_back(llvm::MDNode::get(context, llvm::MDString::get(context, "lanewise.loop")));
  llvm::MDNode *identity = llvm::MDNode::getDistinct(context, properties);
  identity->replaceOperandWith(0, identity);
  loop.setLoopID(identity);
}

/// What is known about one loop after the passes.
struct Evidence {
  const vectorize::LoopRemark *remark = nullptr;
  /// Those of all the vectorized copies, since each may do another part of the work.
  std::vector<std::string> techniques;
  const LoopEvent *event = nullptr;
  bool survives = false;
};

/// Among the copies of a loop the widest speaks for all, then one that runs inside vector code.
unsigned rank(const vectorize::LoopRemark &remark) {
  if (remark.vectorized())
    return 2 + remark.width;
  return remark.refusal == vectorize::Refusal::OtherLoopChosen ? 1 : 0;
}

void adopt(LoopReport &loop, const vectorize::LoopRemark &remark) {
  loop.vectorized = remark.vectorized();
  loop.width = remark.width;
  loop.interleave = remark.interleave;

  loop.code = loop.vectorized ? "" : nameOf(remark.refusal);
  loop.reason = remark.reason;
  loop.hint = remark.hint;
  loop.plan = remark.plan;
  loop.planGraph = remark.planGraph;
}

void refuse(LoopReport &loop, std::string code, std::string reason, std::string hint = {}) {
  loop.code = std::move(code);
  loop.reason = std::move(reason);
  loop.hint = std::move(hint);
}

void judge(LoopReport &loop, const Evidence &evidence, const PipelineOptions &options) {
  using enum LoopEvent::Kind;
  const LoopEvent *event = evidence.event;
  const auto happened = [&](LoopEvent::Kind kind) { return event && event->kind == kind; };
  if (evidence.remark) {
    adopt(loop, *evidence.remark);
    loop.techniques = evidence.techniques;
  } else if (happened(Vectorized)) {
    loop.vectorized = true;
    loop.width = event->width;
    loop.interleave = event->interleave;
  } else if (happened(NotVectorized)) {
    refuse(loop, "llvm-refused", "LLVM says: " + event->detail, "try vectorizer=own");
  } else if (evidence.survives && options.vectorizer == Vectorizer::None) {
    refuse(loop, "disabled", "vectorization is off", "set vectorizer=own");
  } else if (evidence.survives && !options.vectorizeLoops) {
    refuse(loop, "disabled", "loop vectorization is off", "take loop out of the option disable");
  } else if (evidence.survives && options.vectorizer == Vectorizer::Llvm) {
    refuse(loop, "llvm-refused", "LLVM's vectorizer looks only at innermost loops of a plain form",
           "try vectorizer=own");
  } else if (evidence.survives && options.stopAfter) {
    refuse(loop, "disabled", "the passes stopped before they reached it", "raise stop-after");
  } else if (evidence.survives) {
    refuse(loop, "control-flow", "the loop's form kept it from reaching the vectorizer",
           "give it one entry, and no computed goto");
  } else if (happened(BecameCall)) {
    refuse(loop, "library-call", "replaced by " + event->detail);
  } else if (happened(Unrolled)) {
    refuse(loop, "unrolled", "unrolled completely, since it has few iterations");
  } else {
    refuse(loop, "removed",
           "its result is computed without a loop or is never used, or it runs at most once");
  }
}

} // namespace

LoopCensus::LoopCensus(llvm::Module &module, const Translation &translation)
    : hasLines_(translation.hasLines) {
  forEachIrreducibleLoop(module, [&](const llvm::Cycle &cycle, const llvm::DILocation &start) {
    enrol(start, *cycle.getHeader(), cycle.getDepth(), llvm::to_vector(cycle.blocks()),
          translation.fromIr);
  });
  forEachLoop(module, [&](llvm::Loop &loop) {
    const llvm::DILocation *start = startOf(loop);
    if (!start)
      return;
    const auto [line, column] =
        enrol(*start, *loop.getHeader(), loop.getLoopDepth(), loop.getBlocks(), translation.fromIr);
    setStart(loop, llvm::DILocation::get(start->getContext(), line, column, start->getScope(),
                                         start->getInlinedAt()));
  });
  enrolStatements(translation.statements);
}

LoopCensus::Place LoopCensus::enrol(const llvm::DILocation &start, const llvm::BasicBlock &header,
                                    unsigned depth, llvm::ArrayRef<llvm::BasicBlock *> blocks,
                                    bool fromIr) {
  const std::size_t position = loops_.size();
  LoopReport &report = loops_.emplace_back();
  report.function = llvm::GlobalValue::dropLLVMManglingEscape(header.getParent()->getName());
  llvm::SmallString<128> file = start.getFilename();
  if (llvm::sys::path::is_absolute(start.getDirectory()))
    llvm::sys::path::make_absolute(start.getDirectory(), file);
  report.file = file.str();
  report.line = start.getLine();
  report.column = start.getColumn();
  report.depth = depth - 1;
  if (fromIr)
    report.header = header.getName();

  // Inner loops come later, and claim their own instructions.
  for (const llvm::BasicBlock *block : blocks)
    for (const llvm::Instruction &instruction : *block)
      if (const llvm::DebugLoc &at = instruction.getDebugLoc(); at && at.getLine())
        bodies_[{at.getLine(), at.getCol()}] = position;
  // Loops from one macro, or from two files, can share a line and a column.
  Place place{report.line, report.column};
  while (!starts_.try_emplace(place, position).second)
    ++place.second;
  return place;
}

/// Gives each loop its statement's place, and adds the statements for which Clang made no loop.
void LoopCensus::enrolStatements(std::span<const LoopStatement> statements) {
  std::multimap<Place, std::size_t> unclaimed;
  for (const auto [position, loop] : llvm::enumerate(loops_))
    unclaimed.emplace(Place{loop.line, loop.column}, position);
  for (const LoopStatement &statement : statements) {
    const auto [match, last] = unclaimed.equal_range(statement.start);
    if (statement.collapsed) {
      refuse(loops_.emplace_back(statement.loop),
             std::string(nameOf(vectorize::Refusal::OtherLoopChosen)),
             "its pragma collapses it into the loop around it");
    } else if (match == last) {
      refuse(loops_.emplace_back(statement.loop), "removed",
             "it never repeats, or nothing calls its function");
    } else {
      loops_[match->second] = statement.loop;
      unclaimed.erase(match);
    }
  }
}

std::optional<std::size_t> LoopCensus::find(Place place) const {
  for (const auto *index : {&starts_, &bodies_})
    if (const auto found = index->find(place); found != index->end())
      return found->second;
  return std::nullopt;
}

std::vector<LoopReport> LoopCensus::conclude(llvm::Module &module,
                                             std::span<const vectorize::LoopRemark> remarks,
                                             std::span<const LoopEvent> events,
                                             const PipelineOptions &options) const {
  std::vector<LoopReport> loops = loops_;
  std::vector<Evidence> evidence(loops.size());
  for (const LoopEvent &event : events)
    if (const auto position = find({event.line, event.column}))
      if (const LoopEvent *&best = evidence[*position].event; !best || event.kind > best->kind)
        best = &event;
  // A loop that has lost its metadata is known only by a guess, which a pass's own word outweighs.
  forEachLoop(module, [&](const llvm::Loop &loop) {
    if (const llvm::DILocation *start = startOf(loop))
      if (const auto position = find({start->getLine(), start->getColumn()}))
        evidence[*position].survives |=
            recordedStart(loop.getLoopID()) || !evidence[*position].event;
  });
  forEachIrreducibleLoop(module, [&](const llvm::Cycle &, const llvm::DILocation &start) {
    if (const auto position = find({start.getLine(), start.getColumn()}))
      evidence[*position].survives = true;
  });

  // The passes can make a loop where the source has none, as from recursion.
  std::map<Place, std::size_t> made;
  for (const vectorize::LoopRemark &remark : remarks) {
    const Place place{remark.line, remark.column};
    std::optional<std::size_t> position = find(place);
    if (!position)
      position = made.try_emplace(place, loops.size()).first->second;
    if (*position == loops.size()) {
      LoopReport &loop = loops.emplace_back();
      std::tie(loop.function, loop.file) = std::tie(remark.function, remark.file);
      std::tie(loop.line, loop.column) = place;
      evidence.emplace_back();
    }
    if (const auto *&best = evidence[*position].remark; !best || rank(remark) > rank(*best))
      best = &remark;
    for (const std::string &technique : remark.techniques)
      if (!llvm::is_contained(evidence[*position].techniques, technique))
        evidence[*position].techniques.push_back(technique);
  }

  for (auto [loop, known] : llvm::zip_equal(loops, evidence))
    if (loop.code.empty())
      judge(loop, known, options);
  std::ranges::sort(loops, {}, [](const LoopReport &loop) {
    return std::tie(loop.file, loop.line, loop.column, loop.depth);
  });
  if (!hasLines_)
    for (LoopReport &loop : loops)
      loop.line = loop.column = 0;
  return loops;
}

std::vector<RewriteReport>
LoopCensus::conclude(std::span<const vectorize::RewriteRemark> remarks) const {
  std::vector<RewriteReport> rewrites;
  for (const vectorize::RewriteRemark &remark : remarks)
    rewrites.push_back({remark.pass, remark.function, remark.file, hasLines_ ? remark.line : 0,
                        hasLines_ ? remark.column : 0, remark.subject, remark.isApplied(),
                        remark.width, remark.techniques, remark.code, remark.reason, remark.hint});
  const auto key = [](const RewriteReport &rewrite) {
    return std::tie(rewrite.file, rewrite.line, rewrite.column, rewrite.function, rewrite.pass,
                    rewrite.subject, rewrite.code, rewrite.width, rewrite.techniques);
  };
  std::ranges::sort(rewrites, {}, key);
  rewrites.erase(std::ranges::unique(rewrites, {}, key).begin(), rewrites.end());
  return rewrites;
}

} // namespace lanewise::jit
