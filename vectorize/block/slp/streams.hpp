// Where loads and stores point: each at a constant offset in some stream.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <map>
#include <vector>

namespace lanewise::vectorize::slp {

/// Two addresses of one stream lie in one object, a constant distance apart.
struct Address {
  unsigned stream = 0;
  std::int64_t offset = 0;
};

/// Bytes from `begin` up to `end`, as offsets in a stream.
struct Span {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  auto operator<=>(const Span &) const = default;
};

/// The variable parts of an address: a value, how it is widened, and its scale.
using Terms = std::map<std::pair<const llvm::Value *, unsigned>, std::uint64_t>;

/// Accesses that a guard has tested, each with the number of its stream. In their block, no access
/// touches the bytes of an earlier store that has another number.
using GuardedAccesses = std::vector<std::pair<llvm::Instruction *, unsigned>>;

/// A stretch is a part of a block that runs to its end once it starts, and in which no memory is
/// freed or shared.
bool endsStretch(const llvm::Instruction &instruction);
/// Whether it is a load or store of a known number of bytes.
bool hasFixedSize(const llvm::Instruction &instruction);
std::int64_t bytesOf(const llvm::Instruction &access);

class Streams {
public:
  struct Stream {
    /// The base is one of them.
    const Terms *terms;
    const llvm::Value *base;
    /// Null unless it is known to differ from all other such objects.
    const llvm::Value *object;
  };

  Address addressOf(const llvm::Instruction &access);
  const Stream &operator[](unsigned stream) const { return streams_[stream]; }

private:
  Address decompose(const llvm::Value *pointer, const llvm::DataLayout &layout, bool followsPhis);
  std::pair<const llvm::Value *, std::int64_t> leaderOf(const llvm::PHINode &phi);

  llvm::DenseMap<const llvm::Value *, Address> addresses_;
  std::map<Terms, unsigned> numbers_;
  std::vector<Stream> streams_;
};

} // namespace lanewise::vectorize::slp
