#pragma once

#include "core/io/Format.h"
#include "core/io/arrays/ChunkedArray.h"

// What NetCDF, HDF5 and Zarr have in common: named arrays with attributes, read by the CF conventions.

namespace texelscope {

/// It holds text or numbers.
struct Attribute {
    std::string name;
    std::string text;
    std::vector<double> numbers;
};

using Attributes = std::vector<Attribute>;

/// An empty one if there is none of that name.
const Attribute& attributeOf(const Attributes& attributes, std::string_view name);

struct Variable {
    /// With its groups in front, between slashes.
    std::string name;
    ChunkedArray array;
    /// For each axis, the name of its dimension, which is also that of the variable with its coordinates.
    /// Empty if the file names none.
    std::vector<std::string> dimensions;
    Attributes attributes;
    /// What stands for "no value" unless an attribute says otherwise.
    std::optional<double> fill;
};

struct VariableSet {
    /// Puts them among the metadata, under a group.
    void describe(std::string_view group, const Attributes& attributes);
    /// Runs `work`, and turns its BadData into a warning that `name` was skipped.
    void attempt(std::string_view name, const std::function<void()>& work);

    std::vector<Variable> variables;
    std::vector<MetadataEntry> metadata;
    Warnings skipped;
};

/// One for each variable that is data, and not the coordinates or bounds of another. They follow `ready`,
/// which gets the set's warnings too. Throws BadData if that leaves none.
std::vector<Dataset> datasetsOf(VariableSet set, const OpenOptions& options, std::vector<Dataset> ready = {});

/// NetCDF's value for floats that were never written.
inline constexpr double unwrittenFloat = 9.9692099683868690e+36;

}  // namespace texelscope
