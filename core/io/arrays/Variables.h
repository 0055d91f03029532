#pragma once

#include "core/io/Format.h"
#include "core/io/arrays/Attributes.h"
#include "core/io/arrays/ChunkedArray.h"

// What NetCDF, HDF5 and Zarr have in common: named arrays with attributes, read by the CF conventions.

namespace texelscope {

struct Variable {
    /// With its groups in front, between slashes.
    std::string name;
    ChunkedArray array;
    /// For each axis, the name of its dimension, which is also that of the variable with its coordinates.
    /// Empty if the file names none.
    std::vector<std::string> dimensions;
    Attributes attributes;
    /// What stands for "no value" unless `_FillValue` says otherwise.
    std::optional<double> fill;
    /// NetCDF's default fill value stands for "no value" unless `_FillValue` says otherwise.
    bool isNetCdf = false;
    /// The names of the two parts of each element, such as a complex number's. They are the array's last
    /// axis, which is not among the dimensions. Empty for plain numbers.
    std::vector<std::string> parts;
    ValueKind kind = ValueKind::Quantity;
    bool isAuxiliary = false;
};

/// A variable or a group that could not be read.
struct SkippedVariable {
    std::string name;
    Warning warning;
};

struct VariableSet {
    /// Puts them among the metadata, under a group.
    void describe(std::string_view group, const Attributes& attributes);
    /// Runs `work`, and turns its BadData into a warning that `name` was skipped.
    void attempt(std::string_view name, const std::function<void()>& work);

    std::vector<Variable> variables;
    std::vector<MetadataEntry> metadata;
    std::vector<SkippedVariable> skipped;
};

/// One for each variable but the coordinates and bounds of an axis, with the auxiliary ones last. They follow
/// `ready`, which gets the set's warnings too. Throws BadData if that leaves none.
std::vector<Dataset> datasetsOf(VariableSet set, const OpenOptions& options, std::vector<Dataset> ready = {});

/// The attribute that says "mask" or "labels".
inline constexpr std::string_view valueKindAttribute = "value_kind";
/// The key of the metadata that names a file's bounds and its variables of one axis or none, which are not
/// datasets.
inline constexpr std::string_view smallVariablesKey = "other variables";

/// A kind's word in `valueKindAttribute`, and back. Quantities have an empty one.
std::string_view wordOfKind(ValueKind kind);
ValueKind kindOfWord(std::string_view word);

}  // namespace texelscope
