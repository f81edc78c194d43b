// A file is a magic string, a version, the length of a header, the header, and the elements. The
// header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
//
// For structs, 'descr' lists the fields in order, and padding as fields without names:
// [('id', '<u2'), ('', '|V2'), ('position', '<f4', (3,))]
#include "runtime/data/npy.hpp"

#include "runtime/data/conversion.hpp"
#include "runtime/values/element_syntax.hpp"
#include "support/element.hpp"
#include "support/files.hpp"
#include "support/rejection.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <optional>

namespace lanewise {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
/// NumPy's own limit.
constexpr std::size_t maxDimensions = 64;

/// A dtype without its byte order, such as "f4". NumPy's letters are the initials of our names. It
/// has no bfloat16, and saves that of the ml_dtypes package as two plain bytes.
std::string typeCode(Kind kind) {
  return fmt::format("{}{}", kind == Kind::BFloat16 ? 'V' : nameOf(kind).front(), sizeOf(kind));
}

std::string describe(const Element &element) {
  if (isWide(element.kind))
    return describe(recordForWide(element.kind));
  if (!element.record) {
    const bool hasOrder = element.size() > 1 && element.kind != Kind::BFloat16;
    return fmt::format("'{}{}'", hasOrder ? '<' : '|', typeCode(element.kind));
  }
  std::vector<std::string> entries;
  std::size_t end = 0;
  const auto padTo = [&](std::size_t offset) {
    if (offset > end)
      entries.push_back(fmt::format("('', '|V{}')", offset - end));
  };
  for (const auto &[name, offset, inner, shape] : element.record->fields) {
    padTo(offset);
    entries.push_back(fmt::format(
        "({0}{1}{0}, {2}{3})", name.find('\'') == std::string::npos ? '\'' : '"', name,
        describe(inner), shape.empty() ? "" : fmt::format(", ({},)", fmt::join(shape, ", "))));
    end = offset + productOf(shape) * inner.size();
  }
  padTo(element.size());
  return fmt::format("[{}]", fmt::join(entries, ", "));
}

struct Dtype {
  Element element;
  /// The same with only what is big-endian, or `Void` if nothing is.
  Element swapped;
};

struct Header {
  Dtype type;
  std::optional<bool> fortranOrder;
  std::optional<std::vector<std::uint64_t>> shape;
};

class Reader {
public:
  Reader(std::string_view bytes, std::string_view name) : rest_(bytes), name_(name) {}

  Array read(const Allocator &allocate) {
    const Header header = readHeader();
    const auto &[element, swapped] = header.type;
    const std::size_t width = element.size();

    std::uint64_t count = 1;
    for (const std::uint64_t dimension : *header.shape)
      count = llvm::SaturatingMultiply(count, dimension);
    if (llvm::SaturatingMultiply<std::uint64_t>(count, width) != rest_.size())
      damaged(fmt::format("its shape, ({}), is {} elements of {}, but {} bytes of data follow",
                          fmt::join(*header.shape, ", "), count, nameOf(element), rest_.size()));

    Array array = allocate(element, count);
    auto *elements = reinterpret_cast<char *>(writableBytes(array));
    if (*header.fortranOrder)
      transposeInto(elements, *header.shape, count, width);
    else
      std::ranges::copy(rest_, elements);
    if (swapped.kind != Kind::Void)
      forEachPart(swapped, count, [&](Kind kind, std::size_t offset) {
        std::ranges::reverse(std::span(elements + offset, sizeOf(kind)));
      });
    return array.withShape(*header.shape);
  }

private:
  [[noreturn]] void damaged(std::string_view cause) const {
    rejectArguments("'{}' is not a valid .npy file: {}; save it again with numpy.save", name_,
                    cause);
  }

  [[noreturn]] void unsupported(std::string_view type) const {
    rejectArguments("'{}' holds {}, and a kernel takes integers, bool, floats and complex numbers "
                    "with parts of up to 64 bits, and structs of those; "
                    "convert it with astype and save it again",
                    name_, type);
  }

  [[noreturn]] void pastLimits() const {
    throw Error(ErrorCode::TooLarge,
                fmt::format("the structs of '{}' are past the limits of {} fields, {} levels and "
                            "{} GiB; save fewer fields",
                            name_, maxRecordFields, maxRecordDepth, maxRecordBytes >> 30));
  }

  [[nodiscard]] Dtype numberType(llvm::StringRef type, llvm::StringRef field = {}) const {
    for (const Kind kind : numberKinds)
      if (!isWide(kind) && type.ltrim("<>|=") == typeCode(kind))
        return {kind, type.starts_with('>') ? kind : Kind::Void};
    unsupported(
        fmt::format("the dtype '{}'{}", excerpt(type),
                    field.empty() ? "" : fmt::format(" in the field '{}'", excerpt(field))));
  }

  /// A field's name, which may follow its title. Before version 3 it is in Latin-1.
  std::string readName() {
    const bool hasTitle = accept("(");
    if (hasTitle) {
      readString();
      expect(accept(","));
    }
    const llvm::StringRef bytes = readString();
    expect(!hasTitle || accept(")"));
    std::string name = bytes.str();
    if (version_ < 3) {
      const std::vector<llvm::UTF32> codes(bytes.bytes_begin(), bytes.bytes_end());
      name.clear();
      llvm::convertUTF32ToUTF8String(codes, name);
    }
    expect(llvm::json::isUTF8(name) &&
           llvm::none_of(name, [](unsigned char each) { return each < ' '; }));
    if (bytes.contains('\\'))
      unsupported(fmt::format("a field whose name has an escape, '{}'", excerpt(name)));
    return name;
  }

  /// The type and shape after a field's name. Returns the type of what is big-endian in it.
  Element readField(Field &field, unsigned depth) {
    Dtype type;
    std::size_t length = 0;
    if (accept("[")) {
      type = readRecord(depth + 1);
    } else {
      // Padding and text are bytes.
      const llvm::StringRef code = readString();
      if (code.starts_with(field.name.empty() ? "|V" : "|S"))
        expect(!code.drop_front(2).getAsInteger(10, length) && length > 0);
      type = length ? Dtype{Kind::UInt8, {}} : numberType(code, field.name);
    }
    field.element = type.element;
    if (accept(",") && !text_.ltrim().starts_with(')'))
      field.shape = readShape();
    if (length > 1)
      field.shape.push_back(length);
    expect(!field.name.empty() || length);
    return type.swapped;
  }

  Dtype readRecord(unsigned depth) {
    Record record{"record", 0, {}};
    Record swapped = record;
    while (!accept("]")) {
      expect(accept("("));
      Field field{readName(), record.size, {}, {}};
      expect(accept(","));
      if (depth > maxRecordDepth || (!field.name.empty() && ++fields_ > maxRecordFields))
        pastLimits();
      if (const Element bigEndian = readField(field, depth); bigEndian.kind != Kind::Void)
        swapped.fields.push_back({field.name, field.offset, bigEndian, field.shape});
      expect(accept(")"));
      accept(",");
      record.size =
          llvm::SaturatingMultiplyAdd(productOf(field.shape), field.element.size(), record.size);
      if (record.size > maxRecordBytes)
        pastLimits();
      if (!field.name.empty())
        record.fields.push_back(std::move(field));
    }
    if (!isWellFormed(record))
      unsupported(fmt::format("structs with no fields, or with one that is empty, repeated or of "
                              "more than {} dimensions",
                              maxFieldRank));
    swapped.size = record.size;
    return {std::make_shared<const Record>(std::move(record)),
            swapped.fields.empty() ? Element()
                                   : std::make_shared<const Record>(std::move(swapped))};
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
    version_ = take(2).bytes_begin()[0];
    if (version_ < 1 || version_ > 3)
      damaged(fmt::format("its version is {}, not 1, 2 or 3", version_));
    text_ = take(version_ == 1 ? llvm::support::endian::read16le(take(2).data())
                               : llvm::support::endian::read32le(take(4).data()));

    Header header;
    expect(accept("{"));
    while (!accept("}")) {
      const llvm::StringRef key = readString();
      expect(accept(":"));
      if (key == "descr") {
        header.type = accept("[") ? readRecord(1) : numberType(readString());
      } else if (key == "fortran_order") {
        header.fortranOrder = accept("True");
        expect(*header.fortranOrder || accept("False"));
      } else {
        expect(key == "shape");
        header.shape = readShape();
      }
      accept(",");
    }
    expect(header.type.element.size() != 0 && header.fortranOrder.has_value() &&
           header.shape.has_value());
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
  unsigned version_ = 0;
  std::size_t fields_ = 0;
};

} // namespace

bool hasNpyMagic(std::string_view bytes) { return bytes.starts_with(magic); }

Array parseNpy(std::string_view bytes, std::string_view name, const Allocator &allocate) {
  return Reader(bytes, name).read(allocate);
}

void saveNpy(const std::filesystem::path &path, const Array &array) {
  const std::string shape = array.shape().size() > 1
                                ? fmt::to_string(fmt::join(array.shape(), ", "))
                                : fmt::format("{},", array.size());
  std::string header = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}), }}",
                                   describe(array.element()), shape);
  // Version 3 has UTF-8, and four bytes for the header's length.
  const bool isPlain = llvm::isASCII(header) && header.size() < 65000;
  std::string versionAndLength(isPlain ? 4 : 6, 0);
  const std::size_t prefixBytes = magic.size() + versionAndLength.size();
  // The data starts at a multiple of 64 bytes.
  header.resize(llvm::alignTo(prefixBytes + header.size() + 1, 64) - prefixBytes, ' ');
  header.back() = '\n';
  versionAndLength[0] = isPlain ? 1 : 3;
  if (isPlain)
    llvm::support::endian::write16le(&versionAndLength[2], header.size());
  else
    llvm::support::endian::write32le(&versionAndLength[2], header.size());
  writeFile(path, {magic,
                   versionAndLength,
                   header,
                   {reinterpret_cast<const char *>(array.bytes().data()), array.bytes().size()}});
}

} // namespace lanewise
