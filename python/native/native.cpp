// Compiles, and calls by name with values that the package has put in order.
#include "python/native/native.hpp"

#include "runtime/engine/json_forms.hpp"
#include "support/element.hpp"

#include <lanewise/sandbox.hpp>

#include <pybind11/stl.h>

namespace lanewise::python {
namespace {

using Settings = std::vector<Options::Setting>;

Options optionsOf(const Settings &settings) {
  Options options;
  for (const auto &[name, value] : settings)
    options.set(name, value);
  return options;
}

/// From a kind's name, and an ndarray that is contiguous and aligned.
Array arrayOf(const py::tuple &pair) {
  const py::object object = pair[1];
  auto *array = reinterpret_cast<PyArrayObject *>(object.ptr());
  const Kind kind = kindNamed(pair[0].cast<std::string>());
  const Element element =
      kind == Kind::Record ? opaqueRecord(object.attr("itemsize").cast<std::size_t>()) : kind;
  const std::vector<std::size_t> shape(PyArray_DIMS(array),
                                       PyArray_DIMS(array) + PyArray_NDIM(array));
  const Array flat =
      PyArray_CHKFLAGS(array, NPY_ARRAY_WRITEABLE)
          ? Array(element, PyArray_DATA(array), productOf(shape))
          : Array(element, static_cast<const void *>(PyArray_DATA(array)), productOf(shape));
  return shape.size() > 1 ? flat.withShape(shape) : flat;
}

Arguments argumentsOf(const py::dict &values) {
  Arguments arguments;
  for (const auto &[key, given] : values) {
    const auto name = key.cast<std::string>();
    Value &value = arguments[name];
    if (py::isinstance<py::tuple>(given)) {
      value = arrayOf(given.cast<py::tuple>());
    } else if (py::isinstance<py::float_>(given)) {
      value = given.cast<double>();
    } else if (PyComplex_Check(given.ptr())) {
      value =
          std::complex(PyComplex_RealAsDouble(given.ptr()), PyComplex_ImagAsDouble(given.ptr()));
    } else if (!given.is_none()) {
      const std::optional<Value> whole = parseWideInteger(py::str(given).cast<std::string>());
      if (!whole)
        throw Error(ErrorCode::BadArguments,
                    "'" + name + "' does not fit 128 bits; give a smaller number, or a float");
      value = *whole;
    }
  }
  return arguments;
}

/// What a module in this process and one in a sandbox have in common.
template <typename Code> py::class_<Code> defineCode(py::module_ &native, const char *name) {
  return py::class_<Code>(native, name)
      .def("report", [](const Code &code) { return reportToJson(code.report()); })
      .def("declaration", [](const Code &code,
                             std::string_view kernel) { return code.signature(kernel).spelling; })
      .def("call", [](const Code &code, std::string_view kernel, const py::dict &values) {
        const Arguments arguments = argumentsOf(values);
        CallResult call = resultWithoutGil([&] { return code.call(kernel, arguments); });
        std::erase_if(call.outputs,
                      [&](const auto &each) { return arguments.contains(each.first); });
        return py::make_tuple(toPython(call.result), call.outputs, py::bytes(call.printed));
      });
}

void defineEngine(py::module_ &native) {
  py::class_<Engine>(native, "Engine")
      .def(py::init<>())
      .def("register",
           [](Engine &engine, std::string_view name, std::uintptr_t address) {
             // NOLINTNEXTLINE(performance-no-int-to-ptr): Python knows an address as a number.
             engine.registerSymbol(name, reinterpret_cast<void *>(address));
           })
      .def("compile",
           [](const Engine &engine, std::string_view source, const Settings &settings,
              const std::vector<Module> &imports) {
             return resultWithoutGil(
                 [&] { return engine.compile(source, optionsOf(settings), imports); });
           })
      .def("tune", [](const Engine &engine, std::string_view source, const Settings &settings,
                      std::string_view kernel, const py::dict &values, long milliseconds) {
        const Arguments arguments = argumentsOf(values);
        const std::chrono::milliseconds budget(milliseconds);
        return resultWithoutGil([&] {
          return engine.tune(source, kernel, arguments, optionsOf(settings), budget).module;
        });
      });
}

void defineSandbox(py::module_ &native) {
  const auto make = [](long compileTime, long runTime, std::size_t compileMemory,
                       std::size_t runMemory, std::size_t threads, bool readsFiles) {
    using std::chrono::milliseconds;
    const SandboxSettings settings{milliseconds(compileTime),
                                   milliseconds(runTime),
                                   compileMemory,
                                   runMemory,
                                   {},
                                   threads,
                                   readsFiles};
    return resultWithoutGil([&] { return Sandbox(settings); });
  };
  py::class_<Sandbox>(native, "Sandbox")
      .def(py::init(make))
      .def("interrupt", &Sandbox::interrupt)
      .def("compile",
           [](const Sandbox &sandbox, std::string_view source, const Settings &settings) {
             return resultWithoutGil([&] { return sandbox.compile(source, optionsOf(settings)); });
           });
}

void define(py::module_ &native) {
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error &error) {
      raise(error);
    }
  });
  native.attr("version") = version();
  py::class_<Array>(native, "Block", py::buffer_protocol())
      .def_property_readonly("shape", &Array::shape)
      .def_buffer([](const Array &array) {
        return py::buffer_info(reinterpret_cast<std::uint8_t *>(writableBytes(array)),
                               array.bytes().size());
      });
  defineCode<SandboxedModule>(native, "SandboxedCode");
  defineCode<Module>(native, "Code")
      .def("wait", [](const Module &module) { withoutGil([&] { module.wait(); }); })
      .def("address", [](const Module &module, std::string_view name) {
        void *address = module.symbol(name);
        // The checked look-up says why there is none.
        return reinterpret_cast<std::uintptr_t>(
            address ? address : module.checkedSymbol(name, module.signature(name)));
      });
  defineEngine(native);
  defineSandbox(native);
  defineCaller(native);
  defineUfuncs(native);
}

} // namespace

void raise(const Error &error) {
  const py::object type = py::module_::import("lanewise._error").attr("Error");
  const py::object message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
  PyErr_SetObject(type.ptr(), type(message, nameOf(error.code())).ptr());
}

py::object toPython(const Value &number) {
  return std::visit(
      []<typename T>(const T &value) -> py::object {
        if constexpr (std::is_arithmetic_v<T>)
          return py::cast(value);
        else if constexpr (std::is_same_v<T, std::complex<double>>)
          return py::reinterpret_steal<py::object>(
              PyComplex_FromDoubles(value.real(), value.imag()));
        else if constexpr (std::is_same_v<T, Int128> || std::is_same_v<T, UInt128>)
          return (py::int_(value.high) << py::int_(64)) | py::int_(value.low);
        else
          return py::none();
      },
      number);
}

} // namespace lanewise::python

PYBIND11_MODULE(_native, native) { lanewise::python::define(native); } // NOLINT: pybind11's code.
