#include "plugin/remarks.hpp"

#include "vectorize/passes.hpp"

#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace lanewise::plugin {
namespace {

DebugLoc locationOf(const Function &function, const auto &remark) {
  DISubprogram *scope = function.getSubprogram();
  if (!scope || remark.line == 0)
    return {};
  LLVMContext &context = function.getContext();
  DIFile *file = DIFile::get(context, remark.file, scope->getDirectory());
  return DILocation::get(context, remark.line, remark.column,
                         DILexicalBlockFile::get(context, scope, file, 0));
}

void applied(Function &function, const char *pass, const auto &remark, std::string text) {
  for (const std::string &technique : remark.techniques)
    text += ", " + technique;
  OptimizationRemark message(pass, "applied", locationOf(function, remark), &function.front());
  OptimizationRemarkEmitter(&function, nullptr).emit(message << text);
}

void missed(Function &function, const char *pass, const auto &remark, StringRef code,
            const std::string &subject) {
  OptimizationRemarkMissed message(pass, code, locationOf(function, remark), &function.front());
  message << subject + " left alone: " + remark.reason;
  if (!remark.hint.empty())
    message << ". Hint: " + remark.hint;
  OptimizationRemarkEmitter(&function, nullptr).emit(message);
}

} // namespace

void report(Function &function, const vectorize::LoopRemark &loop) {
  const char *pass = "lanewise-loop";
  if (loop.vectorized())
    applied(function, pass, loop,
            formatv("vectorized: {0} lanes x {1}", loop.width, loop.interleave));
  else
    missed(function, pass, loop, nameOf(loop.refusal), "loop");
}

void report(Function &function, const vectorize::RewriteRemark &rewrite) {
  // LLVM keeps the pointer.
  const char *pass = vectorize::findPass("lanewise-" + rewrite.pass)->fullName.data();
  if (rewrite.isApplied())
    applied(function, pass, rewrite, rewrite.subject);
  else
    missed(function, pass, rewrite, rewrite.code, rewrite.subject);
}

} // namespace lanewise::plugin
