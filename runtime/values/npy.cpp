// A file is a magic string, a version, the length of a header, the header, and the elements. The
// header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
#include "runtime/values/npy.hpp"

#include "support/files.hpp"
#include "support/number.hpp"
#include "support/rejection.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <optional>

namespace lanewise {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
/// NumPy's own limit.
constexpr std::size_t maxDimensions = 64;

/// A dtype without its byte order, such as "f4". NumPy's letters are the initials of our names.
std::string typeCode(Kind kind) { return fmt::format("{}{}", nameOf(kind).front(), sizeOf(kind)); }

struct Header {
  llvm::StringRef type;
  std::optional<bool> fortranOrder;
  std::optional<std::vector<std::uint64_t>> shape;
};

class Reader {
public:
  Reader(std::string_view bytes, std::string_view name) : rest_(bytes), name_(name) {}

  Array read(const Allocator &allocate) {
    const Header header = readHeader();
    llvm::StringRef type = header.type;
    const bool bigEndian = type.starts_with('>');
    const Kind kind = kindOf(type.ltrim("<>|="), header.type);
    const std::size_t width = sizeOf(kind);

    std::uint64_t count = 1;
    for (const std::uint64_t dimension : *header.shape)
      count = llvm::SaturatingMultiply(count, dimension);
    if (llvm::SaturatingMultiply<std::uint64_t>(count, width) != rest_.size())
      damaged(fmt::format("its shape, ({}), is {} elements of {}, but {} bytes of data follow",
                          fmt::join(*header.shape, ", "), count, nameOf(kind), rest_.size()));

    Array array = allocate(kind, count);
    auto *elements = reinterpret_cast<char *>(writableBytes(array));
    if (*header.fortranOrder)
      transposeInto(elements, *header.shape, count, width);
    else
      std::ranges::copy(rest_, elements);
    for (std::size_t index = 0; bigEndian && index < count; ++index)
      std::ranges::reverse(std::span(elements + index * width, width));
    return array.withShape(*header.shape);
  }

private:
  [[noreturn]] void damaged(std::string_view cause) const {
    rejectArguments("'{}' is not a valid .npy file: {}; save it again with numpy.save", name_,
                    cause);
  }

  [[noreturn]] void unsupported(std::string_view type) const {
    rejectArguments("'{}' holds {}, and a kernel takes integers, bool, float32 or float64; "
                    "convert it with astype and save it again",
                    name_, type);
  }

  [[nodiscard]] Kind kindOf(llvm::StringRef code, llvm::StringRef type) const {
    for (const Kind kind : numberKinds)
      if (code == typeCode(kind))
        return kind;
    unsupported(fmt::format("the dtype '{}'", type.take_front(40).str()));
  }

  llvm::StringRef take(std::size_t size) {
    if (rest_.size() < size)
      damaged("it ends inside its header");
    return std::exchange(rest_, rest_.drop_front(size)).take_front(size);
  }

  bool accept(llvm::StringRef token) {
    text_ = text_.ltrim();
    return text_.consume_front(token);
  }

  void expect(bool wellFormed) const {
    if (!wellFormed)
      damaged("its header is garbled");
  }

  llvm::StringRef readString() {
    const char quote = accept("\"") ? '"' : '\'';
    expect((quote == '"' || accept("'")) && text_.contains(quote));
    llvm::StringRef content;
    std::tie(content, text_) = text_.split(quote);
    return content;
  }

  std::vector<std::uint64_t> readShape() {
    std::vector<std::uint64_t> shape;
    expect(accept("("));
    while (!accept(")")) {
      expect(shape.size() < maxDimensions && !text_.consumeInteger(10, shape.emplace_back()));
      accept("L"); // Python 2 wrote it.
      expect(accept(",") || text_.starts_with(')'));
    }
    return shape;
  }

  Header readHeader() {
    if (rest_.starts_with("PK"))
      damaged("it is a zip archive, such as numpy.savez writes");
    if (!hasNpyMagic(rest_))
      damaged(rest_.empty() ? "it is empty" : "it does not start with NumPy's signature");
    take(magic.size());
    const unsigned version = take(2).bytes_begin()[0];
    if (version < 1 || version > 3)
      damaged(fmt::format("its version is {}, not 1, 2 or 3", version));
    text_ = take(version == 1 ? llvm::support::endian::read16le(take(2).data())
                              : llvm::support::endian::read32le(take(4).data()));

    Header header;
    expect(accept("{"));
    while (!accept("}")) {
      const llvm::StringRef key = readString();
      expect(accept(":"));
      if (key == "descr") {
        if (accept("["))
          unsupported("records");
        header.type = readString();
      } else if (key == "fortran_order") {
        header.fortranOrder = accept("True");
        expect(*header.fortranOrder || accept("False"));
      } else {
        expect(key == "shape");
        header.shape = readShape();
      }
      accept(",");
    }
    expect(!header.type.empty() && header.fortranOrder.has_value() && header.shape.has_value());
    return header;
  }

  /// In Fortran's order the first index varies fastest, and in C's the last.
  void transposeInto(char *elements, std::vector<std::uint64_t> shape, std::size_t count,
                     std::size_t width) const {
    std::erase(shape, 1);
    for (std::size_t source = 0; source < count; ++source) {
      std::size_t target = 0;
      std::size_t remaining = source;
      for (const std::uint64_t dimension : shape) {
        target = target * dimension + remaining % dimension;
        remaining /= dimension;
      }
      std::ranges::copy(rest_.substr(source * width, width), elements + target * width);
    }
  }

  /// What is left of the file, and of its header.
  llvm::StringRef rest_;
  llvm::StringRef text_;
  std::string_view name_;
};

} // namespace

bool hasNpyMagic(std::string_view bytes) { return bytes.starts_with(magic); }

Array parseNpy(std::string_view bytes, std::string_view name, const Allocator &allocate) {
  return Reader(bytes, name).read(allocate);
}

void saveNpy(const std::filesystem::path &path, const Array &array) {
  constexpr std::size_t prefixBytes = magic.size() + 4;
  std::string header =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},), }}",
                  sizeOf(array.kind()) == 1 ? '|' : '<', typeCode(array.kind()), array.size());
  // The data starts at a multiple of 64 bytes.
  header.resize(llvm::alignTo(prefixBytes + header.size() + 1, 64) - prefixBytes, ' ');
  header.back() = '\n';
  const std::string versionAndLength{1, 0, static_cast<char>(header.size()), 0};
  writeFile(path, {magic,
                   versionAndLength,
                   header,
                   {reinterpret_cast<const char *>(array.bytes().data()), array.bytes().size()}});
}

} // namespace lanewise
