#include "runtime/engine/json_forms.hpp"
#include "runtime/engine/overlay.hpp"
#include "runtime/values/binding.hpp"
#include "support/number.hpp"
#include "support/rejection.hpp"

#include <lanewise/lanewise.h>
#include <lanewise/lanewise.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <new>
#include <optional>

using namespace lanewise;

static_assert(LW_COMPLEX128 == static_cast<int>(Kind::Complex128), "lw_kind mirrors Kind");

struct lw_error {
  Error error;
};

struct lw_options {
  Options options;
};

struct lw_engine {
  Engine engine;
};

struct lw_module {
  Module module;
  /// These point into `module`'s report, and into each other.
  std::vector<lw_signature> signatures;
  std::deque<lw_parameter> parameters;
  std::deque<std::vector<const lw_parameter *>> parameterLists;

  /// A tiered module has two, and the text of the first must outlive it.
  std::mutex mutex;
  std::map<const Report *, std::string> reports;

  explicit lw_module(Module loaded) : module(std::move(loaded)) {}
};

struct lw_result {
  CallResult call;
  alignas(Int128) Slot resultBits{};
  std::optional<lw_value> result;
  std::vector<lw_value> outputs;
};

namespace {

lw_error *newError(ErrorCode code, const char *message) noexcept {
  try {
    return new lw_error{Error(code, message)};
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}

/// Runs `body`, and turns what it throws into an error and a null or false result.
template <typename Body> auto guarded(lw_error **error, Body body) noexcept -> decltype(body()) {
  const auto report = [&](ErrorCode code, const char *message) {
    if (error)
      *error = newError(code, message);
  };
  if (error)
    *error = nullptr;
  try {
    return body();
  } catch (const Error &failure) {
    report(failure.code(), failure.what());
  } catch (const std::bad_alloc &) {
    report(ErrorCode::TooLarge, "out of memory; free some and try again");
  } catch (const std::exception &failure) {
    report(ErrorCode::InternalError, failure.what());
  } catch (...) {
    report(ErrorCode::InternalError, "a function of the host threw; catch its exceptions in it");
  }
  return {};
}

template <typename T> T *required(T *pointer, std::string_view what) {
  if (!pointer)
    rejectArguments("the {} is null; pass one, or check the call that made it", what);
  return pointer;
}

template <typename T> std::span<const T> listOf(const T *items, size_t count, const char *what) {
  return {count ? required(items, what) : items, count};
}

Options optionsOf(const lw_options *options) { return options ? options->options : Options(); }

Kind fromC(lw_kind kind) {
  if (static_cast<unsigned>(kind) > LW_COMPLEX128)
    throw Error(ErrorCode::BadArguments, "a kind is out of range; use a value of lw_kind");
  return static_cast<Kind>(kind);
}

Type fromC(const lw_type &type) {
  const Kind kind = fromC(type.kind);
  const bool isSized = kind == Kind::Record || kind == Kind::Other;
  const std::size_t size = isSized ? type.size : sizeOf(kind);
  return {kind, type.indirection, type.read_only, type.indirection ? sizeof(void *) : size, {}};
}

Array arrayAt(const Element &element, const void *data, size_t count, bool readOnly) {
  return readOnly ? Array(element, data, count) : Array(element, const_cast<void *>(data), count);
}

Array tensorIn(const lw_value &value, const Element &element) {
  const lw_tensor &tensor = *required(static_cast<const lw_tensor *>(value.data), "tensor");
  const std::span mask(tensor.mask, tensor.mask ? value.count : 0);
  if (const auto masked = std::ranges::count(mask, true))
    rejectArguments("{} of the {} elements of '{}' {} masked, and a kernel would use what lies "
                    "under the mask; fill them in or leave them out, as NumPy's filled and "
                    "compressed do",
                    masked, value.count, value.name, masked == 1 ? "is" : "are");
  const std::span<const size_t> shape = listOf(tensor.shape, tensor.rank, "shape of a tensor");
  return arrayAt(element, tensor.data, value.count, tensor.read_only)
      .withShape({shape.begin(), shape.end()});
}

Array textIn(const lw_value &value, const Parameter &parameter) {
  return {parameter.type.kind == Kind::Int8 ? Kind::Int8 : Kind::UInt8,
          required(value.data, "address of a text"), value.count + needsTerminator(parameter)};
}

Element recordOf(const Signature &signature, std::string_view name) {
  checkCallableByName(signature);
  const Type &type = findParameter(signature, name).type;
  if (!type.record)
    rejectArguments("'{}' is {}, which describes no struct; give the array as numbers or bytes",
                    name, type.spelling);
  return type.record;
}

/// Gives the signature of the kernel that values are for. It is asked only if one of them is a
/// text or holds structs.
using SignatureSource = std::function<const Signature &()>;

Value fromC(const lw_value &value, const SignatureSource &signature) {
  if (static_cast<unsigned>(value.form) > LW_TEXT)
    rejectArguments("the form of '{}' is out of range; use a value of lw_form", value.name);
  if (value.form == LW_TEXT)
    return textIn(value, findParameter(signature(), value.name));
  const Kind kind = fromC(value.kind);
  const bool holdsRecords = kind == Kind::Record && value.form != LW_NUMBER;
  const Element element = holdsRecords ? recordOf(signature(), value.name) : kind;
  if (element.size() == 0)
    rejectArguments("'{}' is of kind {}; give an integer, bool, floating or complex kind",
                    value.name, nameOf(kind));
  if (value.form == LW_NUMBER)
    return loadNumber(kind, required(value.data, "address of a number"));
  if (value.form == LW_TENSOR)
    return tensorIn(value, element);
  return arrayAt(element, value.data, value.count, value.form == LW_CONST_ARRAY);
}

lw_type toC(const Type &type) {
  return {static_cast<lw_kind>(type.kind), type.indirection, type.readOnly, type.size};
}

Arguments fromC(const lw_value *arguments, size_t count, const SignatureSource &signature) {
  Arguments values;
  for (const lw_value &argument : listOf(arguments, count, "list of arguments")) {
    const std::string parameter = required(argument.name, "name of an argument");
    if (!values.emplace(parameter, fromC(argument, signature)).second)
      rejectArguments("'{}' is given twice; give it once", parameter);
  }
  return values;
}

lw_module *toC(Module loaded) {
  auto module = std::make_unique<lw_module>(std::move(loaded));
  for (const Signature &kernel : module->module.report().kernels) {
    std::vector<const lw_parameter *> &list = module->parameterLists.emplace_back();
    for (const Parameter &parameter : kernel.parameters) {
      module->parameters.push_back(
          {parameter.name.c_str(), toC(parameter.type), parameter.extent.c_str(),
           parameter.type.indirection == 1 ? parameter.type.element().size() : 0});
      list.push_back(&module->parameters.back());
    }
    module->signatures.push_back({kernel.name.c_str(), kernel.spelling.c_str(), toC(kernel.result),
                                  list.size(), list.data(), kernel.variadic});
  }
  return module.release();
}

} // namespace

// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): both end in a null character.
const char *lw_version() { return version().data(); }

const char *lw_error_code(const lw_error *error) {
  return error ? nameOf(error->error.code()).data() : "";
}
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

const char *lw_error_message(const lw_error *error) { return error ? error->error.what() : ""; }

void lw_error_release(lw_error *error) { delete error; }

lw_options *lw_options_create() { return new (std::nothrow) lw_options; }

bool lw_options_set(lw_options *options, const char *name, const char *value, lw_error **error) {
  return guarded(error, [&] {
    required(options, "set of options")
        ->options.set(required(name, "option's name"), required(value, "option's value"));
    return true;
  });
}

void lw_options_release(lw_options *options) { delete options; }

lw_engine *lw_engine_create(const lw_options *options, lw_error **error) {
  return guarded(error, [&] { return new lw_engine{Engine(optionsOf(options))}; });
}

bool lw_engine_register_symbol(lw_engine *engine, const char *name, void *address,
                               lw_error **error) {
  return guarded(error, [&] {
    required(engine, "engine")->engine.registerSymbol(required(name, "symbol's name"), address);
    return true;
  });
}

bool lw_engine_set_executor(lw_engine *engine, lw_executor *executor, void *context,
                            lw_error **error) {
  return guarded(error, [&] {
    required(engine, "engine")
        ->engine.setExecutor(std::bind_front(required(executor, "executor"), context));
    return true;
  });
}

void lw_engine_release(lw_engine *engine) { delete engine; }

lw_module *lw_compile(lw_engine *engine, const char *source, size_t size, const lw_options *options,
                      lw_error **error) {
  return lw_compile_with_imports(engine, source, size, options, nullptr, 0, error);
}

lw_module *lw_compile_with_imports(lw_engine *engine, const char *source, size_t size,
                                   const lw_options *options, lw_module *const *imports,
                                   size_t count, lw_error **error) {
  return guarded(error, [&] {
    const std::string_view text(required(source, "source"), size);
    std::vector<Module> modules;
    for (const lw_module *import : listOf(imports, count, "list of imports"))
      modules.push_back(required(import, "imported module")->module);
    return toC(required(engine, "engine")->engine.compile(text, optionsOf(options), modules));
  });
}

lw_module *lw_tune(lw_engine *engine, const char *source, size_t size, const lw_options *options,
                   const char *name, const lw_value *arguments, size_t count, unsigned milliseconds,
                   lw_error **error) {
  return guarded(error, [&] {
    const Engine &compiler = required(engine, "engine")->engine;
    const std::string_view text(required(source, "source"), size);
    const std::string_view kernel = name ? name : "";
    std::optional<Module> scalar;
    const Arguments values = fromC(arguments, count, [&]() -> const Signature & {
      if (!scalar)
        scalar = compiler.compile(
            text, overlay(optionsOf(options), {{"vectorizer", "none"}, {"cache", "off"}}));
      return scalar->signature(kernel);
    });
    const std::chrono::milliseconds budget(milliseconds);
    return toC(compiler.tune(text, kernel, values, optionsOf(options), budget).module);
  });
}

void *lw_module_symbol(lw_module *module, const char *name) {
  return module && name ? module->module.symbol(name) : nullptr;
}

const char *lw_module_report(lw_module *module, lw_error **error) {
  return guarded(error, [&] {
    const Report &report = required(module, "module")->module.report();
    const std::scoped_lock lock(module->mutex);
    std::string &text = module->reports[&report];
    if (text.empty())
      text = reportToJson(report);
    return text.c_str();
  });
}

bool lw_module_wait(lw_module *module, lw_error **error) {
  return guarded(error, [&] {
    required(module, "module")->module.wait();
    return true;
  });
}

void lw_module_release(lw_module *module) { delete module; }

size_t lw_module_kernel_count(const lw_module *module) {
  return module ? module->signatures.size() : 0;
}

const lw_signature *lw_module_kernel(const lw_module *module, size_t index) {
  return index < lw_module_kernel_count(module) ? &module->signatures[index] : nullptr;
}

void *lw_module_function(lw_module *module, const char *name, lw_type result,
                         const lw_type *parameters, size_t count, lw_error **error) {
  return guarded(error, [&] {
    Signature wanted;
    wanted.result = fromC(result);
    for (const lw_type &type : listOf(parameters, count, "list of parameters"))
      wanted.parameters.push_back({{}, fromC(type), {}});
    return required(module, "module")->module.checkedSymbol(name ? name : "", wanted);
  });
}

lw_result *lw_call(lw_module *module, const char *name, const lw_value *arguments, size_t count,
                   lw_error **error) {
  return guarded(error, [&] {
    const Module &loaded = required(module, "module")->module;
    const std::string_view kernel = name ? name : "";
    const Signature &signature = loaded.signature(kernel);
    auto result = std::make_unique<lw_result>();
    result->call = loaded.call(
        kernel, fromC(arguments, count, [&]() -> const Signature & { return signature; }));
    if (storeNumber(result->call.result, signature.result.kind, false, &result->resultBits))
      result->result = {"result", LW_NUMBER, toC(signature.result).kind, &result->resultBits, 1};
    for (const auto &[output, array] : result->call.outputs)
      result->outputs.push_back({output.c_str(), LW_ARRAY, static_cast<lw_kind>(array.kind()),
                                 array.bytes().data(), array.size()});
    return result.release();
  });
}

const lw_value *lw_result_value(const lw_result *result) {
  return result && result->result ? &*result->result : nullptr;
}

const lw_value *lw_result_output(const lw_result *result, const char *name) {
  if (result && name)
    for (const lw_value &output : result->outputs)
      if (std::string_view(output.name) == name)
        return &output;
  return nullptr;
}

void lw_result_release(lw_result *result) { delete result; }
