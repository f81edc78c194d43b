// The package's extension. Of NumPy it uses only what versions 1 and 2 have in common: the leading
// members of an array and of a ufunc, and one function. So one build serves both.
#pragma once

#include <lanewise/lanewise.hpp>

#include <pybind11/pybind11.h>

#include <optional>
#include <unistd.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/ndarraytypes.h>

namespace lanewise::python {

namespace py = pybind11;

/// Sets Python's error.
void raise(const Error &error);

/// pybind11 takes the GIL back in a destructor. At the interpreter's end that unwinds a daemon
/// thread, which from a destructor would abort the process.
template <typename Work> void withoutGil(const Work &work) {
  std::exception_ptr failure;
  PyThreadState *thread = PyEval_SaveThread();
  try {
    work();
  } catch (const std::exception &) {
    failure = std::current_exception();
  }
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    // The thread is not to run again, and must not free what it holds without the GIL.
    while (true)
      pause();
  }
  if (failure)
    std::rethrow_exception(failure);
}

/// The same for work that has a result.
template <typename Work> auto resultWithoutGil(const Work &work) {
  std::optional<decltype(work())> result;
  withoutGil([&] { result.emplace(work()); });
  return std::move(*result);
}

py::object toPython(const Value &number);

void defineCaller(py::module_ &native);
void defineUfuncs(py::module_ &native);

} // namespace lanewise::python
