// The code around the pieces of a loop. It asks one thing of a runtime, through `GOMP_parallel`:
// to call a function on some threads, and to wait for them.
//
//     launch:  job = {inputs, next = 0}          work:  while ((k = job.next++) < pieces)
//              GOMP_parallel(work, &job)                  job.results[k] = piece k
//              combine job.results in order
//
// So any number of threads gives the same result. Each takes on the caller's float modes, and hands
// back the flags that it raises.
#include "vectorize/threads/parallel_loop.hpp"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace lanewise::vectorize::threads {
namespace {

enum Field : std::uint8_t { Next, Flags, Environment, Length, PieceLength, Inputs, Results };

class Launcher {
public:
  Launcher(const ParallelLoop &parallel, const Piece &piece, const Division &division)
      : parallel_(parallel), piece_(*piece.function), division_(division), ir_(piece_.getContext()),
        inputs_(StructType::get(ir_.getContext(), piece_.getFunctionType()->params().drop_back(2))),
        // As large as `fenv_t` on either target.
        environment_(ArrayType::get(ir_.getInt64Ty(), 4)),
        job_(StructType::get(ir_.getInt64Ty(), ir_.getInt32Ty(), environment_, ir_.getInt64Ty(),
                             ir_.getInt64Ty(), inputs_,
                             ArrayType::get(piece_.getReturnType(), division.pieces))) {}

  Function *run() {
    Function *work = makeWork();
    SmallVector<Type *> types(inputs_->elements());
    types.push_back(ir_.getInt64Ty());
    append_range(types, piece_.getReturnType()->subtypes());
    Function *launch = start(FunctionType::get(piece_.getReturnType(), types, false), "launch");
    const unsigned count = inputs_->getNumElements();
    Value *job = ir_.CreateAlloca(job_);
    Value *length = launch->getArg(count);
    const auto dividedBy = [&](Value *size) {
      return ir_.CreateAdd(ir_.CreateUDiv(ir_.CreateSub(length, ir_.getInt64(1)), size),
                           ir_.getInt64(1));
    };
    Value *size =
        ir_.CreateMul(dividedBy(ir_.getInt64(std::uint64_t{division_.pieces} * division_.granule)),
                      ir_.getInt64(division_.granule));
    ir_.CreateStore(ir_.getInt64(0), field(job, Next));
    ir_.CreateStore(ir_.getInt32(0), field(job, Flags));
    ir_.CreateStore(length, field(job, Length));
    ir_.CreateStore(size, field(job, PieceLength));
    for (const unsigned index : seq(count))
      ir_.CreateStore(launch->getArg(index),
                      ir_.CreateStructGEP(inputs_, field(job, Inputs), index));
    call("fegetenv", field(job, Environment));
    call("GOMP_parallel", {work, job, ir_.getInt32(division_.threads), ir_.getInt32(0)},
         ir_.getVoidTy());
    call("fesetexcept", load(job, Flags));
    ir_.CreateRet(combine(job, dividedBy(size), *launch));
    return launch;
  }

private:
  Function *start(FunctionType *type, StringRef suffix) {
    Function *function = functionBeside(piece_, type, suffix);

    ir_.SetInsertPoint(BasicBlock::Create(ir_.getContext(), "entry", function));
    return function;
  }
  BasicBlock *newBlock() {
    return BasicBlock::Create(ir_.getContext(), "", ir_.GetInsertBlock()->getParent());
  }

  Value *field(Value *job, Field which) { return ir_.CreateStructGEP(job_, job, which); }
  Value *load(Value *job, Field which) {
    return ir_.CreateLoad(job_->getElementType(which), field(job, which));
  }
  Value *resultOf(Value *job, Value *number) {
    return ir_.CreateGEP(piece_.getReturnType(), field(job, Results), number);
  }

  Value *call(StringRef name, ArrayRef<Value *> arguments, Type *result = nullptr) {
    const auto types = map_to_vector(arguments, [](const Value *each) { return each->getType(); });
    return ir_.CreateCall(
        piece_.getParent()->getOrInsertFunction(
            name, FunctionType::get(result ? result : ir_.getInt32Ty(), types, false)),
        arguments);
  }

  Function *makeWork() {
    Function *work = start(FunctionType::get(ir_.getVoidTy(), ir_.getPtrTy(), false), "work");
    Value *job = work->getArg(0);
    Value *own = ir_.CreateAlloca(environment_);
    call("fegetenv", own);
    call("fesetenv", field(job, Environment));
    BasicBlock *ask = newBlock();
    BasicBlock *run = newBlock();
    BasicBlock *done = newBlock();
    ir_.CreateBr(ask);

    ir_.SetInsertPoint(ask);
    Value *number = ir_.CreateAtomicRMW(AtomicRMWInst::Add, field(job, Next), ir_.getInt64(1), {},
                                        AtomicOrdering::Monotonic);
    Value *size = load(job, PieceLength);
    Value *length = load(job, Length);
    Value *first = ir_.CreateMul(number, size);
    ir_.CreateCondBr(ir_.CreateICmpULT(first, length), run, done);

    ir_.SetInsertPoint(run);
    SmallVector<Value *> arguments;
    for (const auto [index, type] : enumerate(inputs_->elements()))
      arguments.push_back(
          ir_.CreateLoad(type, ir_.CreateStructGEP(inputs_, field(job, Inputs), index)));
    arguments.append(
        {first, ir_.CreateBinaryIntrinsic(Intrinsic::umin, size, ir_.CreateSub(length, first))});
    Value *results = ir_.CreateCall(&piece_, arguments);
    ir_.CreateStore(results, resultOf(job, number));
    ir_.CreateBr(ask);

    ir_.SetInsertPoint(done);
    constexpr unsigned allFlags = 0x3f;
    Value *raised = call("fetestexcept", ir_.getInt32(allFlags));
    ir_.CreateAtomicRMW(AtomicRMWInst::Or, field(job, Flags), raised, {},
                        AtomicOrdering::Monotonic);
    call("fesetenv", own);
    ir_.CreateRetVoid();
    return work;
  }

  Value *combine(Value *job, Value *pieces, Function &launch) {
    Value *totals = PoisonValue::get(launch.getReturnType());
    if (parallel_.reductions.empty())
      return totals;
    BasicBlock *before = ir_.GetInsertBlock();
    BasicBlock *loop = newBlock();
    BasicBlock *after = newBlock();
    ir_.CreateBr(loop);
    ir_.SetInsertPoint(loop);
    const auto carry = [&](Value *initial) {
      PHINode *phi = PHINode::Create(initial->getType(), 2, "", loop->begin());
      phi->addIncoming(initial, before);
      return phi;
    };
    PHINode *number = carry(ir_.getInt64(0));
    Value *results = ir_.CreateLoad(launch.getReturnType(), resultOf(job, number));
    for (const auto [index, reduction] : enumerate(parallel_.reductions)) {
      PHINode *total = carry(launch.getArg(inputs_->getNumElements() + 1 + index));
      total->addIncoming(reduction.combine(ir_, total, ir_.CreateExtractValue(results, index)),
                         loop);
      totals = ir_.CreateInsertValue(totals, total->getIncomingValue(1), index);
    }
    number->addIncoming(ir_.CreateAdd(number, ir_.getInt64(1)), loop);
    ir_.CreateCondBr(ir_.CreateICmpULT(number->getIncomingValue(1), pieces), loop, after);
    ir_.SetInsertPoint(after);
    return totals;
  }

  const ParallelLoop &parallel_;
  Function &piece_;
  Division division_;
  IRBuilder<> ir_;
  StructType *inputs_;
  ArrayType *environment_;
  StructType *job_;
};

} // namespace

Function *makeLaunch(const ParallelLoop &parallel, const Piece &piece, const Division &division) {
  return Launcher(parallel, piece, division).run();
}

} // namespace lanewise::vectorize::threads
