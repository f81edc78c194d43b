#include "jit/compilation.hpp"

#include "jit/frontend/reach.hpp"
#include "jit/frontend/specialization.hpp"
#include "jit/half_moves.hpp"
#include "jit/link/thread_locals.hpp"
#include "jit/long_blocks.hpp"
#include "jit/long_chains.hpp"
#include "jit/optimize/loop_census.hpp"
#include "jit/optimize/pipeline.hpp"
#include "jit/optimize/portable_floats.hpp"
#include "jit/short_paths.hpp"
#include "jit/tiers.hpp"
#include "support/failure.hpp"
#include "support/stopwatch.hpp"
#include "vectorize/target/target_description.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/SmallVectorMemoryBuffer.h>
#include <llvm/Target/TargetMachine.h>

namespace lanewise::jit {

Compilation::Compilation(Settings settings)
    : settings_(std::move(settings)), context_(std::make_unique<llvm::LLVMContext>()) {
  if (PipelineOptions &pipeline = settings_.pipeline; !pipeline.optimizes) {
    pipeline.vectorizer = Vectorizer::None;
    pipeline.relaxed = pipeline.quick = false;
  }
  captureMessages(*context_, settings_.sourceName, messages_);
}

Compilation::~Compilation() = default;

llvm::Expected<std::unique_ptr<Compilation>> Compilation::start(llvm::StringRef source,
                                                                Settings settings) {
  return create(std::move(settings), [&](Compilation &self) {
    return translate(source, self.settings_, self.machine(), *self.context_);
  });
}

llvm::Expected<std::unique_ptr<Compilation>> Compilation::resume(Sequel sequel) {
  return create(std::move(sequel.settings), [&](Compilation &self) -> llvm::Expected<Translation> {
    if (llvm::Error error = llvm::parseBitcodeFile({sequel.bitcode, "sequel"}, *self.context_)
                                .moveInto(sequel.translation.module))
      return error;
    borrowVariables(*sequel.translation.module);
    self.borrowsState_ = true;
    return std::move(sequel.translation);
  });
}

std::optional<Sequel> Compilation::splitTiers() {
  if (!settings_.pipeline.optimizes || !canTier(*module_))
    return std::nullopt;
  Sequel sequel{settings_,
                {nullptr, translation_.kernels, report_.diagnostics, translation_.statements,
                 translation_.fromIr, translation_.hasLines, translation_.readsClock},
                {},
                nameSharedState(*module_)};
  sequel.settings.files = nullptr;
  sequel.settings.preamble = {};
  llvm::raw_string_ostream bitcode(sequel.bitcode);
  // The passes go by the order of uses, so with it the code is that of a single build.
  llvm::WriteBitcodeToFile(*module_, bitcode, /*ShouldPreserveUseListOrder=*/true);
  lendState(*module_);
  settings_.pipeline.quick = true;
  return sequel;
}

llvm::Expected<std::unique_ptr<Compilation>>
Compilation::create(Settings settings,
                    llvm::function_ref<llvm::Expected<Translation>(Compilation &)> read) {
  std::unique_ptr<Compilation> self(new Compilation(std::move(settings)));
  if (llvm::Error error =
          borrowMachine(self->settings_.cpu, self->settings_.architecture).moveInto(self->machine_))
    return error;

  const Stopwatch watch;
  if (llvm::Error error = read(*self).moveInto(self->translation_))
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

void Compilation::noteImports() {
  llvm::DenseMap<const llvm::GlobalValue *, Kernel *> owners;
  for (Kernel &kernel : kernels())
    owners[module_->getNamedValue(kernel.symbol)] = &kernel;
  for (llvm::GlobalObject &object : module_->global_objects()) {
    if (!object.isDeclarationForLinker() || object.getName().starts_with("llvm."))
      continue;
    const std::string name = ((object.isThreadLocal() ? threadLocalPrefix : "") +
                              llvm::GlobalValue::dropLLVMManglingEscape(object.getName()))
                                 .str();
    const Globals users = leadingTo(object);
    // A declaration may also be there for assembly to use.
    if (users.size() > 1 &&
        llvm::none_of(users, std::mem_fn(&llvm::GlobalValue::hasAppendingLinkage)))
      optionalImports_.push_back(name);
    for (const llvm::GlobalValue *user : users)
      if (Kernel *kernel = owners.lookup(user))
        kernel->imports.push_back(name);
  }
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
  if (borrowsState_)
    borrowAddresses(*module_);
  noteImports();
  avoidFaults(vectorize::Destination::OwnBackEnd);
  separateShortPaths(*module_);
  const bool isQuick = settings_.pipeline.quick;
  const auto target = vectorize::TargetDescription::of(*machine().getMCSubtargetInfo());
  for (llvm::Function &function : *module_) {
    if (settings_.pipeline.vectorizer == Vectorizer::Own && !isQuick)
      braidChains(function, target.vectorRegisters, target.vectorBits);
    if (!target.neon && !function.isDeclaration())
      moveHalvesAsBits(function);
    splitLongBlocks(function);
  }
  // Assembly, debug information and errors may leave a mark on a back end.
  const bool isPlain = type == llvm::CodeGenFileType::ObjectFile &&
                       settings_.debugTool == DebugTool::None &&
                       !anyAssembly(*module_, [](llvm::StringRef text) { return !text.empty(); });
  std::unique_ptr<BackEnd> &kept = isQuick ? machine_->quickBackEnd : machine_->backEnd;
  std::unique_ptr<BackEnd> backEnd = isPlain ? std::move(kept) : nullptr;
  if (!backEnd)
    if (llvm::Error error = BackEnd::create(*machine_->target, type, isQuick).moveInto(backEnd))
      return error;
  llvm::SmallVector<char, 0> code = backEnd->run(*module_);
  if (isPlain && messages_.diagnostics.empty())
    kept = std::move(backEnd);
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
