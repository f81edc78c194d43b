#include "cli/repl/declarations.hpp"

#include <clang/Basic/IdentifierTable.h>
#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

namespace lanewise::cli::repl {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using Kind = Declaration::Kind;
using End = Declarations::End;

clang::LangOptions language() {
  clang::LangOptions options;
  options.C99 = options.C11 = options.GNUKeywords = options.LineComment = true;
  return options;
}

struct Token {
  StringRef text;
  bool isWord;
  bool startsLine;
  /// How many brackets are open around it.
  unsigned depth;
};

/// Sets `isOpen` if the text ends inside a bracket or a comment.
std::vector<Token> tokensOf(const std::string &source, bool &isOpen) {
  const clang::LangOptions options = language();
  clang::Lexer lexer({}, options, source.data(), source.data(), source.data() + source.size());
  lexer.SetKeepWhitespaceMode(true);
  std::vector<Token> tokens;
  unsigned depth = 0;
  bool startsLine = true;
  bool inDirective = false;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    const StringRef text(lexer.getBufferLocation() - token.getLength(), token.getLength());
    if (text.starts_with("/*") && token.isNot(clang::tok::comment))
      isOpen = true;
    const bool isSpace = text.ltrim(" \t\r\n\f\v\\").empty();
    startsLine |= isSpace && text.count('\n') > text.count('\\');
    if (isSpace || text.starts_with("/*") || text.starts_with("//"))
      continue;
    // A macro's brackets need not match.
    inDirective = startsLine ? text == "#" : inDirective;
    depth -= !inDirective && depth > 0 && StringRef(")]}").contains(text.front());
    tokens.push_back(
        {text, token.is(clang::tok::raw_identifier), std::exchange(startsLine, false), depth});
    depth += !inDirective && StringRef("([{").contains(text.front());
  }
  isOpen |= depth > 0 || StringRef(source).rtrim("\r\n").ends_with('\\');
  return tokens;
}

/// How many tokens the directive at the front has. A conditional goes on to its #endif.
size_t directiveLength(ArrayRef<Token> tokens, End &end) {
  int conditionals = 0;
  for (size_t next = 0; next < tokens.size(); ++next) {
    if (!tokens[next].startsLine)
      continue;
    if (next > 0 && conditionals <= 0)
      return next;
    if (tokens[next].text == "#" && next + 1 < tokens.size())
      conditionals += tokens[next + 1].text.starts_with("if") - (tokens[next + 1].text == "endif");
  }
  end = conditionals > 0 ? End::Open : end;
  return tokens.size();
}

bool isTagKeyword(StringRef word) {
  return word == "struct" || word == "union" || word == "enum" || word == "class";
}

/// The names that a declaration introduces, and its kind.
class Reader {
public:
  explicit Reader(Declaration &declaration) : declaration_(declaration) {}

  /// Returns how many tokens it has, or zero if they end before it does.
  size_t read(ArrayRef<Token> tokens) {
    for (size_t next = 0; next < tokens.size(); ++next) {
      next = pastTemplateArguments(tokens, next);
      const Token &token = tokens[next];
      const auto at = [&](int offset) {
        return next + offset < tokens.size() ? tokens[next + offset].text : StringRef();
      };
      if (token.isWord && !isKeyword(token.text))
        readName(token, at(-2), at(-1), at(1));
      if (token.depth > 0)
        continue;
      if (token.text == ";" ||
          (token.text == "}" && (declaration_.kind == Kind::Function || isBlock_)))
        return next + 1;
      if (token.text == "{" && declaration_.kind == Kind::Prototype)
        declaration_.kind = Kind::Function;
      // A namespace, or `extern "C" { ... }`, is one declaration.
      isBlock_ |=
          token.text == "{" && (tokens.front().text == "namespace" || at(-1).starts_with('"'));
      isType_ |= token.text == "typedef";
      isEnumeration_ |= token.text == "enum";
      inInitializer_ = token.text == "=" || (inInitializer_ && token.text != ",");
    }
    return 0;
  }

private:
  /// What is in angle brackets, as in `std::array<T, 3> f()`, declares nothing.
  [[nodiscard]] size_t pastTemplateArguments(ArrayRef<Token> tokens, size_t start) const {
    if (tokens[start].text != "<" || tokens[start].depth > 0 || inInitializer_ || start == 0 ||
        tokens[start - 1].text == "operator")
      return start;
    int open = 0;
    for (size_t next = start; next < tokens.size() && tokens[next].text != ";"; ++next)
      if (const StringRef text = tokens[next].text; tokens[next].depth == 0) {
        open += (text == "<") - (text == ">") - 2 * (text == ">>");
        if (open <= 0)
          return next;
      }
    return start;
  }

  void readName(const Token &word, StringRef earlier, StringRef before, StringRef after) {
    if (inInitializer_ || declaration_.kind == Kind::Function || isBlock_)
      return;
    std::vector<std::string> &names = declaration_.names;
    const bool isPointer = word.depth == 1 && earlier == "(" && before == "*";
    if (before == "namespace") {
      // One may be opened again, and so replaces nothing.
    } else if (isTagKeyword(before)) {
      if (after == "{" || after == ":")
        names.push_back((before + " " + word.text).str());
    } else if (word.depth == 0 && after == "(" && !isType_ && names.empty()) {
      declaration_.kind = Kind::Prototype;
      names.push_back(word.text.str());
    } else if (declaration_.kind == Kind::Other &&
               (word.depth == 0
                    ? after.size() == 1 && StringRef(";,=[").contains(after)
                    : isPointer || (isEnumeration_ && (before == "{" || before == ",")))) {
      names.push_back(word.text.str());
    }
  }

  Declaration &declaration_;
  bool isBlock_ = false;
  bool isType_ = false;
  bool isEnumeration_ = false;
  bool inInitializer_ = false;
};

size_t readDeclaration(ArrayRef<Token> tokens, Declaration &declaration, End &end) {
  if (tokens.front().text != "#") {
    const size_t length = Reader(declaration).read(tokens);
    end = length == 0 && end == End::Whole ? End::Short : end;
    return length ? length : tokens.size();
  }
  const size_t length = directiveLength(tokens, end);
  if (length > 2 && tokens[1].text == "include")
    declaration.kind = Kind::Include;
  if (length > 2 && (tokens[1].text == "define" || tokens[1].text == "undef")) {
    declaration.kind = Kind::Macro;
    declaration.names = {tokens[2].text.str()};
  }
  return length;
}

} // namespace

std::string_view headerOf(const Declaration &declaration) {
  if (declaration.kind != Kind::Include)
    return {};
  return StringRef(declaration.text).split("include").second.trim();
}

bool isKeyword(std::string_view word) {
  static const clang::IdentifierTable keywords(language());
  const auto found = keywords.find(word);
  return found != keywords.end() && found->second->getTokenID() != clang::tok::identifier;
}

Declarations splitDeclarations(std::string_view source) {
  const std::string text(source);
  bool isOpen = false;
  const std::vector<Token> tokens = tokensOf(text, isOpen);
  Declarations found{{}, isOpen ? End::Open : End::Whole};
  const char *counted = text.data();
  unsigned line = 1;
  for (ArrayRef<Token> rest = tokens; !rest.empty();) {
    Declaration &declaration = found.list.emplace_back();
    const ArrayRef<Token> own = rest.take_front(readDeclaration(rest, declaration, found.end));
    rest = rest.drop_front(own.size());
    const char *start = own.front().text.data();
    declaration.line = line += std::count(std::exchange(counted, start), start, '\n');
    declaration.text.assign(start, own.back().text.end());
    for (const auto [position, token] : llvm::enumerate(own))
      if (position > 0 && isTagKeyword(own[position - 1].text))
        declaration.mentions.insert((own[position - 1].text + " " + token.text).str());
      else if (token.isWord)
        declaration.mentions.insert(token.text.str());
  }
  return found;
}

} // namespace lanewise::cli::repl
