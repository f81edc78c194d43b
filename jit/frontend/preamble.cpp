#include "jit/frontend/preamble.hpp"

#include "jit/frontend/clang_run.hpp"
#include "jit/frontend/standard_headers.hpp"
#include "jit/target.hpp"
#include "support/failure.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/xxhash.h>

namespace lanewise::jit {
namespace {

using llvm::StringRef;

bool endsLine(char each) { return each == '\n' || each == '\r'; }

/// Empty if a comment is still open.
StringRef skipComments(StringRef text) {
  while (true) {
    text = text.ltrim();
    if (text.starts_with("//"))
      text = text.drop_until(endsLine);
    else if (text.consume_front("/*"))
      text = text.split("*/").second;
    else
      return text;
  }
}

/// Takes `#` and `word` from the front of a line, if they are there.
bool takeDirective(StringRef &line, StringRef word) {
  StringRef rest = line;
  if (!rest.consume_front("#"))
    return false;
  rest = rest.ltrim();
  if (!rest.consume_front(word))
    return false;
  line = rest.ltrim();
  return true;
}

} // namespace

Opening splitOpening(StringRef source, const Settings &settings) {
  Opening opening{{}, source.str()};
  // A forced header comes first, and may steer the others.
  if (!settings.forcedIncludes.empty())
    return opening;
  // A backslash or a trigraph may join lines, which is left to the preprocessor.
  const std::size_t end = std::min(source.find('\\'), source.find("??"));
  StringRef text = source.take_front(end == StringRef::npos ? end : source.rfind('\n', end) + 1);
  while (!(text = skipComments(text)).empty()) {
    const StringRef whole = text.take_until(endsLine);
    text = text.drop_front(whole.size());
    StringRef line = whole.split("//").first.rtrim();
    if (!line.contains("/*") && takeDirective(line, "line "))
      continue;
    if (!takeDirective(line, "include") || !line.consume_front("<") || !line.consume_back(">") ||
        !isStandardHeader(line))
      break;
    opening.includes += ("#include <" + line + ">\n").str();
    opening.rest.replace(whole.data() - source.data(), whole.size(), whole.size(), ' ');
  }
  return opening;
}

std::uint64_t hashOfName(StringRef name) { return llvm::xxh3_64bits(name); }

llvm::Expected<Precompiled> precompile(StringRef includes, Settings settings) {
  auto machine = borrowMachine(settings.cpu, settings.architecture);
  if (!machine)
    return machine.takeError();
  settings.sourceName = "<headers>";
  const auto buffer = std::make_shared<clang::PCHBuffer>();
  Precompiled precompiled;
  ClangTask task;
  task.isPrefix = true;
  task.begin = [&](clang::CompilerInstance &compiler) {
    return std::make_unique<clang::PCHGenerator>(
        compiler.getPreprocessor(), compiler.getModuleCache(), /*OutputFile=*/"", /*isysroot=*/"",
        buffer, compiler.getCodeGenOpts(),
        llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
  };
  task.end = [&](clang::CompilerInstance &compiler) {
    for (const auto &entry : compiler.getPreprocessor().getIdentifierTable())
      precompiled.names.push_back(hashOfName(entry.getKey()));
  };
  llvm::Expected<ClangOutcome> outcome = runClang(includes, settings, *(*machine)->target, task);
  if (!outcome)
    return outcome.takeError();
  if (!outcome->diagnostics.empty() || outcome->readsClock || !buffer->IsComplete)
    return fail(ErrorCode::CompileError, "the headers must be parsed each time");
  llvm::sort(precompiled.names);
  precompiled.bytes.assign(buffer->Data.data(), buffer->Data.size());
  return precompiled;
}

} // namespace lanewise::jit
