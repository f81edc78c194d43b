// A ufunc's inner loop. The compiled loop is for contiguous operands only, so that there is one to
// compile: NumPy's other strides are gathered into blocks here, and scattered back.
#include "python/native/native.hpp"

#include "runtime/engine/kernel_exception.hpp"

#include <numpy/ufuncobject.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace lanewise::python {
namespace {

constexpr std::size_t maxOperands = 16;
constexpr npy_intp blockLength = 256;
using Places = std::array<char *, maxOperands>;

template <std::size_t size>
void copyAs(char *to, npy_intp toStep, const char *from, npy_intp fromStep, npy_intp count) {
  for (; count > 0; --count, to += toStep, from += fromStep)
    std::memcpy(to, from, size);
}

void copy(npy_intp size, char *to, npy_intp toStep, const char *from, npy_intp fromStep,
          npy_intp count) {
  constexpr std::array bySize{copyAs<1>, copyAs<2>, copyAs<4>, copyAs<8>, copyAs<16>};
  bySize.at(std::countr_zero<std::size_t>(size))(to, toStep, from, fromStep, count);
}

/// For one set of types. The last operand is the output.
struct Loop {
  /// `out[i] = f(a[i], ...)`, and where there can be a reduction, `*out = f(*out, b[i])`.
  void (*map)(long, char *const *);
  void (*fold)(long, char *const *);
  std::vector<npy_intp> sizes;

  void run(char *const *places, npy_intp count, const npy_intp *steps) const {
    const std::size_t out = sizes.size() - 1;
    if (std::equal(sizes.begin(), sizes.end(), steps))
      map(count, places);
    else if (fold && places[0] == places[2] && !steps[0] && !steps[2] && steps[1] == sizes[1])
      fold(count, places);
    else if (steps[out] == 0 || feedsBack(places, count, steps))
      runInTurn(places, count, steps);
    else
      runInBlocks(places, count, steps);
  }

private:
  /// Whether an input may be an earlier output, as in `accumulate`.
  bool feedsBack(char *const *places, npy_intp count, const npy_intp *steps) const {
    const auto boundsOf = [&](std::size_t operand) {
      const npy_intp reach = (count - 1) * steps[operand];
      return std::pair(places[operand] + std::min<npy_intp>(reach, 0),
                       places[operand] + std::max<npy_intp>(reach, 0) + sizes[operand]);
    };
    const std::size_t out = sizes.size() - 1;
    for (std::size_t in = 0; in < out; ++in)
      if ((places[in] != places[out] || steps[in] != steps[out]) &&
          boundsOf(in).first < boundsOf(out).second && boundsOf(out).first < boundsOf(in).second)
        return true;
    return false;
  }

  void runInTurn(char *const *places, npy_intp count, const npy_intp *steps) const {
    Places own;
    for (npy_intp index = 0; index < count; ++index) {
      for (std::size_t operand = 0; operand < sizes.size(); ++operand)
        own[operand] = places[operand] + index * steps[operand];
      map(1, own.data());
    }
  }

  void runInBlocks(char *const *places, npy_intp count, const npy_intp *steps) const {
    alignas(64) std::array<std::array<char, blockLength * 16>, maxOperands> blocks;
    const std::size_t out = sizes.size() - 1;
    Places own;
    for (npy_intp start = 0; start < count; start += blockLength) {
      const npy_intp length = std::min(blockLength, count - start);
      for (std::size_t operand = 0; operand <= out; ++operand) {
        const npy_intp size = sizes[operand];
        const npy_intp step = steps[operand];
        char *first = places[operand] + start * step;
        own[operand] = step == size ? first : blocks[operand].data();
        // A block of one number that is broadcast stays as it is.
        if (operand != out && step != size && (step != 0 || start == 0))
          copy(size, own[operand], size, first, steps[operand], length);
      }
      map(length, own.data());
      if (steps[out] != sizes[out])
        copy(sizes[out], places[out] + start * steps[out], steps[out], own[out], sizes[out],
             length);
    }
  }
};

void runLoop(char **places, const npy_intp *count, const npy_intp *steps, void *loop) {
  try {
    catchingKernels([&] { static_cast<const Loop *>(loop)->run(places, *count, steps); });
  } catch (const Error &error) {
    const py::gil_scoped_acquire acquire;
    if (!PyErr_Occurred())
      raise(error);
  }
}

/// All that NumPy keeps pointers to.
struct Tables {
  Module module;
  py::object kept;
  std::string name;
  std::string help;
  std::vector<Loop> loops;
  std::vector<PyUFuncGenericFunction> functions;
  std::vector<void *> data;
  std::vector<char> types;
};

/// Each row has the names of a map and of a fold, which may be empty, and the operands' dtypes.
using Rows = std::vector<std::tuple<std::string, std::string, std::vector<py::object>>>;

py::object makeUfunc(const py::capsule &numpy, const Module &module, const py::object &kept,
                     const std::string &name, const std::string &help, const Rows &rows,
                     const py::object &identity) {
  const std::size_t operands = std::get<2>(rows.at(0)).size();
  if (operands > maxOperands)
    throw Error(ErrorCode::TooLarge, "a ufunc takes at most " + std::to_string(maxOperands - 1) +
                                         " inputs; write a kernel with a loop");
  auto *tables = new Tables{module, kept, name, help, {}, {}, {}, {}};
  py::capsule owner(tables, [](void *address) { delete static_cast<Tables *>(address); });
  tables->loops.reserve(rows.size());
  for (const auto &[map, fold, dtypes] : rows) {
    const auto find = [&](const std::string &kernel) {
      return kernel.empty() ? nullptr
                            : module.function<void(long, char *const *)>(kernel).pointer();
    };
    Loop &loop = tables->loops.emplace_back(Loop{find(map), find(fold), {}});
    for (const py::object &dtype : dtypes) {
      loop.sizes.push_back(dtype.attr("itemsize").cast<npy_intp>());
      tables->types.push_back(dtype.attr("num").cast<int>());
    }
    tables->functions.push_back(runLoop);
    tables->data.push_back(&loop);
  }
  PyUFunc_API = numpy.get_pointer<void *>();
  int start = PyUFunc_None;
  if (!identity.is_none())
    start = py::isinstance<py::str>(identity) ? PyUFunc_ReorderableNone : PyUFunc_IdentityValue;
  auto ufunc = py::reinterpret_steal<py::object>(PyUFunc_FromFuncAndDataAndSignatureAndIdentity(
      tables->functions.data(), tables->data.data(), tables->types.data(), rows.size(),
      operands - 1, /*nout=*/1, start, tables->name.c_str(), tables->help.c_str(), 0, nullptr,
      start == PyUFunc_IdentityValue ? identity.ptr() : nullptr));
  if (!ufunc)
    throw py::error_already_set();
  reinterpret_cast<PyUFuncObject *>(ufunc.ptr())->obj = owner.release().ptr();
  return ufunc;
}

} // namespace

void defineUfuncs(py::module_ &native) { native.def("make_ufunc", makeUfunc); }

} // namespace lanewise::python
