// metalloid._native. Its types are in _native.pyi.
#include "call.hpp"
#include "calling/sampler.hpp"
#include "matmul.hpp"
#include "numbers.hpp"

#include <fmt/format.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

namespace metalloid::python {
namespace {

using namespace calling;
using namespace nb::literals;

// Messages quote source lines and paths, which need not be UTF-8.
nb::object textOf(const std::string& bytes) {
  return nb::steal(PyUnicode_DecodeUTF8(bytes.data(), Py_ssize_t(bytes.size()), "replace"));
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* type, const std::exception& problem) {
    PyErr_SetObject(nb::module_::import_("metalloid._errors").attr(type).ptr(), textOf(problem.what()).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const WrongType& problem) {
    PyErr_SetObject(PyExc_TypeError, textOf(problem.what()).ptr());
  } catch (const std::invalid_argument& problem) {
    PyErr_SetObject(PyExc_ValueError, textOf(problem.what()).ptr());
  } catch (const CompileFailure& problem) {
    raise("CompileError", problem);
  } catch (const Failure& problem) {
    raise("Error", problem);
  }
}

void bindProgram(nb::module_& module) {
  nb::class_<Program>(module, "Program")
      .def("__init__",
           [](Program* self, const nb::bytes& contents, const nb::bytes& path,
              std::map<std::string, std::string> macros, const std::vector<nb::bytes>& folders,
              std::string languageVersion, bool fastMath, bool logging, std::vector<std::string> warningOptions) {
             std::string text(contents.c_str(), contents.size()), name(path.c_str());
             std::vector<std::string> includeFolders(folders.size());
             std::ranges::transform(folders, includeFolders.begin(), &nb::bytes::c_str);
             const nb::gil_scoped_release unlocked;
             new (self) Program(std::move(text), std::move(name),
                                {std::move(macros), std::move(includeFolders), std::move(languageVersion), fastMath,
                                 logging, std::move(warningOptions)});
           })
      .def_prop_ro("kernel_names", &Program::kernelNames)
      .def_prop_ro("warnings", [](const Program& self) { return textOf(self.warnings()); });
}

void bindKernel(nb::module_& module) {
  nb::class_<Kernel>(module, "Kernel")
      .def("__init__",
           [](Kernel* self, std::shared_ptr<Program> program, const std::string& name, const nb::dict& values) {
             Constants constants;
             for (const auto& [key, value] : values) {
               const std::string constant = nb::str(key).c_str();
               constants[constant] =
                   concerning([&] { return fmt::format("{}: function constant '{}'", name, constant); },
                              [&] { return numbersOf(value); });
             }
             const nb::gil_scoped_release unlocked;
             new (self) Kernel(std::move(program), name, constants);
           })
      .def_prop_ro("signature", &Kernel::signature)
      .def("call", &call, "positional"_a, "named"_a, "device"_a.none(), "timed"_a);
}

void bindArguments(nb::module_& module) {
  nb::class_<Strided>(module, "Strided").def(nb::init<nb::object>(), "view"_a.none());
  nb::class_<Texture>(module, "Texture")
      .def(
          "__init__",
          [](Texture* self, nb::object array, std::string format, bool hasMipmaps) {
            new (self) Texture{std::move(array), {std::move(format), hasMipmaps}};
          },
          "array"_a.none(), "format"_a, "mipmaps"_a);
  nb::class_<Sampler>(module, "Sampler").def("__init__", [](Sampler* self, std::map<std::string, std::string> options) {
    new (self) Sampler{describeSampler(std::move(options))};
  });
}

void bindChecker(nb::module_& module) {
  module.def("check_mode", [] { return int(Metalloid::checkMode()); });
  module.def("set_check_mode", [](int mode) { Metalloid::setCheckMode(Metalloid::CheckMode(mode)); });
  module.def("set_prints_check_reports", &Metalloid::setPrintsCheckReports);
  module.def("take_check_reports", [] {
    const auto pool = newPool();
    return textOf(Metalloid::takeCheckReports().json->utf8String());
  });
}

std::vector<std::string> devices() {
  const auto all = NS::TransferPtr(Metalloid::copyAllDevices());
  std::vector<std::string> names(all->count());
  for (size_t i = 0; i < names.size(); ++i) names[i] = Metalloid::identifier(all->object<MTL::Device>(i));
  return names;
}

} // namespace

NB_MODULE(_native, module) {
  // Kernels that a program's globals hold outlive the module.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  bindProgram(module);
  bindKernel(module);
  bindArguments(module);
  bindChecker(module);
  module.def("version", &Metalloid::version);
  module.def("devices", devices);
  module.def("resolve_device", [](const std::string& name) { return Metalloid::identifier(openDevice(name)); });
  module.def("multiply", multiply, "left"_a.none(), "right"_a.none(), "result"_a.none(), "device"_a.none());
}

} // namespace metalloid::python
