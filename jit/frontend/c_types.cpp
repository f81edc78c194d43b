#include "jit/frontend/c_types.hpp"

#include "support/element.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <llvm/ADT/Twine.h>

#include <algorithm>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>

namespace lanewise::jit {
namespace {

/// The template's arguments, if the type is the one of this name in `std`.
llvm::ArrayRef<clang::TemplateArgument> standardArguments(clang::QualType type,
                                                          llvm::StringRef name) {
  const auto *instance =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsRecordDecl());
  if (instance && instance->isInStdNamespace() && instance->getName() == name)
    return instance->getTemplateArgs().asArray();
  return {};
}

clang::QualType arrayOf(clang::QualType element, std::uint64_t length,
                        const clang::ASTContext &ast) {
  return ast.getConstantArrayType(element, llvm::APInt(64, length), nullptr,
                                  clang::ArraySizeModifier::Normal, 0);
}

/// With C's arrays and complex numbers for the standard library's, which lie in memory alike.
clang::QualType unwrapped(clang::QualType type, const clang::ASTContext &ast) {
  const auto qualified = [&](clang::QualType bare) {
    return ast.getQualifiedType(bare, type.getQualifiers());
  };
  if (const auto complex = standardArguments(type, "complex");
      !complex.empty() && complex[0].getAsType()->isRealFloatingType())
    return qualified(ast.getComplexType(complex[0].getAsType()));
  if (const auto array = standardArguments(type, "array"); !array.empty())
    return arrayOf(unwrapped(qualified(array[0].getAsType()), ast),
                   array[1].getAsIntegral().getZExtValue(), ast);
  if (const clang::ConstantArrayType *array = ast.getAsConstantArrayType(type))
    if (const clang::QualType inner = unwrapped(array->getElementType(), ast);
        inner != array->getElementType())
      return arrayOf(inner, array->getZExtSize(), ast);
  return type;
}

/// What is left of a type without its arrays.
clang::QualType elementOf(clang::QualType type, const clang::ASTContext &ast) {
  return ast.getBaseElementType(unwrapped(ast.getBaseElementType(type), ast));
}

Kind kindOf(clang::QualType type, const clang::ASTContext &ast) {
  if (const clang::EnumDecl *enumeration = type->getAsEnumDecl();
      enumeration && enumeration->isComplete())
    type = enumeration->getIntegerType();
  if (type->isVoidType())
    return Kind::Void;
  if (type->isBooleanType())
    return Kind::Bool;
  if (type->isRecordType())
    return Kind::Record;
  if (type->isSpecificBuiltinType(clang::BuiltinType::Float))
    return Kind::Float32;
  if (type->isSpecificBuiltinType(clang::BuiltinType::Double))
    return Kind::Float64;
  if (type->isFloat16Type() || type->isHalfType())
    return Kind::Float16;
  if (type->isBFloat16Type())
    return Kind::BFloat16;
  if (const auto *complex = type->getAs<clang::ComplexType>())
    for (const Kind kind : {Kind::Complex64, Kind::Complex128})
      if (kindOf(complex->getElementType(), ast) == partOf(kind))
        return kind;
  if (!type->isIntegerType() || type->isBitIntType())
    return Kind::Other;
  const bool isSigned = type->isSignedIntegerType();
  switch (ast.getTypeSize(type)) {
  case 8:
    return isSigned ? Kind::Int8 : Kind::UInt8;
  case 16:
    return isSigned ? Kind::Int16 : Kind::UInt16;
  case 32:
    return isSigned ? Kind::Int32 : Kind::UInt32;
  case 64:
    return isSigned ? Kind::Int64 : Kind::UInt64;
  case 128:
    return isSigned ? Kind::Int128 : Kind::UInt128;
  default:
    return Kind::Other;
  }
}

/// Describes a plain struct, or finds the first reason why it is not one. Its work is within the
/// limits on such structs, however the types nest.
class RecordBuilder {
public:
  explicit RecordBuilder(const clang::ASTContext &ast) : ast_(ast) {}

  /// Null if there is an obstacle. `path` is the field that has this type, if it is one.
  std::shared_ptr<const Record> build(clang::QualType type, const std::string &path = {},
                                      unsigned depth = 1) {
    auto record = std::make_shared<Record>();
    record->name = type->getAsRecordDecl()->hasNameForLinkage()
                       ? spell(type.getUnqualifiedType(), ast_, "")
                       : "struct";
    if (!addFields(*record, type, 0, path, depth))
      return nullptr;
    record->size = ast_.getTypeSizeInChars(type).getQuantity();
    if (record->size > maxRecordBytes)
      refuse("", "is larger than the limit of " + llvm::Twine(maxRecordBytes >> 30) + " GiB");
    else if (record->fields.empty())
      refuse(path, "has no fields");
    else if (!isWellFormed(*record))
      refuse(path, "has fields that overlap");
    return obstacle.empty() ? record : nullptr;
  }

  std::string obstacle;

private:
  bool refuse(const std::string &path, const llvm::Twine &problem) {
    obstacle = (path.empty() ? "it " : "its field '" + path + "' ") + problem.str();
    return false;
  }

  bool addFields(Record &record, clang::QualType type, std::size_t start, const std::string &path,
                 unsigned depth) {
    const clang::RecordDecl *definition = type->getAsRecordDecl()->getDefinition();
    if (!definition)
      return refuse(path, "is declared but not defined");
    if (definition->isUnion())
      return refuse(path, definition->isAnonymousStructOrUnion() ? "holds a union" : "is a union");
    if (depth > maxRecordDepth)
      return refuse("",
                    "nests deeper than the limit of " + llvm::Twine(maxRecordDepth) + " structs");
    if (const auto *inCpp = llvm::dyn_cast<clang::CXXRecordDecl>(definition)) {
      if (!inCpp->isTriviallyCopyable())
        return refuse(path, "is not trivially copyable");
      const clang::ASTRecordLayout &layout = ast_.getASTRecordLayout(inCpp);
      for (const clang::CXXBaseSpecifier &base : inCpp->bases()) {
        const clang::CharUnits offset =
            layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl());
        if (!addFields(record, base.getType(), start + offset.getQuantity(), path, depth + 1))
          return false;
      }
    }
    return llvm::all_of(definition->fields(), [&](const clang::FieldDecl *member) {
      if (++fields_ > maxRecordFields)
        return refuse("", "has more than the limit of " + llvm::Twine(maxRecordFields) + " fields");
      const std::size_t offset = start + ast_.getFieldOffset(member) / 8;
      // The fields of a struct without a name are its parent's.
      if (member->isAnonymousStructOrUnion())
        return addFields(record, member->getType(), offset, path, depth + 1);
      if (member->isUnnamedBitField())
        return refuse(path, "holds a bit-field");
      Field &field = record.fields.emplace_back(Field{member->getName().str(), offset, {}, {}});
      return describe(field, *member, path.empty() ? field.name : path + "." + field.name, depth);
    });
  }

  bool describe(Field &field, const clang::FieldDecl &member, const std::string &path,
                unsigned depth) {
    if (member.isBitField())
      return refuse(path, "is a bit-field");
    clang::QualType type = unwrapped(member.getType(), ast_);
    for (; const auto *array = ast_.getAsConstantArrayType(type); type = array->getElementType())
      field.shape.push_back(array->getZExtSize());
    if (type->isArrayType() || productOf(field.shape) == 0)
      return refuse(path, "is a flexible array");
    if (field.shape.size() > maxFieldRank)
      return refuse(path,
                    "has more than the limit of " + llvm::Twine(maxFieldRank) + " dimensions");
    if (type->isRecordType()) {
      field.element = build(type, path, depth + 1);
      return field.element.record != nullptr;
    }
    field.element = kindOf(type, ast_);
    return field.element.size() != 0 ||
           refuse(path, "is " + (type->isPointerType() ? "a pointer" : spell(type, ast_, "")));
  }

  const clang::ASTContext &ast_;
  std::size_t fields_ = 0;
};

} // namespace

std::string spell(clang::QualType type, const clang::ASTContext &ast, const std::string &name) {
  clang::PrintingPolicy policy = ast.getPrintingPolicy();
  policy.Bool = true;
  std::string text;
  llvm::raw_string_ostream stream(text);
  type.print(stream, policy, name);
  return text;
}

Type reflectType(clang::QualType declared, const clang::ASTContext &ast) {
  Type type;
  type.spelling = spell(declared, ast, "");
  if (declared->isReferenceType())
    declared = ast.getPointerType(declared.getNonReferenceType());
  if (!declared->isIncompleteType())
    type.size = ast.getTypeSizeInChars(declared).getQuantity();
  if (const auto span = standardArguments(declared, "span"); !span.empty())
    declared = ast.getPointerType(span[0].getAsType());
  else if (!standardArguments(declared, "complex").empty())
    declared = unwrapped(declared, ast);
  while (declared->isPointerType()) {
    declared = elementOf(declared->getPointeeType(), ast);
    if (type.indirection++ == 0)
      type.readOnly = declared.isConstQualified();
  }
  type.kind = kindOf(declared, ast);
  if (type.kind == Kind::Record && type.indirection == 1) {
    RecordBuilder builder(ast);
    type.record = builder.build(declared);
    type.obstacle = std::move(builder.obstacle);
  }
  return type;
}

clang::QualType asInC(clang::QualType parameter, const clang::ASTContext &ast) {
  if (parameter->isReferenceType()) {
    const clang::QualType target = unwrapped(parameter.getNonReferenceType(), ast);
    return target->isArrayType() || target->isIncompleteType() || target->isFunctionType()
               ? target
               : arrayOf(target, 1, ast);
  }
  if (const auto span = standardArguments(parameter, "span"); !span.empty()) {
    const clang::QualType item = unwrapped(span[0].getAsType(), ast);
    const llvm::APSInt length = span[1].getAsIntegral();
    return length.isAllOnes() ? ast.getPointerType(item)
                              : arrayOf(item, length.getZExtValue(), ast);
  }
  // The outermost length stays as it is written, since it may be an expression.
  const clang::ArrayType *array = ast.getAsArrayType(parameter);
  const clang::QualType item = array ? array->getElementType() : parameter->getPointeeType();
  if (item.isNull() || unwrapped(item, ast) == item)
    return parameter;
  if (const auto *variable = llvm::dyn_cast_or_null<clang::VariableArrayType>(array))
    return ast.getVariableArrayType(unwrapped(item, ast), variable->getSizeExpr(),
                                    variable->getSizeModifier(), 0);
  return llvm::isa_and_present<clang::ConstantArrayType>(array)
             ? unwrapped(parameter, ast)
             : ast.getPointerType(unwrapped(item, ast));
}

std::string aliasClassOf(clang::QualType element, const clang::ASTContext &ast) {
  element = elementOf(element, ast);
  const clang::RecordDecl *record = element->getAsRecordDecl();
  if (typedefAttribute<clang::MayAliasAttr>(element) ||
      (record ? record->hasAttr<clang::MayAliasAttr>()
              : !element->isArithmeticType() && !element->isEnumeralType()) ||
      element->isStdByteType())
    return {};
  // A complex number is an array of its parts.
  if (const auto *complex = element->getAs<clang::ComplexType>())
    element = complex->getElementType();
  // In C++ an enumeration is a type of its own.
  if (const clang::EnumDecl *enumeration = element->getAsEnumDecl();
      enumeration && !ast.getLangOpts().CPlusPlus)
    element = enumeration->getIntegerType();
  if (element->isCharType())
    return {};
  const std::string name = spell(element.getCanonicalType().getUnqualifiedType(), ast, "");
  llvm::StringRef signless = name;
  signless.consume_front("unsigned ");
  return signless.str();
}

std::vector<std::string> memberClassesOf(clang::QualType record, const clang::ASTContext &ast) {
  std::vector<std::string> classes;
  const auto add = [&](clang::QualType member) {
    const clang::QualType type = elementOf(member, ast);
    classes.push_back(aliasClassOf(type, ast));
    if (type->isRecordType())
      llvm::append_range(classes, memberClassesOf(type, ast));
  };
  const clang::RecordDecl *definition = record->getAsRecordDecl()->getDefinition();
  for (const clang::FieldDecl *member : definition->fields())
    add(member->getType());
  if (const auto *inCpp = llvm::dyn_cast<clang::CXXRecordDecl>(definition))
    for (const clang::CXXBaseSpecifier &base : inCpp->bases())
      add(base.getType());
  std::ranges::sort(classes);
  classes.erase(llvm::unique(classes), classes.end());
  return classes;
}

} // namespace lanewise::jit
