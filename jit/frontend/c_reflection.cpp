#include "jit/frontend/c_reflection.hpp"

#include "jit/frontend/c_types.hpp"
#include "jit/settings.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

namespace lanewise::jit {
namespace {

using Op = Extent::Op;

/// Turns a size expression into postfix steps.
class ExtentBuilder {
public:
  explicit ExtentBuilder(const clang::ASTContext &ast) : ast_(ast) {}

  /// False if the expression is more than integer arithmetic on parameters.
  bool add(const clang::Expr *expression, unsigned depth = 0) {
    expression = expression->IgnoreParens();
    if (depth > maxNesting || !expression->getType()->isIntegerType())
      return false;
    if (const auto constant = expression->getIntegerConstantExpr(ast_))
      return push(Op::Constant, constant->extOrTrunc(64).getSExtValue());
    if (const auto *cast = llvm::dyn_cast<clang::CastExpr>(expression))
      return keepsSizes(*cast) && add(cast->getSubExpr(), depth + 1);
    if (const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(expression)) {
      const auto *parameter = llvm::dyn_cast<clang::ParmVarDecl>(name->getDecl());
      return parameter && push(Op::Parameter, parameter->getFunctionScopeIndex());
    }
    if (const auto *choice = llvm::dyn_cast<clang::ConditionalOperator>(expression))
      return add(choice->getCond(), depth + 1) && add(choice->getTrueExpr(), depth + 1) &&
             add(choice->getFalseExpr(), depth + 1) && push(Op::Select);
    if (const auto *unary = llvm::dyn_cast<clang::UnaryOperator>(expression))
      return unary->getOpcode() == clang::UO_Minus && push(Op::Constant, 0) &&
             add(unary->getSubExpr(), depth + 1) && push(Op::Subtract);
    const auto *binary = llvm::dyn_cast<clang::BinaryOperator>(expression);
    return binary && addBinary(*binary, depth + 1);
  }

  bool push(Op op, std::int64_t operand = 0) {
    extent_.steps.push_back({op, operand});
    return true;
  }

  Extent take() { return std::move(extent_); }

private:
  /// Whether the cast leaves any plausible size as it is.
  bool keepsSizes(const clang::CastExpr &cast) const {
    const std::uint64_t from = ast_.getTypeSize(cast.getSubExpr()->getType());
    return ast_.getTypeSize(cast.getType()) >= std::min<std::uint64_t>(from, 32);
  }

  bool addBinary(const clang::BinaryOperator &binary, unsigned depth) {
    const auto inOrder = [&](Op op) {
      return add(binary.getLHS(), depth) && add(binary.getRHS(), depth) && push(op);
    };
    const auto swapped = [&](Op op) {
      return add(binary.getRHS(), depth) && add(binary.getLHS(), depth) && push(op);
    };
    switch (binary.getOpcode()) {
    case clang::BO_Add:
      return inOrder(Op::Add);
    case clang::BO_Sub:
      return inOrder(Op::Subtract);
    case clang::BO_Mul:
      return inOrder(Op::Multiply);
    case clang::BO_Div:
      return inOrder(Op::Divide);
    case clang::BO_Rem:
      return inOrder(Op::Remainder);
    case clang::BO_Shl:
      return inOrder(Op::ShiftLeft);
    case clang::BO_Shr:
      return inOrder(Op::ShiftRight);
    case clang::BO_And:
      return inOrder(Op::And);
    case clang::BO_Or:
      return inOrder(Op::Or);
    case clang::BO_Xor:
      return inOrder(Op::Xor);
    case clang::BO_LT:
      return inOrder(Op::Less);
    case clang::BO_LE:
      return inOrder(Op::LessOrEqual);
    case clang::BO_GT:
      return swapped(Op::Less);
    case clang::BO_GE:
      return swapped(Op::LessOrEqual);
    case clang::BO_EQ:
      return inOrder(Op::Equal);
    case clang::BO_NE:
      return inOrder(Op::Equal) && push(Op::Constant, 1) && push(Op::Xor);
    default:
      return false;
    }
  }

  const clang::ASTContext &ast_;
  Extent extent_;
};

/// The product of an array's dimensions, as text and as steps.
std::pair<std::string, Extent> reflectExtent(clang::QualType type, const clang::ASTContext &ast) {
  ExtentBuilder builder(ast);
  bool known = true;
  std::vector<std::string> factors;
  while (const clang::ArrayType *array = ast.getAsArrayType(type)) {
    type = array->getElementType();
    const auto *variable = llvm::dyn_cast<clang::VariableArrayType>(array);
    if (const auto *fixed = llvm::dyn_cast<clang::ConstantArrayType>(array)) {
      factors.push_back(std::to_string(fixed->getSExtSize()));
      builder.push(Op::Constant, fixed->getSExtSize());
    } else if (variable && variable->getSizeExpr()) {
      const clang::Expr *size = variable->getSizeExpr()->IgnoreImpCasts();
      const bool isFactor = !factors.empty() || type->isArrayType();
      const bool bracket =
          isFactor && llvm::isa<clang::BinaryOperator, clang::ConditionalOperator>(size);
      llvm::raw_string_ostream text(factors.emplace_back());
      text << (bracket ? "(" : "");
      size->printPretty(text, nullptr, ast.getPrintingPolicy());
      text << (bracket ? ")" : "");
      known = known && builder.add(size);
    } else {
      return {};
    }
    if (factors.size() > 1)
      builder.push(Op::Multiply);
  }
  return {llvm::join(factors, " * "), known ? builder.take() : Extent{}};
}

/// The dimensions of `a[n][m]`, or of `a[][m]` and `(*a)[m]`, whose first is not known.
void reflectDimensions(clang::QualType type, const clang::ASTContext &ast, Premises &premises) {
  std::vector<Extent> dimensions;
  std::string spelling;
  llvm::raw_string_ostream text(spelling);
  if (type->isPointerType()) {
    type = type->getPointeeType();
    dimensions.emplace_back();
    text << "[]";
  }
  while (const clang::ArrayType *array = ast.getAsArrayType(type)) {
    type = array->getElementType();
    ExtentBuilder builder(ast);
    bool known = false;
    text << '[';
    const auto *variable = llvm::dyn_cast<clang::VariableArrayType>(array);
    if (const auto *fixed = llvm::dyn_cast<clang::ConstantArrayType>(array)) {
      text << fixed->getSExtSize();
      known = builder.push(Op::Constant, fixed->getSExtSize());
    } else if (variable && variable->getSizeExpr()) {
      const clang::Expr *size = variable->getSizeExpr()->IgnoreImpCasts();
      size->printPretty(text, nullptr, ast.getPrintingPolicy());
      known = builder.add(size);
    }
    text << ']';
    dimensions.push_back(known ? builder.take() : Extent{});
  }
  if (dimensions.size() > 1) {
    premises.dimensions = std::move(dimensions);
    premises.spelling = std::move(spelling);
  }
}

Premises premisesOf(const clang::FunctionDecl &function, const clang::ParmVarDecl &parameter,
                    const Type &reflected) {
  const clang::ASTContext &ast = function.getASTContext();
  const clang::QualType declared = asInC(parameter.getOriginalType(), ast);
  const clang::QualType type = ast.getAdjustedParameterType(declared);
  Premises premises;
  if (!type->isPointerType() || !reflected.indirection)
    return premises;
  reflectDimensions(declared, ast, premises);
  const clang::QualType element = ast.getBaseElementType(type->getPointeeType());
  premises.exclusive = parameter.getType().isRestrictQualified();
  const clang::QualType written = parameter.getType()->getPointeeType();
  premises.isWrapped = written.isNull() || (ast.getBaseElementType(written)->isRecordType() &&
                                            type->getPointeeType() != written);
  if (const clang::ConstantArrayType *item = ast.getAsConstantArrayType(type->getPointeeType());
      item && reflected.isSpan())
    premises.itemLength = std::max<std::uint64_t>(ast.getConstantArrayElementCount(item), 1);
  premises.aliasClass = aliasClassOf(element, ast);
  const bool isPlain = reflected.record != nullptr;
  if (isPlain)
    premises.memberClasses = memberClassesOf(element, ast);

  if (isPlain || element->isArithmeticType())
    premises.alignment = ast.getTypeAlignInChars(type->getPointeeType()).getQuantity();
  for (const auto *stated :
       {static_cast<const clang::AlignValueAttr *>(parameter.getAttr<clang::AlignValueAttr>()),
        typedefAttribute<clang::AlignValueAttr>(parameter.getOriginalType())})
    if (stated)
      premises.alignment = std::max(
          premises.alignment, stated->getAlignment()->EvaluateKnownConstInt(ast).getZExtValue());

  const clang::ArrayType *array = ast.getAsArrayType(parameter.getOriginalType());
  const bool isStatic = array && array->getSizeModifier() == clang::ArraySizeModifier::Static;
  premises.openEnded = isStatic && llvm::isa<clang::ConstantArrayType>(array);
  premises.nonNull =
      isStatic || parameter.hasAttr<clang::NonNullAttr>() || parameter.getType()->isReferenceType();
  for (const auto *attribute : function.specific_attrs<clang::NonNullAttr>())
    premises.nonNull |= attribute->isNonNull(parameter.getFunctionScopeIndex());
  return premises;
}

bool isLoop(const clang::Stmt &statement, const clang::ASTContext &ast) {
  if (const auto *loop = llvm::dyn_cast<clang::DoStmt>(&statement)) {
    const auto condition = loop->getCond()->getIntegerConstantExpr(ast);
    return !condition || !condition->isZero();
  }
  return llvm::isa<clang::ForStmt, clang::WhileStmt, clang::CXXForRangeStmt>(statement);
}

} // namespace

std::string nameOf(const clang::FunctionDecl &function) {
  std::string name;
  llvm::raw_string_ostream text(name);
  const clang::PrintingPolicy &policy = function.getASTContext().getPrintingPolicy();
  if (const auto *owner = llvm::dyn_cast<clang::CXXRecordDecl>(function.getDeclContext())) {
    if (owner->isLambda()) {
      const auto *outer =
          llvm::dyn_cast_or_null<clang::FunctionDecl>(owner->getParentFunctionOrMethod());
      return outer ? nameOf(*outer) : "lambda";
    }
    owner->getNameForDiagnostic(text, policy, /*Qualified=*/false);
    text << "::";
  }
  function.getNameForDiagnostic(text, policy, /*Qualified=*/false);
  return name;
}

std::string scopeOf(const clang::FunctionDecl &function) {
  std::string scope;
  for (const clang::DeclContext *outer = function.getParent(); outer; outer = outer->getParent())
    if (const auto *space = llvm::dyn_cast<clang::NamespaceDecl>(outer);
        space && !space->isAnonymousNamespace())
      scope.insert(0, space->getNameAsString() + "::");
  return scope;
}

Kernel reflectKernel(const clang::FunctionDecl &function) {
  const clang::ASTContext &ast = function.getASTContext();
  Kernel kernel;
  Signature &signature = kernel.signature;
  signature.name = nameOf(function);
  kernel.scope = scopeOf(function);
  signature.result = reflectType(function.getReturnType(), ast);
  signature.variadic = function.isVariadic();

  std::vector<std::string> declarations;
  for (const auto [position, declaration] : llvm::enumerate(function.parameters())) {
    Parameter &parameter = signature.parameters.emplace_back();
    parameter.name = declaration->getName();
    if (parameter.name.empty())
      parameter.name = "arg" + std::to_string(position);
    // A definition in the old style receives its arguments promoted, as its type records.
    const auto *prototype = function.getType()->getAs<clang::FunctionProtoType>();
    parameter.type =
        reflectType(prototype && declaration->isKNRPromoted() ? prototype->getParamType(position)
                                                              : declaration->getType(),
                    ast);
    std::tie(parameter.extent, kernel.extents.emplace_back()) =
        reflectExtent(asInC(declaration->getOriginalType(), ast), ast);
    kernel.premises.push_back(premisesOf(function, *declaration, parameter.type));
    declarations.push_back(spell(declaration->getOriginalType(), ast, parameter.name));
  }
  if (signature.variadic)
    declarations.emplace_back("...");
  const std::string list = declarations.empty() ? "void" : llvm::join(declarations, ", ");
  signature.spelling =
      spell(function.getReturnType(), ast, kernel.scope + signature.name + "(" + list + ")");
  return kernel;
}

namespace {

/// Whether all that the pragma gives each thread a copy of are whole variables of the function.
bool copiesOnlyLocals(const clang::OMPExecutableDirective &pragma) {
  const auto isLocal = [](const clang::Stmt *item) {
    const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(item);
    const auto *variable = name ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    return variable && variable->hasLocalStorage();
  };
  return llvm::all_of(pragma.clauses(), [&](const clang::OMPClause *clause) {
    return !llvm::isa<clang::OMPOrderedClause, clang::OMPCopyinClause>(clause) &&
           (!clang::isOpenMPPrivate(clause->getClauseKind()) ||
            llvm::all_of(clause->children(), isLocal));
  });
}

} // namespace

std::vector<LoopStatement> loopStatements(const clang::FunctionDecl &function, bool &synchronizes) {
  struct Visit {
    const clang::Stmt *statement;
    unsigned depth = 0;
    /// The nearest pragma for loops above, and the depth of its first loop.
    const clang::OMPLoopBasedDirective *pragma = nullptr;
    unsigned pragmaDepth = 0;
  };
  const clang::ASTContext &ast = function.getASTContext();
  const auto placeOf = [&](const clang::Stmt *statement) {
    return ast.getSourceManager().getPresumedLoc(statement->getBeginLoc());
  };
  std::vector<LoopStatement> loops;
  // A long chain of operators is a deep tree, so this does not recurse.
  std::vector<Visit> pending{{function.getBody()}};
  while (!pending.empty()) {
    Visit visit = pending.back();
    pending.pop_back();
    const clang::Stmt *statement = visit.statement;
    // A lambda is a function of its own.
    if (!statement || llvm::isa<clang::LambdaExpr>(statement))
      continue;
    if (const auto *pragma = llvm::dyn_cast<clang::OMPLoopBasedDirective>(statement)) {
      pending.push_back({pragma->getRawStmt(), visit.depth, pragma, visit.depth});
      continue;
    }
    if (const auto *pragma = llvm::dyn_cast<clang::OMPExecutableDirective>(statement)) {
      synchronizes = true;
      if (pragma->hasAssociatedStmt())
        pending.push_back({pragma->getRawStmt(), visit.depth});
      continue;
    }
    if (isLoop(*statement, ast)) {
      const unsigned level = visit.depth - visit.pragmaDepth;
      const bool governed = visit.pragma && level < visit.pragma->getLoopsNumber() &&
                            clang::isOpenMPSimdDirective(visit.pragma->getDirectiveKind());
      const clang::PresumedLoc place = placeOf(statement);
      const clang::PresumedLoc start = governed ? placeOf(visit.pragma) : place;
      LoopStatement &found = loops.emplace_back();
      found.start = {start.getLine(), start.getColumn()};
      found.collapsed = governed && level > 0;
      found.asksForThreads =
          level == 0 &&
          llvm::isa_and_present<clang::OMPParallelForDirective, clang::OMPParallelForSimdDirective>(
              visit.pragma);
      found.isIndependent = found.asksForThreads && copiesOnlyLocals(*visit.pragma);
      found.loop.function = nameOf(function);
      found.loop.file = place.getFilename();
      found.loop.line = place.getLine();
      found.loop.column = place.getColumn();
      found.loop.depth = visit.depth++;
    }
    const std::size_t first = pending.size();
    for (const clang::Stmt *child : statement->children()) {
      visit.statement = child;
      pending.push_back(visit);
    }
    std::ranges::reverse(std::span(pending).subspan(first));
  }
  return loops;
}

} // namespace lanewise::jit
