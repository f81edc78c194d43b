// The base of `lanewise.Kernel`. It gives each argument its parameter, and makes the usual call
// itself. Any other goes to the method `_call`, with the arguments by name.
//
// pybind11's own dispatch would take longer than all the rest, so this fills the type's slot.
#include "python/native/native.hpp"

#include "runtime/engine/direct_call.hpp"
#include "support/number.hpp"

#include <pybind11/stl.h>

namespace lanewise::python {
namespace {

using Operand = DirectCall::Operand;

constexpr std::size_t maxLengths = 64;

struct Formal {
  py::object name;
  bool isPointer;
  /// Whether no call can leave it out.
  bool isRequired;
  /// Of a pointer's elements.
  py::object dtype;
};

/// The parameters that arguments by position may be for, in order.
using Layout = std::vector<std::size_t>;

bool isNumber(PyObject *object) {
  return PyLong_Check(object) || PyFloat_Check(object) ||
         (!PySequence_Check(object) && PyNumber_Check(object));
}

class Caller {
public:
  Caller(const std::optional<Module> &module, std::string_view name,
         const std::vector<std::tuple<py::object, bool, bool, py::object>> &formals,
         std::vector<Layout> layouts)
      : layouts_(std::move(layouts)) {
    for (const auto &[formal, isPointer, isRequired, dtype] : formals)
      formals_.push_back({formal, isPointer, isRequired, dtype});
    try {
      if (module && formals.size() <= DirectCall::maxOperands) {
        result_ = module->signature(name).result.kind;
        direct_.emplace(*module, name);
      }
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): each call by name will raise it.
    }
  }

  py::object call(py::handle self, PyObject *positional, PyObject *named) const {
    std::array<PyObject *, DirectCall::maxOperands> few{};
    std::vector<PyObject *> many(formals_.size() > few.size() ? formals_.size() : 0);
    const std::span given = many.empty() ? std::span(few).first(formals_.size()) : std::span(many);
    const bool knowsNames = takeNamed(named, given);
    const std::span rest(PySequence_Fast_ITEMS(positional), PyTuple_GET_SIZE(positional));
    const Layout &layout = layoutFor(rest, given);
    for (std::size_t index = 0; index < rest.size(); ++index)
      if (index >= layout.size() || std::exchange(given[layout[index]], rest[index]))
        throw Error(ErrorCode::BadArguments, "there are too many values; the kernel is " +
                                                 self.attr("declaration").cast<std::string>());
    if (py::object result = knowsNames && direct_ ? attempt(given) : py::object())
      return result;
    py::dict arguments = named ? py::reinterpret_steal<py::dict>(PyDict_Copy(named)) : py::dict();
    for (std::size_t index = 0; index < rest.size(); ++index)
      arguments[formals_[layout[index]].name] = py::handle(rest[index]);
    return self.attr("_call")(arguments);
  }

private:
  bool takeNamed(PyObject *named, std::span<PyObject *> given) const {
    bool knowsAll = true;
    PyObject *key = nullptr;
    PyObject *value = nullptr;
    for (Py_ssize_t cursor = 0; named && PyDict_Next(named, &cursor, &key, &value);) {
      // Names in source are interned, as these are.
      auto found =
          std::ranges::find(formals_, key, [](const Formal &each) { return each.name.ptr(); });
      if (found == formals_.end())
        found = std::ranges::find_if(
            formals_, [&](const Formal &each) { return each.name.equal(py::handle(key)); });
      if (found == formals_.end())
        knowsAll = false;
      else
        given[found - formals_.begin()] = value;
    }
    return knowsAll;
  }

  /// The first in which numbers and arrays fall in their places, and nothing is lacking.
  [[nodiscard]] const Layout &layoutFor(std::span<PyObject *const> rest,
                                        std::span<PyObject *const> given) const {
    const auto fits = [&](const Layout &layout) {
      if (rest.size() > layout.size())
        return false;
      for (std::size_t index = 0; index < layout.size(); ++index) {
        const Formal &formal = formals_[layout[index]];
        const bool isNamed = given[layout[index]];
        if (index < rest.size() ? isNamed || isNumber(rest[index]) == formal.isPointer
                                : !isNamed && formal.isRequired)
          return false;
      }
      return true;
    };
    const auto found = rest.empty() ? layouts_.end() : std::ranges::find_if(layouts_, fits);
    return found == layouts_.end() ? layouts_.front() : *found;
  }

  bool readArray(PyObject *object, const Formal &formal, Operand &operand) const {
    if (Py_TYPE(object) != reinterpret_cast<PyTypeObject *>(arrayType_.ptr()))
      return false;
    auto *array = reinterpret_cast<PyArrayObject *>(object);
    const py::handle dtype(reinterpret_cast<PyObject *>(PyArray_DESCR(array)));
    const bool isOfType =
        dtype.is(formal.dtype) || (!formal.dtype.is_none() && dtype.equal(formal.dtype));
    if (!isOfType || !PyArray_IS_C_CONTIGUOUS(array))
      return false;
    operand.form = PyArray_CHKFLAGS(array, NPY_ARRAY_WRITEABLE) ? Operand::Form::Array
                                                                : Operand::Form::ReadOnlyArray;
    operand.data = PyArray_DATA(array);
    operand.shape = PyArray_DIMS(array);
    operand.rank = PyArray_NDIM(array);
    return true;
  }

  bool readNumber(PyObject *object, Operand &operand) const {
    const auto is = [&](const py::object &type) {
      return PyObject_TypeCheck(object, reinterpret_cast<PyTypeObject *>(type.ptr()));
    };
    if (PyFloat_CheckExact(object) || (!PyLong_Check(object) && is(floatType_))) {
      operand.form = Operand::Form::Real;
      operand.real = py::handle(object).cast<double>();
      return true;
    }
    if (!PyLong_Check(object) && !is(integerType_))
      return false;
    int overflows = 0;
    operand.form = Operand::Form::Integer;
    operand.integer = PyLong_AsLongLongAndOverflow(object, &overflows);
    if (operand.integer == -1 && PyErr_Occurred())
      throw py::error_already_set();
    return !overflows;
  }

  /// Null if the call is not made.
  [[nodiscard]] py::object attempt(std::span<PyObject *const> given) const {
    std::array<Operand, DirectCall::maxOperands> operands;
    for (std::size_t position = 0; position < given.size(); ++position) {
      const Formal &formal = formals_[position];
      Operand &operand = operands[position];
      if (!given[position])
        operand.form = Operand::Form::Missing;
      else if (!(formal.isPointer ? readArray(given[position], formal, operand)
                                  : readNumber(given[position], operand)))
        return {};
    }
    std::optional<Slot> bits;
    {
      // Once the GIL is free, another thread could give an array a new shape and free the old.
      std::array<npy_intp, maxLengths> lengths;
      npy_intp *next = lengths.data();
      for (std::size_t position = 0; position < given.size(); ++position)
        if (Operand &array = operands[position]; given[position] && formals_[position].isPointer) {
          if (array.rank > lengths.end() - next)
            return {};
          array.shape = std::exchange(next, std::copy_n(array.shape, array.rank, next));
        }
      withoutGil([&] { bits = direct_->attempt(std::span(operands).first(given.size())); });
    }
    if (!bits)
      return {};
    if (result_ == Kind::Void)
      return py::none();
    return result_ == Kind::Bool ? py::bool_(bits->front() & 1)
                                 : toPython(loadNumber(result_, bits->data()));
  }

  std::vector<Formal> formals_;
  std::vector<Layout> layouts_;
  std::optional<DirectCall> direct_;
  Kind result_ = Kind::Void;
  py::object arrayType_ = py::module_::import("numpy").attr("ndarray");
  py::object floatType_ = py::module_::import("numpy").attr("floating");
  py::object integerType_ = py::module_::import("numpy").attr("integer");
};

PyObject *callKernel(PyObject *self, PyObject *positional, PyObject *named) {
  try {
    auto *instance = reinterpret_cast<py::detail::instance *>(self);
    const Caller &caller = instance->simple_layout && instance->simple_holder_constructed
                               ? *static_cast<const Caller *>(instance->simple_value_holder[0])
                               : py::handle(self).cast<const Caller &>();
    return caller.call(self, positional, named).release().ptr();
  } catch (const Error &error) {
    raise(error);
  } catch (py::error_already_set &error) {
    error.restore();
  } catch (const std::exception &error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

} // namespace

void defineCaller(py::module_ &native) {
  const py::custom_type_setup callable(
      [](PyHeapTypeObject *type) { type->ht_type.tp_call = callKernel; });
  py::class_<Caller>(native, "Caller", callable)
      .def(py::init<const std::optional<Module> &, std::string_view,
                    const std::vector<std::tuple<py::object, bool, bool, py::object>> &,
                    std::vector<Layout>>());
}

} // namespace lanewise::python
