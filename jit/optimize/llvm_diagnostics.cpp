#include "jit/optimize/llvm_diagnostics.hpp"

#include "jit/optimize/loop_tags.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include <array>

namespace lanewise::jit {
namespace {

constexpr llvm::StringLiteral vectorizerPass = "loop-vectorize";

llvm::StringRef argument(const llvm::DiagnosticInfoOptimizationBase &remark, llvm::StringRef key) {
  for (const auto &candidate : remark.getArgs())
    if (candidate.Key == key)
      return candidate.Val;
  return {};
}

/// The C function that stands for an idiom, if the remark names one.
std::string idiomName(llvm::StringRef message) {
  for (const char *name : {"memset", "memcpy", "memmove", "strlen", "wcslen"})
    if (message.contains(name))
      return name;
  return {};
}

/// A remark on an idiom has the place of a store, which may be in a macro or an inlined function.
/// Its block, though, is the loop's preheader.
void placeAtItsLoop(LoopEvent &event, const llvm::DiagnosticInfoOptimizationBase &remark) {
  const auto *onIr = llvm::dyn_cast<llvm::DiagnosticInfoIROptimization>(&remark);
  const llvm::BasicBlock *preheader = onIr ? onIr->getCodeRegion() : nullptr;
  const llvm::BasicBlock *header = preheader ? preheader->getSingleSuccessor() : nullptr;
  if (const llvm::DILocation *start = header ? recordedStart(*header) : nullptr) {
    event.file = start->getFilename();
    event.line = start->getLine();
    event.column = start->getColumn();
  }
}

class Handler final : public llvm::DiagnosticHandler {
public:
  Handler(std::string sourceName, LlvmMessages &messages)
      : sourceName_(std::move(sourceName)), messages_(messages) {}

  bool isAnyRemarkEnabled() const override { return true; }
  bool isAnalysisRemarkEnabled(llvm::StringRef pass) const override {
    return pass == vectorizerPass;
  }
  bool isMissedOptRemarkEnabled(llvm::StringRef pass) const override {
    return pass == vectorizerPass;
  }
  bool isPassedOptRemarkEnabled(llvm::StringRef pass) const override {
    return pass == vectorizerPass || pass == "loop-unroll" || pass == "loop-delete" ||
           pass == "loop-idiom";
  }

  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    if (const auto *remark = llvm::dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&info))
      recordRemark(*remark);
    else if (info.getSeverity() == llvm::DS_Error || info.getSeverity() == llvm::DS_Warning)
      recordProblem(info);
    return true;
  }

private:
  void recordRemark(const llvm::DiagnosticInfoOptimizationBase &remark) {
    if (!remark.isEnabled() || remark.getSeverity() != llvm::DS_Remark)
      return;
    LoopEvent event;
    if (remark.isLocationAvailable())
      event.file = remark.getLocation().getRelativePath();
    event.line = remark.getLocation().getLine();
    event.column = remark.getLocation().getColumn();
    const std::string message = remark.getMsg();
    const llvm::StringRef pass = remark.getPassName();
    if (pass == "loop-delete") {
      event.kind = LoopEvent::Kind::Deleted;
    } else if (remark.getRemarkName() == "FullyUnrolled") {
      event.kind = LoopEvent::Kind::Unrolled;
    } else if (pass == "loop-idiom" && !idiomName(message).empty()) {
      event.kind = LoopEvent::Kind::BecameCall;
      event.detail = idiomName(message);
      placeAtItsLoop(event, remark);
    } else if (remark.getRemarkName() == "Vectorized") {
      event.kind = LoopEvent::Kind::Vectorized;
      argument(remark, "VectorizationFactor").getAsInteger(10, event.width);
      argument(remark, "InterleaveCount").getAsInteger(10, event.interleave);
    } else if (pass == vectorizerPass && (remark.isMissed() || remark.isPassed())) {
      event.kind = LoopEvent::Kind::NotVectorized;
      event.detail = cause_.empty() ? message : cause_;
    } else {
      // The vectorizer gives its reasons first, each at the instruction to blame, and then its
      // verdict at the loop.
      llvm::StringRef cause = message;
      cause.consume_front("loop not vectorized: ");
      if (!remark.isPassed() && cause_.empty())
        cause_ = cause.split('\n').first;
      return;
    }
    cause_.clear();
    messages_.events.push_back(std::move(event));
  }

  void recordProblem(const llvm::DiagnosticInfo &info) {
    const bool isError = info.getSeverity() == llvm::DS_Error;
    Diagnostic diagnostic;
    diagnostic.severity = isError ? Severity::Error : Severity::Warning;
    diagnostic.file = sourceName_;
    std::string excerpt;
    if (const auto *parsed = llvm::dyn_cast<llvm::DiagnosticInfoSrcMgr>(&info)) {
      const Diagnostic inner = toDiagnostic(parsed->getSMDiag());
      diagnostic.message =
          (parsed->isInlineAsmDiag() ? "in inline assembly: " : "") + inner.message;
      diagnostic.line = parsed->getLocCookie();
      excerpt = llvm::StringRef(inner.rendered).split('\n').second;
    } else if (const auto *assembly = llvm::dyn_cast<llvm::DiagnosticInfoInlineAsm>(&info)) {
      diagnostic.message = "in inline assembly: " + assembly->getMsgStr().str();
      diagnostic.line = assembly->getLocCookie();
    } else {
      llvm::raw_string_ostream stream(diagnostic.message);
      llvm::DiagnosticPrinterRawOStream printer(stream);
      info.print(printer);
    }
    renderHeadline(diagnostic);
    diagnostic.rendered += excerpt;
    messages_.diagnostics.push_back(std::move(diagnostic));
  }

  std::string sourceName_;
  LlvmMessages &messages_;
  std::string cause_;
};

} // namespace

void captureMessages(llvm::LLVMContext &context, const std::string &sourceName,
                     LlvmMessages &messages) {
  context.setDiagnosticHandler(std::make_unique<Handler>(sourceName, messages));
}

void tagInlineAssembly(llvm::Module &module) {
  llvm::LLVMContext &context = module.getContext();
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (!call || !call->isInlineAsm())
        continue;
      const unsigned line = call->getDebugLoc() ? call->getDebugLoc().getLine() : 0;
      llvm::Constant *tag = llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), line);
      instruction.setMetadata("srcloc",
                              llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(tag)));
    }
}

void renderHeadline(Diagnostic &diagnostic) {
  const std::string line = diagnostic.line ? ":" + std::to_string(diagnostic.line) : "";
  constexpr std::array labels = {": note: ", ": warning: ", ": error: "};
  const char *severity = labels.at(static_cast<std::size_t>(diagnostic.severity));
  diagnostic.rendered = diagnostic.file + line + severity + diagnostic.message + "\n";
}

Diagnostic toDiagnostic(const llvm::SMDiagnostic &source) {
  Diagnostic diagnostic;
  diagnostic.file = source.getFilename();
  diagnostic.line = std::max(source.getLineNo(), 0);
  diagnostic.column = source.getColumnNo() + 1;
  diagnostic.message = source.getMessage();
  llvm::raw_string_ostream stream(diagnostic.rendered);
  source.print(nullptr, stream, /*ShowColors=*/false);
  return diagnostic;
}

} // namespace lanewise::jit
