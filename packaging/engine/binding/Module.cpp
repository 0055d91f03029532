// The binding of core/embed. The package texelscope makes its public calls of these, and _native.pyi lists
// them.

#include "core/embed/Embedding.h"
#include "packaging/engine/binding/Interruption.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace texelscope::binding {
namespace {

namespace nb = nanobind;
using Streams = std::vector<std::uintptr_t>;
using Texts = std::vector<std::string>;

[[noreturn]] void raise(embed::FailureKind kind, const std::string& message) {
    constexpr std::array classes{"ArgumentError", "FileError", "OutOfMemoryError", "DeviceError",
                                 "TexelscopeError"};
    const nb::object text = nb::steal(PyUnicode_DecodeFSDefault(message.c_str()));
    PyErr_SetObject(
        nb::module_::import_("texelscope._errors").attr(classes.at(static_cast<std::size_t>(kind))).ptr(),
        text.ptr());
    throw nb::python_error();
}

/// Runs a call without the GIL, and raises its failure as one of the package's exceptions. If Ctrl+C has a
/// handler that raises nothing, the call starts again.
template <class Call>
auto run(const Streams& streams, const Call& call) {
    while (true) {
        const embed::Caller caller{{}, streams};
        std::exception_ptr failure;
        try {
            const CancelOnInterrupt interruption(caller.task);
            const nb::gil_scoped_release released;
            return call(caller);
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        const auto [kind, message] = embed::describeFailure(failure);
        if (!caller.task.cancelled()) raise(kind, message);
    }
}

template <class Lent>
embed::Array arrayOf(const Lent& lent, std::string axes) {
    const auto code = static_cast<nb::dlpack::dtype_code>(lent.dtype().code);
    static const std::map<nb::dlpack::dtype_code, const char*> kinds{{nb::dlpack::dtype_code::Int, "int"},
                                                                     {nb::dlpack::dtype_code::UInt, "uint"},
                                                                     {nb::dlpack::dtype_code::Float, "float"},
                                                                     {nb::dlpack::dtype_code::Bool, "uint"}};
    if (!kinds.contains(code))
        raise(embed::FailureKind::Argument, "The array should hold integers or real numbers.");
    embed::Array array{
        .data = const_cast<void*>(static_cast<const void*>(lent.data())),  // NOLINT: inputs are only read.
        .type = kinds.at(code) + std::to_string(lent.dtype().bits),
        .axes = std::move(axes)};
    for (std::size_t axis = 0; axis < lent.ndim(); ++axis) {
        array.shape.push_back(static_cast<std::int64_t>(lent.shape(axis)));
        // CuPy gives a negative stride as if it were unsigned, so the bytes must wrap around.
        array.strides.push_back(
            static_cast<std::int64_t>(static_cast<std::uint64_t>(lent.stride(axis)) * lent.itemsize()));
    }
    if (lent.device_type() == nb::device::cuda::value ||
        lent.device_type() == nb::device::cuda_managed::value)
        array.device = lent.device_id();
    else if (lent.device_type() != nb::device::cpu::value &&
             lent.device_type() != nb::device::cuda_host::value)
        raise(embed::FailureKind::Device, "The array should be on the CPU or on an NVIDIA GPU.");
    return array;
}

struct Description {
    embed::Description dataset;
};

/// An input, which keeps its array alive.
struct Input : embed::Input {
    Input(nb::ndarray<nb::ro> lent, std::string axes, std::string known, const Description* described)
        : embed::Input{arrayOf(lent, std::move(axes)), std::move(known),
                       described != nullptr ? described->dataset : nullptr},
          owner(std::move(lent)) {}

    nb::ndarray<nb::ro> owner;
};

std::string pathOf(const nb::bytes& path) {
    return {path.c_str(), path.size()};
}

/// Texts that may hold a file's name, which need not be UTF-8.
nb::list decoded(const Texts& texts) {
    nb::list all;
    for (const std::string& text : texts) all.append(nb::steal(PyUnicode_DecodeFSDefault(text.c_str())));
    return all;
}

template <class T>
nb::bytearray bytesOf(const std::vector<T>& items) {
    return nb::bytearray(items.data(), items.size() * sizeof(T));
}

void bindResults(nb::module_& module) {
    const nb::class_<Description> description(module, "Description");
    nb::class_<Input>(module, "Input")
        .def(nb::init<nb::ndarray<nb::ro>, std::string, std::string, const Description*>(),
             nb::arg().noconvert(), nb::arg(), nb::arg(), nb::arg().none());
    nb::class_<embed::Result>(module, "Result")
        .def_ro("type", &embed::Result::type)
        .def_ro("shape", &embed::Result::shape)
        .def_ro("axes", &embed::Result::axes)
        .def_prop_ro("warnings", [](const embed::Result& result) { return decoded(result.warnings); })
        .def("facts", &embed::Result::facts)
        .def("description",
             [](const embed::Result& result) { return Description{embed::descriptionOf(result)}; })
        .def(
            "compute",
            [](const embed::Result& result, const nb::ndarray<>& out, const Streams& streams) {
                const embed::Array target = arrayOf(out, result.axes);
                return run(streams, [&](const embed::Caller& caller) {
                    return embed::compute(result, target, caller);
                });
            },
            nb::arg().noconvert(), nb::arg())
        .def(
            "read",
            [](const embed::Result& result, const nb::ndarray<nb::c_contig, nb::device::cpu>& out) {
                const embed::Array target = arrayOf(out, {});
                run({}, [&](const embed::Caller& caller) { embed::read(result, target, caller); });
            },
            nb::arg().noconvert());
}

void bindCalls(nb::module_& module) {
    module.def("plan", [](const Input& input, const Texts& steps,
                          const std::map<std::string, const Input*>& named, const Streams& streams) {
        std::map<std::string, embed::Input> others;
        for (const auto& [name, other] : named) others[name] = static_cast<const embed::Input&>(*other);
        return run(streams, [&](const embed::Caller& caller) {
            return embed::planSteps(input, steps, others, caller);
        });
    });
    module.def("open", [](const nb::bytes& path, const embed::Settings& settings) {
        return run({},
                   [&, name = pathOf(path)](const embed::Caller&) { return embed::open(name, settings); });
    });
    module.def("write", [](const nb::bytes& path, const Input& image, const embed::Settings& settings) {
        return decoded(run({}, [&, name = pathOf(path)](const embed::Caller& caller) {
            return embed::write(name, image, settings, caller);
        }));
    });
    module.def(
        "measure",
        [](const Input& labels, const Input* values, const Streams& streams) {
            const auto measured = values != nullptr ? std::optional<embed::Input>(*values) : std::nullopt;
            nb::list columns;
            for (const embed::Column& column : run(streams, [&](const embed::Caller& caller) {
                     return embed::measure(labels, measured, caller);
                 }))
                columns.append(nb::make_tuple(column.name, column.type, bytesOf(column.bits)));
            return columns;
        },
        nb::arg(), nb::arg().none(), nb::arg());
    module.def("diff", [](const Input& image, const Input& reference, const embed::Settings& settings,
                          const Streams& streams) {
        embed::Difference found = run(streams, [&](const embed::Caller& caller) {
            return embed::diff(image, reference, settings, caller);
        });
        return std::pair(std::move(found.report), std::move(found.errorMap));
    });
    module.def(
        "diff_files", [](const nb::bytes& path, const nb::bytes& reference, const embed::Settings& settings) {
            return run({}, [&, own = pathOf(path), other = pathOf(reference)](const embed::Caller& caller) {
                return embed::diffFiles(own, other, settings, caller);
            });
        });
    module.def("render", [](const Input& image, const Texts& steps, const std::vector<const Input*>& over,
                            const embed::Settings& settings, const Streams& streams) {
        std::vector<embed::Input> overlays;
        overlays.reserve(over.size());
        for (const embed::Input* const overlay : over) overlays.push_back(*overlay);
        const embed::Picture picture = run(streams, [&](const embed::Caller& caller) {
            return embed::render(image, steps, overlays, settings, caller);
        });
        return nb::make_tuple(picture.height, picture.width, bytesOf(picture.rgba));
    });
    module.def("guess_axes", [](const std::vector<std::int64_t>& shape) {
        return run({}, [&](const embed::Caller&) { return embed::lettersOf({}, shape); });
    });
    module.def("free_memory", [] { run({}, [](const embed::Caller&) { embed::freeMemory(); }); });
}

}  // namespace
}  // namespace texelscope::binding

NB_MODULE(_native, module) {  // NOLINT: the macro's own names and casts.
    // A library that keeps a frame alive at exit would have nanobind print a warning for every function.
    nanobind::set_leak_warnings(false);
    texelscope::binding::bindResults(module);
    texelscope::binding::bindCalls(module);
}
