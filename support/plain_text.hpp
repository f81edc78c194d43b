#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace lanewise {

/// A file's text as UTF-8 without a byte-order mark. UTF-16 is known by its own mark.
inline std::string plainText(llvm::StringRef bytes) {
  std::string converted;
  const llvm::ArrayRef array(bytes.data(), bytes.size());
  if (llvm::hasUTF16ByteOrderMark(array) && llvm::convertUTF16ToUTF8String(array, converted))
    bytes = converted;
  bytes.consume_front("\xEF\xBB\xBF");
  return bytes.str();
}

} // namespace lanewise
