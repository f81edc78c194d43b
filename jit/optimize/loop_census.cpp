#include "jit/optimize/loop_census.hpp"

#include "jit/optimize/loop_tags.hpp"

#include "vectorize/threads/threads.hpp"
#include <llvm/ADT/SmallString.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <limits>

namespace lanewise::jit {
namespace {

/// The function in whose text the loop is. Copies of that function have other names in the IR.
llvm::StringRef authorOf(const IrLoop &loop) {
  return loop.start->getScope()->getSubprogram()->getName();
}

/// Clang names each block for what it is a part of.
bool isPartOf(const IrLoop &loop, std::initializer_list<llvm::StringRef> constructs) {
  return llvm::any_of(constructs, [&](llvm::StringRef construct) {
    return loop.header->getName().starts_with(construct);
  });
}

/// Finds the statement that an IR loop comes from. A macro gives many statements one place, and
/// `omp simd if` or a copy of the function gives one statement many loops.
class Statements {
public:
  explicit Statements(std::span<const LoopStatement> statements) : statements_(statements) {
    for (const auto [position, statement] : llvm::enumerate(statements)) {
      // LLVM records a column that is too large as unknown.
      const auto [line, column] = statement.start;
      const bool fits = column <= std::numeric_limits<std::uint16_t>::max();
      if (!statement.collapsed)
        byStart_.emplace(Start{statement.loop.function, line, fits ? column : 0}, position);
    }
  }

  /// For a loop that says where it starts.
  std::optional<std::size_t> claimAt(const IrLoop &loop) { return claim(loop, startOf(loop)); }

  /// For one that does not: Clang drops the tag of a `continue` that ends a loop's body.
  std::optional<std::size_t> claimBefore(const IrLoop &loop) {
    const auto earlier = llvm::make_range(byStart_.lower_bound({authorOf(loop), 0, 0}),
                                          byStart_.upper_bound(startOf(loop)));
    for (const auto &[start, position] : llvm::reverse(earlier))
      if (!isClaimed(loop, position))
        return claim(loop, start);
    return std::nullopt;
  }

private:
  /// A function, a line and a column.
  using Start = std::tuple<llvm::StringRef, unsigned, unsigned>;

  static Start startOf(const IrLoop &loop) {
    return {authorOf(loop), loop.start->getLine(), loop.start->getColumn()};
  }

  [[nodiscard]] bool isClaimed(const IrLoop &loop, std::size_t position) const {
    return claimed_.contains({loop.header->getParent(), position});
  }

  std::optional<std::size_t> claim(const IrLoop &loop, const Start &start) {
    const auto [first, last] = byStart_.equal_range(start);
    if (first == last)
      return std::nullopt;
    const auto fit = [&](const auto &entry) {
      const LoopReport &written = statements_[entry.second].loop;
      return std::tuple(written.file == loop.start->getFilename(), !isClaimed(loop, entry.second),
                        written.depth == loop.depth);
    };
    const std::size_t position = std::ranges::max_element(first, last, {}, fit)->second;
    claimed_.emplace(loop.header->getParent(), position);
    return position;
  }

  std::span<const LoopStatement> statements_;
  std::multimap<Start, std::size_t> byStart_;
  std::set<std::pair<const llvm::Function *, std::size_t>> claimed_;
};

/// For a loop that has no statement: one in IR or a system header, or one made with `goto`.
LoopReport reportOn(const IrLoop &loop, bool fromIr) {
  LoopReport report;
  report.function =
      loop.start->getInlinedAt() || !fromIr
          ? authorOf(loop)
          : llvm::GlobalValue::dropLLVMManglingEscape(loop.header->getParent()->getName());
  llvm::SmallString<128> file = loop.start->getFilename();
  if (llvm::sys::path::is_absolute(loop.start->getDirectory()))
    llvm::sys::path::make_absolute(loop.start->getDirectory(), file);
  report.file = file.str();
  report.line = loop.start->getLine();
  report.column = loop.start->getColumn();
  report.depth = loop.depth;
  if (fromIr)
    report.header = loop.header->getName();
  return report;
}

/// What is known about one loop after the passes.
struct Evidence {
  const vectorize::LoopRemark *remark = nullptr;
  /// Those of all the vectorized copies, since each may do another part of the work.
  std::vector<std::string> techniques;
  const LoopEvent *event = nullptr;
  bool survives = false;
};

/// Among the copies of a loop the widest speaks for all, then one that runs inside vector code or
/// has some.
unsigned rank(const vectorize::LoopRemark &remark) {
  if (remark.vectorized())
    return 2 + remark.width;
  return remark.refusal == vectorize::Refusal::OtherLoopChosen || remark.width > 1 ? 1 : 0;
}

void adopt(LoopReport &loop, const vectorize::LoopRemark &remark) {
  loop.vectorized = remark.vectorized();
  loop.width = remark.width;
  loop.interleave = remark.interleave;
  loop.scalarCycles = remark.scalarCycles;
  loop.cycles = remark.cycles;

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
  } else if (evidence.survives && options.quick) {
    refuse(loop, "disabled", "quick code is scalar",
           "set effort=full, or wait for the full code of effort=tiered");
  } else if (evidence.survives && options.vectorizer == Vectorizer::None) {
    refuse(loop, "disabled", "vectorization is off", "set vectorizer=own");
  } else if (evidence.survives && llvm::is_contained(options.disabled, "loop")) {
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
  if (!translation.fromIr) {
    completeClangsTags(module);
    for (const llvm::Function &function : module)
      if (function.getName().starts_with("_Z") && function.getSubprogram())
        plainNames_[function.getName().str()] = function.getSubprogram()->getName();
  }
  const std::vector<IrLoop> loops = findLoops(module);
  const std::vector<std::size_t> positions = enrol(loops, translation);
  std::map<Place, unsigned> depths;
  for (const auto [loop, position] : llvm::zip_equal(loops, positions)) {
    // The loops of one macro share a place.
    Place place = placeOf(*loop.start);
    auto &[file, line, column] = place;
    while (starts_.try_emplace(place, position).first->second != position)
      ++column;
    llvm::DILocation *start = llvm::DILocation::get(
        module.getContext(), line, column, loop.start->getScope(), loop.start->getInlinedAt());
    recordStart(loop, start);
    if (position < translation.statements.size()) {
      if (translation.statements[position].asksForThreads)
        addProperty(loop, vectorize::parallelPragmaTag);
      if (translation.statements[position].isIndependent)
        addProperty(loop, vectorize::parallelPromiseTag);
    }
    // Its branches identify a loop that loses its metadata.
    for (llvm::Instruction *branch : loop.branches)
      if (branch->getDebugLoc().get() == loop.start)
        branch->setDebugLoc(start);

    for (const llvm::BasicBlock *block : loop.blocks)
      for (const llvm::Instruction &instruction : *block)
        if (const llvm::DebugLoc &at = instruction.getDebugLoc(); at && at.getLine())
          if (unsigned &deepest = depths[placeOf(*at)]; deepest <= loop.depth) {
            deepest = loop.depth;
            bodies_[placeOf(*at)] = position;
          }
  }
}

std::string LoopCensus::nameOf(const std::string &symbol) const {
  const auto found = plainNames_.find(symbol);
  return found == plainNames_.end() ? symbol : found->second;
}

LoopCensus::Place LoopCensus::placeOf(const llvm::DILocation &location) {
  return {location.getFilename().str(), location.getLine(), location.getColumn()};
}

std::vector<std::size_t> LoopCensus::enrol(std::span<const IrLoop> loops,
                                           const Translation &translation) {
  for (const LoopStatement &statement : translation.statements)
    if (LoopReport &loop = loops_.emplace_back(statement.loop); statement.collapsed)
      refuse(loop, std::string(vectorize::nameOf(vectorize::Refusal::OtherLoopChosen)),
             "its pragma collapses it into the loop around it");
    else
      refuse(loop, "removed", "it never repeats, or nothing calls its function");

  Statements statements(translation.statements);
  std::vector<std::optional<std::size_t>> claims;
  for (const IrLoop &loop : loops)
    claims.push_back(loop.isTagged ? statements.claimAt(loop) : std::nullopt);

  // Without a statement, the nth loop at a place is the same in every copy of its function.
  using Origin = std::tuple<llvm::StringRef, llvm::StringRef, Place>;
  std::map<std::tuple<const llvm::Function *, const llvm::DILocation *, Origin>, unsigned> counts;
  std::map<std::pair<Origin, unsigned>, std::size_t> originals;
  std::vector<std::size_t> positions;
  for (auto [loop, claim] : llvm::zip_equal(loops, claims)) {
    if (!loop.isTagged && isPartOf(loop, {"for.", "while.", "do."}))
      claim = statements.claimBefore(loop);
    if (claim) {
      loops_[*claim] = translation.statements[*claim].loop;
      positions.push_back(*claim);
      continue;
    }
    const Origin origin{authorOf(loop), loop.start->getDirectory(), placeOf(*loop.start)};
    const unsigned nth = counts[{loop.header->getParent(), loop.start->getInlinedAt(), origin}]++;
    const auto [original, isFirst] = originals.try_emplace({origin, nth}, loops_.size());
    positions.push_back(original->second);
    if (isFirst)
      loops_.push_back(reportOn(loop, translation.fromIr));
    // Clang's own loops are for initializers, the arrays of reductions and atomic operations.
    if (!translation.fromIr &&
        isPartOf(loop, {"arrayinit.", "vla-init.", "omp.array", "atomic_op", "atomic_cont"}))
      unwritten_.insert(original->second);
  }
  return positions;
}

std::optional<std::size_t> LoopCensus::find(const Place &place) const {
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
    if (const auto position = find({event.file, event.line, event.column}))
      if (const LoopEvent *&best = evidence[*position].event; !best || event.kind > best->kind)
        best = &event;
  // A loop that has lost its metadata is known only by a guess, which a pass's own word outweighs.
  for (const IrLoop &loop : findLoops(module))
    if (const auto position = find(placeOf(*loop.start)))
      evidence[*position].survives |= loop.isTagged || !evidence[*position].event;

  // The passes can make a loop where the source has none, as from recursion.
  std::map<Place, std::size_t> made;
  for (const vectorize::LoopRemark &remark : remarks) {
    const Place place{remark.file, remark.line, remark.column};
    std::optional<std::size_t> position = find(place);
    if (!position)
      position = made.try_emplace(place, loops.size()).first->second;
    if (*position == loops.size()) {
      LoopReport &loop = loops.emplace_back();
      loop.function = nameOf(remark.function);
      std::tie(loop.file, loop.line, loop.column) = place;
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
  // The loops of one macro stay in the order in which they are written.
  std::multimap<Place, LoopReport> sorted;
  for (auto [position, loop] : llvm::enumerate(loops))
    if (Place place{loop.file, loop.line, loop.column}; !unwritten_.contains(position))
      sorted.emplace(std::move(place), std::move(loop));
  loops.clear();
  llvm::move(llvm::make_second_range(sorted), std::back_inserter(loops));
  if (!hasLines_)
    for (LoopReport &loop : loops)
      loop.line = loop.column = 0;
  return loops;
}

std::vector<RewriteReport>
LoopCensus::conclude(std::span<const vectorize::RewriteRemark> remarks) const {
  std::vector<RewriteReport> rewrites;
  for (const vectorize::RewriteRemark &remark : remarks)
    rewrites.push_back({remark.pass, nameOf(remark.function), remark.file,
                        hasLines_ ? remark.line : 0, hasLines_ ? remark.column : 0, remark.subject,
                        remark.isApplied(), remark.width, remark.techniques, remark.code,
                        remark.reason, remark.hint});
  const auto key = [](const RewriteReport &rewrite) {
    return std::tie(rewrite.file, rewrite.line, rewrite.column, rewrite.function, rewrite.pass,
                    rewrite.subject, rewrite.code, rewrite.width, rewrite.techniques);
  };
  std::ranges::sort(rewrites, {}, key);
  rewrites.erase(std::ranges::unique(rewrites, {}, key).begin(), rewrites.end());
  return rewrites;
}

} // namespace lanewise::jit
