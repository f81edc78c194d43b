#include "vectorize/plan/builder.hpp"
#include "vectorize/plan/masks.hpp"
#include "vectorize/plan/printer.hpp"
#include "vectorize/plan/ranges.hpp"
#include "vectorize/plan/verifier.hpp"

#include <gmock/gmock.h>
#include <llvm/IR/Argument.h>

#include <list>

namespace lanewise::vectorize {
namespace {

using llvm::CmpInst;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class PlanTest : public testing::Test {
public:
  Recipe *input(const char *name, llvm::Type *type) {
    return plan.liveIn(&arguments.emplace_back(type, name));
  }

  /// Adds up p[0] to p[x - 1].
  void buildSum() {
    loop = build.openLoop();
    Recipe *counter = build.phi(loop, build.zero(word));
    total = build.phi(loop, build.zero(word));
    element = build.load(word, build.offset(p, counter, 4));
    sum = build.add(total, element);
    total->addOperand(sum);
    counter->addOperand(build.add(counter, 1));
    build.breakIf(build.compare(CmpInst::ICMP_EQ, counter->operand(1), x));
    build.close();
    build.yield({build.result(loop, {sum})});
  }

  std::string fault() const { return toString(verifyPlan(plan)); }

  llvm::LLVMContext context;
  std::list<llvm::Argument> arguments;
  llvm::DataLayout layout;
  Plan plan{context};
  Builder build{plan, layout};
  llvm::Type *word = build.intType(32);
  Recipe *x = input("x", word);
  Recipe *y = input("y", word);
  Recipe *p = input("p", llvm::PointerType::get(context, 0));
  Recipe *m = input("m", build.intType(1));
  Recipe *n = input("n", build.intType(1));

  Recipe *loop = nullptr;
  Recipe *total = nullptr;
  Recipe *element = nullptr;
  Recipe *sum = nullptr;
};

using DefUse = PlanTest;

TEST_F(DefUse, RunsInBothDirectionsWithAnEntryForEachUse) {
  Recipe *square = build.mul(x, x);
  Recipe *shifted = build.add(square, x);
  EXPECT_THAT(shifted->operands(), ElementsAre(square, x));
  EXPECT_THAT(x->users(), UnorderedElementsAre(square, square, shifted));
  EXPECT_THAT(square->users(), ElementsAre(shifted));
}

TEST_F(DefUse, FollowsAChangedOperand) {
  Recipe *square = build.mul(x, x);
  square->setOperand(1, y);
  EXPECT_THAT(x->users(), ElementsAre(square));
  EXPECT_THAT(y->users(), ElementsAre(square));
}

TEST_F(DefUse, CountsAMaskAsAUseAndNotAsAnOperand) {
  Recipe *store = build.store(p, x, m);
  EXPECT_THAT(store->operands(), ElementsAre(p, x));
  EXPECT_THAT(m->users(), ElementsAre(store));
  store->setMask(build.boolean(true));
  EXPECT_EQ(store->mask(), nullptr);
  EXPECT_THAT(m->users(), IsEmpty());
}

TEST_F(DefUse, ReplacesAllUsesInOperandsAndMasks) {
  Recipe *store = build.store(p, m, m);
  m->replaceAllUsesWith(n);
  EXPECT_THAT(store->inputs(), ElementsAre(p, n, n));
  EXPECT_THAT(m->users(), IsEmpty());
  n->replaceAllUsesWith(n);
  EXPECT_THAT(n->users(), ElementsAre(store, store));
  EXPECT_EQ(fault(), "");
}

TEST_F(DefUse, PruningErasesADeadCycleAndKeepsWhatIsStored) {
  buildSum();
  build.moveBefore(sum);
  Recipe *unused = build.phi(loop, y);
  unused->addOperand(build.mul(unused, element));
  Recipe *store = build.store(p, element);
  plan.prune();
  EXPECT_EQ(unused->parent(), nullptr);
  EXPECT_THAT(y->users(), IsEmpty());
  EXPECT_THAT(element->users(), UnorderedElementsAre(sum, store));
  EXPECT_EQ(fault(), "");
}

using Building = PlanTest;

TEST_F(Building, SharesArithmeticAndNotLoads) {
  EXPECT_EQ(build.add(x, y), build.add(x, y));
  EXPECT_NE(build.load(word, p), build.load(word, p));
}

TEST_F(Building, HoistsOnlyWhatCannotTrap) {
  loop = build.openLoop();
  EXPECT_EQ(build.mul(x, y)->parent(), plan.root());
  EXPECT_EQ(build.binary(Op::UDiv, x, 3)->parent(), plan.root());
  EXPECT_EQ(build.binary(Op::UDiv, x, y)->parent(), loop);
  EXPECT_EQ(build.binary(Op::SDiv, x, -1)->parent(), loop);
}

TEST_F(Building, DoesNotShareAValueFromAClosedBranch) {
  Recipe *inside = nullptr;
  build.when(m, {}, [&] {
    inside = build.add(x, y);
    return Recipes();
  });
  EXPECT_NE(build.add(x, y), inside);
}

TEST_F(Building, Folds) {
  EXPECT_EQ(build.add(build.add(x, 2), -2), x);
  EXPECT_EQ(build.resize(build.resize(x, 64), 32), x);
  EXPECT_EQ(build.extract(build.splat(x, 8), 5U), x);
  EXPECT_EQ(build.extract(build.reversed(build.vectorOf({x, y})), 0U), y);
  EXPECT_EQ(build.both(build.boolean(true), m), m);
}

using Printing = PlanTest;

TEST_F(Printing, NumbersValuesAndIndentsRegions) {
  buildSum();
  element->setMask(m);
  EXPECT_EQ(printPlan(plan), R"(loop {
  v0: i32 = phi 0, v5
  v1: i32 = phi 0, v4
  v2: ptr = offset %p, v0 * 4
  v3: i32 = load v2 where %m
  v4: i32 = add v1, v3
  v5: i32 = add v0, 1
  v6: i1 = compare eq v5, %x
  break v6
}
v7: i32 = result v4
yield v7
)");
}

TEST_F(Printing, DrawsUsesAsEdgesAndEscapesTheTitle) {
  buildSum();
  const std::string graph = printPlanGraph(plan, "say \"hi\"");
  EXPECT_THAT(graph, HasSubstr(R"(label="say \"hi\"";)"));
  EXPECT_THAT(graph, HasSubstr("subgraph cluster" + std::to_string(loop->id())));
  EXPECT_THAT(graph, HasSubstr("r" + std::to_string(element->id()) + " -> r" +
                               std::to_string(sum->id()) + ";"));
}

class Verifying : public PlanTest {
public:
  Verifying() { buildSum(); }
};

TEST_F(Verifying, AcceptsALoop) { EXPECT_EQ(fault(), ""); }

TEST_F(Verifying, FindsAUseAheadOfItsValue) {
  sum->moveTo(loop, element);
  EXPECT_THAT(fault(), HasSubstr("(add) uses a value that is not computed before it"));
}

TEST_F(Verifying, FindsAValueThatLeavesItsLoopWithoutAResult) {
  build.store(p, sum);
  EXPECT_THAT(fault(), HasSubstr("(store) uses a value that is not computed before it"));
}

TEST_F(Verifying, FindsAnUnfinishedPhi) {
  build.phi(loop, x);
  EXPECT_THAT(fault(), HasSubstr("(phi) has the wrong number of operands"));
}

TEST_F(Verifying, FindsAResultThatMissesABreak) {
  build.moveBefore(sum);
  build.breakIf(m);
  EXPECT_THAT(fault(), HasSubstr("(result) has the wrong number of operands"));
}

TEST_F(Verifying, FindsABreakOutsideALoop) {
  build.breakIf(m);
  EXPECT_THAT(fault(), HasSubstr("(break) is not directly in a loop"));
}

TEST_F(Verifying, FindsAWrongType) {
  sum->setOperand(1, p);
  EXPECT_THAT(fault(), HasSubstr("(add) has an operand of the wrong type"));
}

TEST_F(Verifying, FindsAUserOutsideThePlan) {
  plan.create(Op::Freeze, word, {element});
  EXPECT_THAT(fault(), HasSubstr("(load) lists other users"));
}

using Reasoning = PlanTest;

TEST_F(Reasoning, ComparesMasksAsFormulas) {
  EXPECT_TRUE(implies(build.both(m, n), m));
  EXPECT_FALSE(implies(build.either(m, n), m));
  EXPECT_TRUE(areEquivalent(build.either(m, build.invert(m)), nullptr));
  EXPECT_TRUE(areEquivalent(build.invert(build.both(m, n)),
                            build.either(build.invert(n), build.invert(m))));
}

TEST_F(Reasoning, BoundsASumOfBytes) {
  Recipe *byte = build.resize(build.load(build.intType(8), p), 32);
  Ranges ranges;
  EXPECT_TRUE(ranges.fits(build.add(byte, byte), 9, /*isSigned=*/false));
  EXPECT_FALSE(ranges.fits(build.add(byte, byte), 8, /*isSigned=*/false));
  EXPECT_FALSE(ranges.fits(build.sub(byte, 1), 16, /*isSigned=*/false));
}

} // namespace
} // namespace lanewise::vectorize
