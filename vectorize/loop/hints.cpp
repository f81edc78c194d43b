#include "vectorize/loop/hints.hpp"

#include "vectorize/target/target_description.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>

using namespace llvm;

namespace lanewise::vectorize {

constexpr StringLiteral techniqueTag = "lanewise.technique";

Hints Hints::of(const Loop &loop, const LoopOptions &options) {
  const auto powerOfTwo = [&](StringRef name, unsigned most) {
    const int asked = getOptionalIntLoopAttribute(&loop, name).value_or(0);
    return bit_floor(static_cast<unsigned>(std::clamp<int>(asked, 0, most)));
  };
  const std::optional<bool> enabled =
      getOptionalBoolLoopAttribute(&loop, "llvm.loop.vectorize.enable");
  const std::optional<bool> masked =
      getOptionalBoolLoopAttribute(&loop, "llvm.loop.vectorize.predicate.enable");
  const unsigned width = powerOfTwo("llvm.loop.vectorize.width", LoopOptions::maxWidth);

  Hints hints;
  hints.isDisabled = enabled == false || width == 1;
  hints.isVectorizedAlready = getBooleanLoopAttribute(&loop, vectorizedTag);
  hints.isRequested = enabled == true || width > 1;
  hints.width = options.width ? options.width : width;
  hints.interleave = options.interleave
                         ? options.interleave
                         : powerOfTwo("llvm.loop.interleave.count", LoopOptions::maxInterleave);
  hints.tail = options.tail;
  if (hints.tail == TailPolicy::Auto && masked)
    hints.tail = *masked ? TailPolicy::Masked : TailPolicy::Scalar;
  return hints;
}

MDNode *techniqueProperty(LLVMContext &context, StringRef technique) {
  return MDNode::get(context,
                     {MDString::get(context, techniqueTag), MDString::get(context, technique)});
}

void addTechnique(Loop &loop, StringRef technique) {
  LLVMContext &context = loop.getHeader()->getContext();
  MDNode *property = techniqueProperty(context, technique);
  loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {}, {property}));
}

std::vector<std::string> techniquesOf(const Loop &loop) {
  std::vector<std::string> techniques;
  if (const MDNode *tag = loop.getLoopID())
    for (const MDOperand &operand : drop_begin(tag->operands())) {
      const auto *property = dyn_cast<MDTuple>(operand);
      if (property && property->getNumOperands() == 2 &&
          property->getOperand(0).equalsStr(techniqueTag))
        if (const auto *name = dyn_cast<MDString>(property->getOperand(1)))
          techniques.push_back(name->getString().str());
    }
  return techniques;
}

MDNode *finishedLoopTag(LLVMContext &context, unsigned copies, bool startsLine) {
  const auto property = [&](StringRef name, unsigned value = 0) {
    SmallVector<Metadata *, 2> parts{MDString::get(context, name)};
    if (value)
      parts.push_back(ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value)));
    return MDNode::get(context, parts);
  };
  SmallVector<Metadata *, 4> properties{nullptr, property(vectorizedTag, 1),
                                        copies == 1 ? property("llvm.loop.unroll.disable")
                                                    : property("llvm.loop.unroll.count", copies)};
  if (startsLine)
    properties.push_back(property("llvm.loop.align", TargetDescription::lineBytes));
  MDNode *tag = MDNode::getDistinct(context, properties);
  tag->replaceOperandWith(0, tag);
  return tag;
}

} // namespace lanewise::vectorize
