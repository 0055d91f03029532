#pragma once

#include "core/io/Format.h"
#include "core/io/arrays/Attributes.h"
#include "core/io/arrays/ChunkedArray.h"

// What NetCDF, HDF5 and Zarr have in common: named arrays with attributes, read by the CF conventions.

namespace texelscope {

struct Variable {
    /// The variable's path: its groups and then its name, separated by slashes.
    std::string name;
    ChunkedArray array;
    /// The name of each axis's dimension, which is also that of the variable with its coordinates. The list
    /// is empty if the file names no dimensions.
    std::vector<std::string> dimensions;
    Attributes attributes;
    /// The number that stands for "no value" unless `_FillValue` says otherwise.
    std::optional<double> fill;
    /// Whether NetCDF's default fill value stands for "no value" unless `_FillValue` says otherwise.
    bool isNetCdf = false;
    /// The names of the two parts of each element, such as a complex number's. The parts are the array's last
    /// axis, which is not among the dimensions. The list is empty for plain numbers.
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
    /// Adds attributes to the metadata, under the name of a group.
    void describe(std::string_view group, const Attributes& attributes);
    /// Runs `work`, and turns its BadData into a warning that `name` was skipped.
    void attempt(std::string_view name, const std::function<void()>& work);

    std::vector<Variable> variables;
    std::vector<MetadataEntry> metadata;
    std::vector<SkippedVariable> skipped;
};

/// Makes a dataset of each variable but the coordinates and bounds of an axis, with the auxiliary ones last.
/// These follow the datasets in `ready`, which get the set's warnings too. Throws BadData if there is no
/// dataset at all.
std::vector<Dataset> datasetsOf(VariableSet set, const OpenOptions& options, std::vector<Dataset> ready = {});

/// The attribute that says "mask" or "labels".
inline constexpr std::string_view valueKindAttribute = "value_kind";
/// The key of the metadata that names a file's bounds and its variables of one axis or none, which are not
/// datasets.
inline constexpr std::string_view smallVariablesKey = "other variables";

/// `wordOfKind` and `kindOfWord` convert between a kind and its word in `valueKindAttribute`. The word for a
/// quantity is empty.
std::string_view wordOfKind(ValueKind kind);
ValueKind kindOfWord(std::string_view word);

}  // namespace texelscope
