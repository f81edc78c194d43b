// Builds a kernel with the host's own LLVM, and hands it over as bitcode. The two LLVMs share
// nothing.
#include <lanewise/lanewise.hpp>

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <iostream>
#include <numeric>

namespace {

/// i32 sum(i64 n, ptr x), for n of at least 1.
std::string sumAsBitcode() {
  llvm::LLVMContext context;
  llvm::Module module("example", context);
  llvm::IRBuilder<> ir(context);
  auto *type = llvm::FunctionType::get(ir.getInt32Ty(), {ir.getInt64Ty(), ir.getPtrTy()}, false);
  auto *sum = llvm::Function::Create(type, llvm::Function::ExternalLinkage, "sum", module);
  auto *entry = llvm::BasicBlock::Create(context, "entry", sum);
  auto *loop = llvm::BasicBlock::Create(context, "loop", sum);
  auto *done = llvm::BasicBlock::Create(context, "done", sum);
  ir.SetInsertPoint(entry);
  ir.CreateBr(loop);

  ir.SetInsertPoint(loop);
  llvm::PHINode *index = ir.CreatePHI(ir.getInt64Ty(), 2);
  llvm::PHINode *before = ir.CreatePHI(ir.getInt32Ty(), 2);
  llvm::Value *address = ir.CreateInBoundsGEP(ir.getInt32Ty(), sum->getArg(1), index);
  llvm::Value *total = ir.CreateAdd(before, ir.CreateLoad(ir.getInt32Ty(), address));
  llvm::Value *next = ir.CreateNUWAdd(index, ir.getInt64(1));
  index->addIncoming(ir.getInt64(0), entry);
  index->addIncoming(next, loop);
  before->addIncoming(ir.getInt32(0), entry);
  before->addIncoming(total, loop);
  ir.CreateCondBr(ir.CreateICmpEQ(next, sum->getArg(0)), done, loop);

  ir.SetInsertPoint(done);
  ir.CreateRet(total);
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return bitcode;
}

} // namespace

int main() try {
  const lanewise::Module module = lanewise::Engine().compile(sumAsBitcode());
  std::vector<int> values(1000);
  std::iota(values.begin(), values.end(), 1);
  std::cout << module.function<int(std::size_t, const int *)>()(values.size(), values.data())
            << ", in " << module.report().loops.front().width << " lanes\n";
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
