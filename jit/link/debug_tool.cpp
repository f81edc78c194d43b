#include "jit/link/debug_tool.hpp"

#include <llvm/ExecutionEngine/Orc/Debugging/DebugInfoSupport.h>
#include <llvm/ExecutionEngine/Orc/Debugging/ELFDebugObjectPlugin.h>
#include <llvm/ExecutionEngine/Orc/Debugging/PerfSupportPlugin.h>
#include <llvm/ExecutionEngine/Orc/TargetProcess/JITLoaderPerf.h>

namespace lanewise::jit {

llvm::Error attach(DebugTool tool, llvm::orc::ObjectLinkingLayer &layer) {
  namespace orc = llvm::orc;
  orc::ExecutionSession &session = layer.getExecutionSession();
  llvm::Error error = llvm::Error::success();
  if (tool == DebugTool::Gdb) {
    layer.addPlugin(std::make_shared<orc::ELFDebugObjectPlugin>(
        session, /*RequireDebugSections=*/false, /*AutoRegisterCode=*/true, error));
  } else if (tool == DebugTool::Perf) {
    layer.addPlugin(std::make_shared<orc::DebugInfoPreservationPlugin>());
    layer.addPlugin(std::make_shared<orc::PerfSupportPlugin>(
        session.getExecutorProcessControl(),
        orc::ExecutorAddr::fromPtr(&llvm_orc_registerJITLoaderPerfStart),
        orc::ExecutorAddr::fromPtr(&llvm_orc_registerJITLoaderPerfEnd),
        orc::ExecutorAddr::fromPtr(&llvm_orc_registerJITLoaderPerfImpl), /*EmitDebugInfo=*/true,
        /*EmitUnwindInfo=*/false));
  }
  return error;
}

} // namespace lanewise::jit
