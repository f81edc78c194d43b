#include "jit/compilation.hpp"

#include "jit/frontend/specialization.hpp"
#include "jit/half_moves.hpp"
#include "jit/long_blocks.hpp"
#include "jit/long_chains.hpp"
#include "jit/optimize/loop_census.hpp"
#include "jit/optimize/pipeline.hpp"
#include "jit/optimize/portable_floats.hpp"
#include "jit/short_paths.hpp"
#include "support/failure.hpp"
#include "support/stopwatch.hpp"
#include "vectorize/target/target_description.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/SmallVectorMemoryBuffer.h>
#include <llvm/Target/TargetMachine.h>

namespace lanewise::jit {
namespace {

bool anyAssembly(const llvm::Module &module, llvm::function_ref<bool(llvm::StringRef)> test) {
  for (const llvm::Function &function : module)
    for (const llvm::Instruction &instruction : llvm::instructions(function))
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
          call && call->isInlineAsm() &&
          test(llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString()))
        return true;
  return test(module.getModuleInlineAsm());
}

} // namespace

Compilation::Compilation(Settings settings)
    : settings_(std::move(settings)), context_(std::make_unique<llvm::LLVMContext>()) {
  if (PipelineOptions &pipeline = settings_.pipeline; !pipeline.optimizes) {
    pipeline.vectorizer = Vectorizer::None;
    pipeline.relaxed = false;
  }
  captureMessages(*context_, settings_.sourceName, messages_);
}

Compilation::~Compilation() = default;

llvm::Expected<std::unique_ptr<Compilation>> Compilation::start(llvm::StringRef source,
                                                                Settings settings) {
  std::unique_ptr<Compilation> self(new Compilation(std::move(settings)));
  if (llvm::Error error =
          borrowMachine(self->settings_.cpu, self->settings_.architecture).moveInto(self->machine_))
    return error;

  const Stopwatch watch;
  if (llvm::Error error = translate(source, self->settings_, self->machine(), *self->context_)
                              .moveInto(self->translation_))
    return error;
  self->module_ = self->translation_.module.get();

  Report &report = self->report_;
  report.timings.frontend = watch.elapsed();
  report.cpu = self->machine().getTargetCPU();
  report.diagnostics = std::move(self->translation_.diagnostics);
  for (const Kernel &kernel : self->kernels())
    report.kernels.push_back(kernel.signature);
  return self;
}

llvm::Error Compilation::optimize(bool namesValues) {
  const Stopwatch watch;
  if (llvm::Error error = specialize(*module_, translation_))
    return error;
  if (settings_.pipeline.portable)
    if (llvm::Error error = makeFloatsPortable(*module_))
      return error;
  const LoopCensus census(*module_, translation_);
  module_->getContext().setDiscardValueNames(!namesValues && !translation_.fromIr &&
                                             !settings_.pipeline.recordsStages &&
                                             !settings_.pipeline.loop.describePlans);
  llvm::Expected<PipelineReport> outcome =
      jit::optimize(*module_, *machine_->target, settings_.pipeline);
  if (!outcome)
    return fail(ErrorCode::InternalError,
                toString(outcome.takeError()) +
                    "\nThis is a fault in Lanewise: please report it with the source. Until it "
                    "is fixed, set vectorizer=llvm or vectorizer=none");
  report_.loops = census.conclude(*module_, outcome->loops, messages_.events, settings_.pipeline);
  report_.rewrites = census.conclude(outcome->rewrites);
  report_.stages = std::move(outcome->stages);
  report_.passes = std::move(outcome->passes);
  if (!outcome->lastRun.empty()) {
    Diagnostic &note = report_.diagnostics.emplace_back();
    note.severity = Severity::Note;
    note.file = settings_.sourceName;
    note.message = "stopped after " + outcome->lastRun;
    renderHeadline(note);
  }

  // Locations have done their job, and would only slow codegen and clutter the emitted IR.
  tagInlineAssembly(*module_);
  if (settings_.debugTool == DebugTool::None)
    llvm::StripDebugInfo(*module_);
  report_.timings.vectorize = outcome->vectorizeTime;
  report_.timings.optimize = watch.elapsed() - outcome->vectorizeTime;
  return collectDiagnostics();
}

void Compilation::avoidFaults(vectorize::Destination destination) {
  for (llvm::Function &function : module_->getFunctionDefs())
    vectorize::avoidFaults(function, *machine().getMCSubtargetInfo(), destination);
}

std::string Compilation::exportIr() {
  avoidFaults(vectorize::Destination::Elsewhere);
  std::string text;
  llvm::raw_string_ostream(text) << *module_;
  return text;
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
Compilation::generate(llvm::CodeGenFileType type) {
  const Stopwatch watch;
  avoidFaults(vectorize::Destination::OwnBackEnd);
  separateShortPaths(*module_);
  const auto target = vectorize::TargetDescription::of(*machine().getMCSubtargetInfo());
  for (llvm::Function &function : *module_) {
    if (settings_.pipeline.vectorizer == Vectorizer::Own)
      braidChains(function, target.vectorRegisters, target.vectorBits);
    if (!target.neon && !function.isDeclaration())
      moveHalvesAsBits(function);
    splitLongBlocks(function);
  }
  // Assembly, debug information and errors may leave a mark on a back end.
  const bool isPlain = type == llvm::CodeGenFileType::ObjectFile &&
                       settings_.debugTool == DebugTool::None &&
                       !anyAssembly(*module_, [](llvm::StringRef text) { return !text.empty(); });
  std::unique_ptr<BackEnd> backEnd = isPlain ? std::move(machine_->backEnd) : nullptr;
  if (!backEnd)
    if (llvm::Error error = BackEnd::create(*machine_->target, type).moveInto(backEnd))
      return error;
  llvm::SmallVector<char, 0> code = backEnd->run(*module_);
  if (isPlain && messages_.diagnostics.empty())
    machine_->backEnd = std::move(backEnd);
  report_.timings.codegen = watch.elapsed();
  if (llvm::Error error = collectDiagnostics())
    return error;
  return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(code), settings_.sourceName,
                                                         /*RequiresNullTerminator=*/false);
}

std::pair<std::unique_ptr<llvm::Module>, std::unique_ptr<llvm::LLVMContext>>
Compilation::releaseIr() {
  return {std::move(translation_.module), std::move(context_)};
}

bool Compilation::assemblyReadsFiles() const {
  return anyAssembly(*module_,
                     [](llvm::StringRef text) { return text.contains_insensitive(".inc"); });
}

llvm::Error Compilation::collectDiagnostics() {
  llvm::append_range(report_.diagnostics, std::exchange(messages_.diagnostics, {}));
  if (llvm::none_of(report_.diagnostics,
                    [](const Diagnostic &each) { return each.severity == Severity::Error; }))
    return llvm::Error::success();
  return fail(ErrorCode::CompileError,
              "cannot generate code for " + settings_.sourceName +
                  "; correct the first error above and try again",
              report_.diagnostics);
}

} // namespace lanewise::jit
