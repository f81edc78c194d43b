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

std::string causeOf(const auto &remark) {
  return remark.hint.empty() ? remark.reason : remark.reason + ". Hint: " + remark.hint;
}

void applied(Function &function, const char *pass, const auto &remark, std::string text) {
  for (const std::string &technique : remark.techniques)
    text += ", " + technique;
  if (!remark.reason.empty())
    text += "; " + causeOf(remark);
  OptimizationRemark message(pass, "applied", locationOf(function, remark), &function.front());
  OptimizationRemarkEmitter(&function, nullptr).emit(message << text);
}

void missed(Function &function, const char *pass, const auto &remark, StringRef code,
            const std::string &verdict) {
  OptimizationRemarkMissed message(pass, code, locationOf(function, remark), &function.front());
  message << verdict + ": " + causeOf(remark);
  OptimizationRemarkEmitter(&function, nullptr).emit(message);
}

} // namespace

void report(Function &function, const vectorize::LoopRemark &loop) {
  const char *pass = "lanewise-loop";
  if (loop.vectorized())
    applied(function, pass, loop,
            formatv("{0}vectorized: {1} lanes x {2}", loop.reason.empty() ? "" : "partly ",
                    loop.width, loop.interleave));
  else
    missed(function, pass, loop, nameOf(loop.refusal), "loop not vectorized");
}

void report(Function &function, const vectorize::RewriteRemark &rewrite) {
  // LLVM keeps the pointer.
  const char *pass = vectorize::findPass("lanewise-" + rewrite.pass)->fullName.data();
  if (rewrite.isApplied())
    applied(function, pass, rewrite, rewrite.subject);
  else
    missed(function, pass, rewrite, rewrite.code, rewrite.subject + " left alone");
}

} // namespace lanewise::plugin
