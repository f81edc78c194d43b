#include "vectorize/plan/printer.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Support/GraphWriter.h>
#include <llvm/Support/raw_ostream.h>

using namespace llvm;

namespace lanewise::vectorize {
namespace {

class Printer {
public:
  Printer(const Plan &plan, std::string &text) : out_(text) {
    unsigned next = 0;
    for (const Recipe *recipe : recipesIn(plan.root()))
      if (!recipe->type()->isVoidTy())
        numbers_[recipe] = next++;
  }

  void printText(const Recipe &region, unsigned depth) {
    for (const Recipe &recipe : region.body()) {
      out_.indent(2 * depth) << describe(recipe) << (recipe.isRegion() ? " {\n" : "\n");
      if (recipe.isRegion()) {
        printText(recipe, depth + 1);
        out_.indent(2 * depth) << "}\n";
      }
    }
  }

  void printGraph(Recipe &root, StringRef title) {
    out_ << "digraph plan {\n  label=\"" << DOT::EscapeString(title.str())
         << "\";\n  labelloc=t;\n  node [shape=box, fontname=monospace];\n";
    printNodes(root);
    for (const Recipe *recipe : recipesIn(&root))
      for (const Recipe *input : recipe->inputs())
        if (!input->is(Op::LiveIn))
          out_ << "  r" << input->id() << " -> r" << recipe->id()
               << (input == recipe->mask() ? " [style=dashed];\n" : ";\n");
    out_ << "}\n";
  }

private:
  void printNodes(const Recipe &region) {
    for (const Recipe &recipe : region.body()) {
      if (recipe.isRegion())
        out_ << "  subgraph cluster" << recipe.id() << " {\n  label=\"\";\n";
      out_ << "  r" << recipe.id() << " [label=\"" << DOT::EscapeString(describe(recipe))
           << "\"];\n";
      if (recipe.isRegion()) {
        printNodes(recipe);
        out_ << "  }\n";
      }
    }
  }

  void printName(raw_ostream &out, const Recipe &recipe) const {
    if (recipe.type()->isArrayTy())
      out << *recipe.type();
    else if (recipe.value)
      recipe.value->printAsOperand(out, /*PrintType=*/false);
    else if (recipe.expression)
      out << *recipe.expression;
    else if (recipe.condition)
      out << "no-wrap";
    else if (const auto found = numbers_.find(&recipe); found != numbers_.end())
      out << 'v' << found->second;
    else
      out << "erased";
  }

  static void printOperation(raw_ostream &out, const Recipe &recipe) {
    if (recipe.is(Op::Intrinsic))
      out << Intrinsic::getBaseName(recipe.details.code);
    else
      out << infoOf(recipe.op()).name;
    if (recipe.is(Op::Compare))
      out << ' ' << CmpInst::getPredicateName(recipe.predicate());
    else if (recipe.is(Op::Scan))
      out << ' ' << nameOf(recipe.combiner());
    else if (recipe.is(Op::Compose))
      out << ' ' << nameOf(recipe.algebra());
    else if (recipe.is(Op::Member))
      out << ' ' << recipe.details.code << " of";
    else if (!recipe.details.symbol.empty())
      out << ' ' << recipe.details.symbol;
    else if (recipe.is(Op::Call))
      out << ' ' << cast<CallBase>(recipe.details.origin)->getCalledOperand()->getName();
    if (recipe.details.readsAhead)
      out << " ahead";
  }

  std::string describe(const Recipe &recipe) const {
    std::string text;
    raw_string_ostream out(text);
    if (!recipe.type()->isVoidTy()) {
      printName(out, recipe);
      out << ": " << *recipe.type() << " = ";
    }
    printOperation(out, recipe);
    ListSeparator comma(",");
    for (const Recipe *operand : recipe.operands())
      if (!operand->isRegion())
        printName(out << comma << ' ', *operand);
    if (recipe.is(Op::Offset))
      out << " * " << recipe.details.scale;
    if (recipe.is(Op::Shuffle)) {
      interleave(recipe.details.lanes, out << " [", " ");
      out << ']';
    }
    if (recipe.mask())
      printName(out << " where ", *recipe.mask());
    return text;
  }

  raw_string_ostream out_;
  DenseMap<const Recipe *, unsigned> numbers_;
};

} // namespace

std::string printPlan(const Plan &plan) {
  std::string text;
  Printer(plan, text).printText(*plan.root(), 0);
  return text;
}

std::string printPlanGraph(const Plan &plan, StringRef title) {
  std::string text;
  Printer(plan, text).printGraph(*plan.root(), title);
  return text;
}

} // namespace lanewise::vectorize
