// A module passes through LLJIT's layers during the look-up of its symbols:
//
//     IRTransformLayer -> IRCompileLayer -> ObjectLinkingLayer
//     Compilation::optimize   ::generate      JITLink
//
// The layers serve every compile, and find each one's state in a table of jobs.
#include "jit/link/session.hpp"

#include "jit/compilation.hpp"
#include "jit/link/code_memory.hpp"
#include "jit/link/object_symbols.hpp"
#include "jit/link/thread_locals.hpp"
#include "jit/target.hpp"
#include "support/failure.hpp"
#include "support/fork_delay.hpp"
#include "support/stopwatch.hpp"

#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/Target/TargetMachine.h>

#include <atomic>
#include <future>
#include <llvm/ExecutionEngine/Orc/EHFrameRegistrationPlugin.h>
#include <llvm/ExecutionEngine/Orc/JITLinkRedirectableSymbolManager.h>
#include <map>
#include <mutex>
#include <thread>

namespace lanewise::jit {
namespace {

namespace orc = llvm::orc;
using ObjectOrError = llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>;

/// One `Session::load` in flight.
struct Job {
  /// Null if the code is an object already.
  Compilation *compilation;
  orc::JITDylib &dylib;
  /// Null once the module is freed, since another may then take its address.
  const llvm::Module *module;
  Initializers initializers;
  /// ORC lets any thread that is in a look-up do the work.
  std::thread::id worker;
  Session::Imports imports;
  std::vector<std::string> &unknown;
  std::string object;
  /// A look-up learns only that it failed. The cause waits here.
  llvm::Error failure = llvm::Error::success();
};

class Compiler final : public orc::IRCompileLayer::IRCompiler {
public:
  using Callback = std::function<ObjectOrError(llvm::Module &)>;

  explicit Compiler(Callback callback)
      : IRCompiler({.EmulatedTLS = true}), callback_(std::move(callback)) {}
  ObjectOrError operator()(llvm::Module &module) override { return callback_(module); }

private:
  Callback callback_;
};

class InitializerPlugin final : public orc::ObjectLinkingLayer::Plugin {
public:
  using Callback = std::function<Initializers &(const orc::JITDylib &)>;

  explicit InitializerPlugin(Callback callback) : callback_(std::move(callback)) {}

  void modifyPassConfig(orc::MaterializationResponsibility &work,
                        llvm::jitlink::LinkGraph & /*graph*/,
                        llvm::jitlink::PassConfiguration &passes) override {
    collectInitializers(passes, callback_(work.getTargetJITDylib()));
  }
  llvm::Error notifyFailed(orc::MaterializationResponsibility & /*work*/) override {
    return llvm::Error::success();
  }
  llvm::Error notifyRemovingResources(orc::JITDylib & /*dylib*/,
                                      orc::ResourceKey /*key*/) override {
    return llvm::Error::success();
  }
  void notifyTransferringResources(orc::JITDylib & /*dylib*/, orc::ResourceKey /*to*/,
                                   orc::ResourceKey /*from*/) override {}

private:
  Callback callback_;
};

llvm::Error linkFailure(llvm::Error cause) {
  if (!cause)
    return cause;
  return fail(ErrorCode::LoadError, "cannot link the module: " + toString(std::move(cause)) +
                                        "; check its inline assembly and symbol names");
}

} // namespace

class Session::Core {
public:
  llvm::Error start(DebugTool tool);
  llvm::Error addModule(const Job &job);
  llvm::Error addObject(const Job &job, llvm::MemoryBufferRef object);
  /// Links what has been added for the job, and gives the address of each name.
  llvm::Expected<llvm::StringMap<void *>> materialize(Job &job, llvm::ArrayRef<std::string> names);

  orc::SymbolStringPtr intern(llvm::StringRef name) { return jit_->mangleAndIntern(name); }

  orc::SymbolMap internAll(const Addresses &addresses) {
    orc::SymbolMap symbols;
    for (const auto &[name, address] : addresses)
      symbols[intern(name)] = {orc::ExecutorAddr::fromPtr(address),
                               llvm::JITSymbolFlags::Exported | llvm::JITSymbolFlags::Callable};
    return symbols;
  }

  orc::RedirectableSymbolManager &jumps() { return *jumps_; }

  orc::JITDylib &createDylib() {
    return jit_->getExecutionSession().createBareJITDylib("module" + std::to_string(++created_));
  }

  void removeDylib(orc::JITDylib &dylib) {
    orc::ExecutionSession &session = jit_->getExecutionSession();
    llvm::consumeError(session.removeJITDylib(dylib));
    // A sweep visits the names of all live modules, so it is not worth doing for each release.
    if (++removed_ % 64 == 0)
      session.getSymbolStringPool()->clearDeadEntries();
  }

private:
  /// Also marks the job as the one that this thread works on.
  Job &findJob(llvm::function_ref<bool(const Job &)> matches) {
    const std::scoped_lock lock(mutex_);
    Job &job = **llvm::find_if(jobs_, [&](const Job *each) { return matches(*each); });
    for (Job *other : jobs_)
      if (other->worker == std::this_thread::get_id())
        other->worker = {};
    job.worker = std::this_thread::get_id();
    return job;
  }

  /// Keeps the cause for `materialize`, and gives ORC an error to stop with.
  llvm::Error abandon(Job &job, llvm::Error cause) {
    const std::scoped_lock lock(mutex_);
    job.module = nullptr;
    job.worker = {};
    job.failure = llvm::joinErrors(std::move(job.failure), std::move(cause));
    return llvm::createStringError("abandoned");
  }

  llvm::Expected<orc::ThreadSafeModule> transform(orc::ThreadSafeModule module,
                                                  const orc::JITDylib &dylib);
  ObjectOrError compile(const llvm::Module &module);
  llvm::Error resolveImports(llvm::MemoryBufferRef object, const Job &job);
  void recordLinkError(llvm::Error error);

  std::mutex mutex_;
  std::vector<Job *> jobs_;

  std::atomic<std::uint64_t> created_ = 0;
  std::atomic<std::uint64_t> removed_ = 0;
  std::unique_ptr<orc::LLJIT> jit_;
  std::unique_ptr<orc::RedirectableSymbolManager> jumps_;
};

llvm::Error Session::Core::start(DebugTool tool) {
  auto machine = createMachine("native");
  if (!machine)
    return machine.takeError();

  orc::LLJITBuilder builder;
  builder.setJITTargetMachineBuilder(orc::JITTargetMachineBuilder((*machine)->getTargetTriple()));
  builder.setDataLayout((*machine)->createDataLayout());
  builder.setLinkProcessSymbolsByDefault(false);
  builder.setPlatformSetUp(orc::setUpInactivePlatform);
  builder.setCompileFunctionCreator([this](const orc::JITTargetMachineBuilder &) {
    return std::make_unique<Compiler>([this](llvm::Module &module) { return compile(module); });
  });
  builder.setObjectLinkingLayerCreator([this](orc::ExecutionSession &session) {
    auto layer = std::make_unique<orc::ObjectLinkingLayer>(session, createCodeMemory());
    // Inline assembly can define symbols that the IR does not show.
    layer->setAutoClaimResponsibilityForObjectSymbols(true);
    layer->addPlugin(std::make_shared<InitializerPlugin>([this](const auto &dylib) -> auto & {
      return findJob([&](const Job &job) { return &job.dylib == &dylib; }).initializers;
    }));
    return layer;
  });
  if (llvm::Error error = builder.create().moveInto(jit_))
    return error;

  jit_->getIRTransformLayer().setTransform(
      [this](orc::ThreadSafeModule module, orc::MaterializationResponsibility &work) {
        return transform(std::move(module), work.getTargetJITDylib());
      });
  jit_->getExecutionSession().setErrorReporter(
      [this](llvm::Error error) { recordLinkError(std::move(error)); });
  auto &linker = static_cast<orc::ObjectLinkingLayer &>(jit_->getObjLinkingLayer());
  // Only code that an exception can pass through has frames to register.
  auto frames = orc::EHFrameRegistrationPlugin::Create(jit_->getExecutionSession());
  if (!frames)
    return frames.takeError();
  linker.addPlugin(std::move(*frames));
  if (llvm::Error error = orc::JITLinkRedirectableSymbolManager::Create(linker).moveInto(jumps_))
    return error;
  return attach(tool, linker);
}

llvm::Expected<orc::ThreadSafeModule> Session::Core::transform(orc::ThreadSafeModule module,
                                                               const orc::JITDylib &dylib) {
  Job &job = findJob([&](const Job &each) { return &each.dylib == &dylib; });
  if (llvm::Error error = job.compilation->optimize(/*namesValues=*/false))
    return abandon(job, std::move(error));
  return module;
}

ObjectOrError Session::Core::compile(const llvm::Module &module) {
  Job &job = findJob([&](const Job &each) { return each.module == &module; });
  ObjectOrError object = job.compilation->generate(llvm::CodeGenFileType::ObjectFile);
  if (llvm::Error error = object ? resolveImports(**object, job) : object.takeError())
    return abandon(job, std::move(error));
  const std::scoped_lock lock(mutex_);
  job.module = nullptr;
  job.object = (*object)->getBuffer();
  return object;
}

/// Defines in the job's dylib what the object imports. A dylib searches no other, so a module sees
/// only what is granted here.
llvm::Error Session::Core::resolveImports(llvm::MemoryBufferRef object, const Job &job) {
  llvm::Expected<llvm::StringMap<std::uint64_t>> addresses =
      findImports(object, job.imports, job.unknown);
  if (!addresses)
    return addresses.takeError();
  orc::SymbolMap imports;
  for (const auto &[name, address] : *addresses)
    imports[intern(name)] = {orc::ExecutorAddr(address), llvm::JITSymbolFlags::Exported};
  return imports.empty() ? llvm::Error::success()
                         : job.dylib.define(orc::absoluteSymbols(std::move(imports)));
}

void Session::Core::recordLinkError(llvm::Error error) {
  const std::string cause = toString(std::move(error));
  const std::scoped_lock lock(mutex_);
  for (Job *job : jobs_)
    if (job->worker == std::this_thread::get_id() && !job->failure)
      job->failure = fail(ErrorCode::LoadError,
                          "cannot link the module: " + cause +
                              "; check its inline assembly, sections and symbol attributes");
}

llvm::Error Session::Core::addModule(const Job &job) {
  auto [module, context] = job.compilation->releaseIr();
  return linkFailure(jit_->addIRModule(job.dylib, {std::move(module), std::move(context)}));
}

llvm::Error Session::Core::addObject(const Job &job, llvm::MemoryBufferRef object) {
  if (llvm::Error error = resolveImports(object, job))
    return error;
  return linkFailure(
      jit_->addObjectFile(job.dylib, llvm::MemoryBuffer::getMemBufferCopy(object.getBuffer())));
}

llvm::Expected<llvm::StringMap<void *>>
Session::Core::materialize(Job &job, llvm::ArrayRef<std::string> names) {
  {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(&job);
  }
  orc::SymbolLookupSet symbols;
  for (const std::string &name : names)
    symbols.add(intern(name));
  // Another thread may do the work. ORC's own way to wait for it is hidden from ThreadSanitizer.
  std::promise<llvm::Expected<orc::SymbolMap>> promise;
  auto answer = promise.get_future();
  jit_->getExecutionSession().lookup(
      orc::LookupKind::Static, {{&job.dylib, orc::JITDylibLookupFlags::MatchAllSymbols}},
      std::move(symbols), orc::SymbolState::Ready,
      [promise = std::move(promise)](llvm::Expected<orc::SymbolMap> result) mutable {
        promise.set_value(std::move(result));
      },
      orc::NoDependenciesToRegister);
  llvm::Expected<orc::SymbolMap> found = answer.get();

  const std::scoped_lock lock(mutex_);
  std::erase(jobs_, &job);
  if (job.failure) {
    llvm::consumeError(found.takeError());
    return std::move(job.failure);
  }
  if (!found)
    return linkFailure(found.takeError());
  llvm::StringMap<void *> addresses;
  for (const std::string &name : names)
    addresses[name] = (*found)[intern(name)].getAddress().toPtr<void *>();
  return addresses;
}

llvm::Expected<Session> Session::create(DebugTool tool) {
  std::shared_ptr<Core> core(new Core, deleteBetweenForks<Core>);
  if (llvm::Error error = core->start(tool))
    return error;
  return Session(std::move(core));
}

llvm::Expected<Session> Session::watchedBy(DebugTool tool) {
  static std::mutex mutex;
  // Never destroyed, since the tools look until the process has ended.
  static auto &sessions = *new std::map<DebugTool, Session>;
  const std::scoped_lock lock(mutex);
  if (!sessions.contains(tool)) {
    llvm::Expected<Session> session = create(tool);
    if (!session)
      return session;
    sessions.emplace(tool, *session);
  }
  return sessions.at(tool);
}

llvm::Expected<std::unique_ptr<LoadedCode>> Session::load(Compilation &compilation, Imports imports,
                                                          std::string &object) const {
  if (llvm::Error error = checkHostRuns(compilation.machine()))
    return error;
  const Stopwatch watch;
  std::unique_ptr<LoadedCode> code(new LoadedCode(core_));
  std::vector<std::string> names;
  for (const llvm::GlobalValue &value : compilation.module().global_values())
    if (value.hasName() && !value.isDeclaration() && !value.isDiscardableIfUnused() &&
        !value.hasAppendingLinkage() &&
        (!value.isThreadLocal() || llvm::isa<llvm::GlobalVariable>(value)))
      names.push_back(((value.isThreadLocal() ? threadLocalPrefix : "") + value.getName()).str());

  Job job{&compilation, code->dylib_, &compilation.module(), {}, {}, imports, code->unknown_, {}};
  if (llvm::Error error = core_->addModule(job))
    return error;
  if (llvm::Error error = core_->materialize(job, names).moveInto(code->addresses_))
    return error;

  object = std::move(job.object);
  Timings &timings = compilation.report().timings;
  timings.link = watch.elapsed() - timings.optimize - timings.vectorize - timings.codegen;
  code->initializers_ = std::move(job.initializers);
  return code;
}

llvm::Expected<std::unique_ptr<LoadedCode>> Session::load(llvm::MemoryBufferRef object,
                                                          Imports imports) const {
  llvm::Expected<std::vector<std::string>> names = definedNames(object);
  if (!names)
    return fail(ErrorCode::LoadError, "cannot read the object: " + toString(names.takeError()) +
                                          "; give one that Lanewise compiled");
  std::unique_ptr<LoadedCode> code(new LoadedCode(core_));
  Job job{nullptr, code->dylib_, nullptr, {}, {}, imports, code->unknown_, {}};
  if (llvm::Error error = core_->addObject(job, object))
    return error;
  if (llvm::Error error = core_->materialize(job, *names).moveInto(code->addresses_))
    return error;
  code->initializers_ = std::move(job.initializers);
  return code;
}

llvm::Expected<std::unique_ptr<LoadedCode>> Session::loadJumps(const Addresses &targets) const {
  std::unique_ptr<LoadedCode> code(new LoadedCode(core_));
  Job job{nullptr, code->dylib_, nullptr, {}, {}, {}, code->unknown_, {}};
  if (llvm::Error error = linkFailure(core_->jumps().createRedirectableSymbols(
          code->dylib_.getDefaultResourceTracker(), core_->internAll(targets))))
    return error;
  const std::vector<std::string> names(targets.keys().begin(), targets.keys().end());
  if (llvm::Error error = core_->materialize(job, names).moveInto(code->addresses_))
    return error;
  return code;
}

llvm::Error LoadedCode::redirect(const Session::Addresses &targets) {
  return linkFailure(core_->jumps().redirect(dylib_, core_->internAll(targets)));
}

void LoadedCode::construct() {
  isConstructed_ = true;
  for (const auto constructor : initializers_.constructors)
    constructor();
}

LoadedCode::LoadedCode(std::shared_ptr<Session::Core> core)
    : core_(std::move(core)), dylib_(core_->createDylib()) {}

LoadedCode::~LoadedCode() {
  if (isConstructed_)
    for (const auto destroy : initializers_.destructors)
      destroy();
  if (const auto delay = llvm::expectedToOptional(ForkDelay::begin()))
    core_->removeDylib(dylib_);
}

} // namespace lanewise::jit
