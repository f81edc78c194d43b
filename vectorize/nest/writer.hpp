// Writes a candidate: a new plan that runs the statements of a nest in another order. The nest
// stays as it is, and the builder hoists and shares what floats.
//
// A loop may be jammed. What is inside it is then written for several *rows* side by side:
//
//     for i                         for i by 2
//       s = 0                         s0 = 0, s1 = 0
//       for k                         for k
//         s += a[i][k] * b[k]           s0 += a[i][k] * b[k], s1 += a[i + 1][k] * b[k]
//       c[i] = s                      c[i] = s0, c[i + 1] = s1
//
// What the dependence test has learnt goes along as alias scopes, one for each array and one for
// each row, so that the loop vectorizer need not guard it again.
#pragma once

#include "vectorize/nest/nest.hpp"

#include <map>

namespace lanewise::vectorize::nest {

/// How to write a loop, and what to tell the loop vectorizer about it.
struct Traits {
  /// So many iterations of a parallel loop run side by side. No inner range may depend on them.
  unsigned jammed = 1;
  /// So many iterations of an innermost loop run in each.
  unsigned unrolled = 1;
  /// Whether this copy speaks for the source loop in the report.
  bool isReported = true;
  bool staysScalar = false;
  bool isRequested = false;
  /// Whether an unknown stride is that from one row to the next.
  bool goesAcrossRows = false;
  bool isIndependent = false;
  /// Zero leaves the choice to the cost model.
  unsigned width = 0;
  unsigned interleave = 0;
  /// For a part of a loop, the iterations that it is priced at.
  unsigned expected = 0;
  llvm::SmallVector<llvm::StringRef, 2> techniques;
};

llvm::MDNode *tagFor(const llvm::Loop &source, const Traits &traits, bool mayUnroll = true);

class Writer {
public:
  using Body = llvm::function_ref<void()>;
  using Iteration = llvm::function_ref<void(Recipe *counter)>;

  struct Range {
    Recipe *first;
    Recipe *end;
    /// The length that it is priced at.
    unsigned expected;
    /// The most iterations, or zero if that is not known.
    unsigned limit = 0;
    bool mayBeEmpty = false;
    /// Whether its length is a multiple of what is jammed or unrolled.
    bool isWhole = false;
  };

  /// What a schedule has set for one loop.
  struct Setting : Traits {
    /// In place of the loop's own.
    std::optional<Range> range;
    /// Inside `tile`: the present tile, and the range that it is part of.
    Range tile{};
    Range whole{};
  };

  explicit Writer(Nest &nest);

  Setting &operator[](const Recipe *loop) { return settings[counterOf(loop)]; }
  Range rangeOf(const Recipe *loop);

  // Values, in the first row. Arguments are recipes of the nest.

  Recipe *valueOf(Recipe *value);
  void bind(const Recipe *source, Recipe *written) { rows_.front().values[source] = written; }
  void eachRow(Body body);
  /// Forgets what `body` binds, but returns what `variables` are at its end, for all rows.
  Recipes scoped(llvm::ArrayRef<Recipe *> variables, Body body);

  // Structure.

  void write(Statements statements);
  /// Gives the phis of a loop their initial values.
  void start(Recipe *loop);
  /// A loop with its own body, from the present values of its phis on.
  void run(Recipe *loop);
  /// Puts each loop inside the one before it, and the body inside the last.
  void repeat(llvm::ArrayRef<Recipe *> loops, Body body);
  /// A loop over tiles of the range of `loop`, which in the body covers one tile.
  void tile(const Recipe *loop, Recipe *size, Body body);
  void tile(const Recipe *loop, unsigned size, Body body) { tile(loop, build.index(size), body); }
  /// A loop that the source does not have, at the place of one that it does.
  void count(const Recipe *loop, const Traits &traits, const Range &range, Iteration iteration) {
    iterate(loop, traits, range, build.index(1), {}, iteration);
  }
  /// Of what the body binds, only `variables` last.
  void when(Recipe *condition, llvm::ArrayRef<Recipe *> variables, Body body);

  // Each value may have a buffer on the stack, with an element for each iteration in the tiles of
  // some loops. The last of them has unit stride.

  void save(Recipe *value, llvm::ArrayRef<Recipe *> loops);
  Recipe *restore(const Recipe *value, llvm::ArrayRef<Recipe *> loops, bool floats = false);

  /// Where lengths come at run time, the nest is to run as scalar code unless the product of these
  /// loops' is this large.
  void needs(llvm::ArrayRef<Recipe *> loops, unsigned iterations) {
    leastWork.emplace_back(loops, iterations);
  }
  /// Completes the plan.
  void finish();

  Nest &nest;
  Plan plan;
  Builder build;
  /// By counter.
  std::map<const Recipe *, Setting> settings;
  /// Values that are saved for good, with their loops. `valueOf` restores them.
  llvm::DenseMap<const Recipe *, Recipes> saved;
  /// For every loop that is written, besides its own traits.
  bool isReported = true;
  bool isDistributed = false;
  /// Each list of loops, with what it needs.
  llvm::SmallVector<std::pair<Recipes, unsigned>, 2> leastWork;
  /// If not zero, the source's loops are vectorized with this interleave. Otherwise they stay
  /// scalar, since only odd input fails the guard.
  unsigned fallbackInterleave = 0;
  /// Of all loops.
  llvm::SmallSetVector<llvm::StringRef, 4> techniques;

private:
  struct Row {
    llvm::DenseMap<const Recipe *, Recipe *> values;
    /// Its own alias scope, and those of the other rows.
    llvm::MDNode *scope = nullptr;
    llvm::MDNode *apartFrom = nullptr;
  };

  void bindAll(llvm::ArrayRef<Recipe *> variables, llvm::ArrayRef<Recipe *> values);
  void iterate(const Recipe *loop, const Traits &traits, const Range &range, Recipe *step,
               llvm::ArrayRef<Recipe *> variables, Iteration iteration);
  void repeat(Recipe *loop, llvm::ArrayRef<Recipe *> variables, Body body);
  std::vector<Row> declareScopes(unsigned count);
  Recipe *copy(const Recipe *recipe);
  Details scopedDetails(Details details, const Row *array) const;
  Recipe *slotOf(const Recipe *value, llvm::ArrayRef<Recipe *> loops);

  Row outermost_;
  llvm::MutableArrayRef<Row> rows_;
  std::vector<Row> arrays_;
  llvm::MapVector<const Recipe *, Recipe *> buffers_;
};

} // namespace lanewise::vectorize::nest
