// C's types as a signature describes them.
#pragma once

#include <lanewise/signature.hpp>

#include <clang/AST/Decl.h>
#include <clang/AST/Type.h>

#include <string>
#include <vector>

namespace lanewise::jit {

/// The declaration of `name`, which may be empty, with this type.
std::string spell(clang::QualType type, const clang::ASTContext &ast, const std::string &name);

Type reflectType(clang::QualType declared, const clang::ASTContext &ast);

/// How C would declare a parameter of C++: `std::array<float, 4> &` is `float[4]`, `int &` is
/// `int[1]`, and `std::span<float>` is `float *`. Any other type stays as it is.
clang::QualType asInC(clang::QualType parameter, const clang::ASTContext &ast);

/// These two are for `Premises`. The second takes only a plain struct.
std::string aliasClassOf(clang::QualType element, const clang::ASTContext &ast);
std::vector<std::string> memberClassesOf(clang::QualType record, const clang::ASTContext &ast);

/// An attribute of the typedef that names the type, or of one behind that.
template <typename Attribute> const Attribute *typedefAttribute(clang::QualType type) {
  for (; const auto *alias = type->getAs<clang::TypedefType>(); type = alias->desugar())
    if (const auto *attribute = alias->getDecl()->getAttr<Attribute>())
      return attribute;
  return nullptr;
}

} // namespace lanewise::jit
