#include <map>

#include "core/base/Text.h"
#include "core/io/arrays/Variables.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/hdf5/Hdf5Array.h"
#include "core/io/formats/hdf5/Imaris.h"
#include "core/io/formats/netcdf/NetCdf.h"

namespace texelscope {
namespace {

/// Reads an attribute, or a small dataset. `read` fills memory with all its elements as a given type.
Attribute valueOfHdf5(std::string name, hid_t type, hid_t space,
                      const std::function<herr_t(hid_t, void*)>& read) {
    constexpr std::int64_t mostBytes = 1 << 20;
    Attribute value{std::move(name)};
    const hssize_t count = H5Sget_simple_extent_npoints(space);
    const std::size_t size = H5Tget_size(type);
    const H5T_class_t kind = H5Tget_class(type);
    if (count < 1 || count > mostBytes / static_cast<std::int64_t>(size + 8)) return value;
    if (kind == H5T_INTEGER || kind == H5T_FLOAT) {
        value.numbers.resize(count);
        value.hasFloats = kind == H5T_FLOAT;
        checkedHdf5(read(H5T_NATIVE_DOUBLE, value.numbers.data()));
    } else if (kind == H5T_STRING && H5Tis_variable_str(type) > 0) {
        std::vector<char*> texts(count);
        checkedHdf5(read(type, static_cast<void*>(texts.data())));
        for (const char* text : texts) value.text.append(text != nullptr ? text : "").append(", ");
        H5Dvlen_reclaim(type, space, H5P_DEFAULT, static_cast<void*>(texts.data()));
    } else if (kind == H5T_STRING) {
        std::string texts(count * size, '\0');
        checkedHdf5(read(type, texts.data()));
        // Imaris stores text as an array of single letters.
        const std::size_t length = size == 1 ? texts.size() : size;
        for (std::size_t at = 0; at < texts.size(); at += length)
            value.text.append(texts, at, std::min(texts.find('\0', at) - at, length)).append(", ");
    }
    if (!value.text.empty()) value.text.resize(value.text.size() - 2);
    return value;
}

Attributes attributesOfHdf5(hid_t object) {
    std::vector<std::string> names;
    const auto keep = [](hid_t, const char* name, const H5A_info_t*, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(name);
        return 0;
    };
    checkedHdf5(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, keep, &names));
    Attributes all;
    for (const std::string& name : names) {
        const Hdf5Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
        Attribute value =
            valueOfHdf5(name, Hdf5Handle(H5Aget_type(attribute)), Hdf5Handle(H5Aget_space(attribute)),
                        std::bind_front(H5Aread, hid_t{attribute}));
        if (!name.starts_with("_Netcdf4") && (!value.text.empty() || !value.numbers.empty()))
            all.push_back(std::move(value));
    }
    return all;
}

/// Every link's path, and for each object's address the first path that leads there.
struct Hdf5Links {
    std::vector<std::string> paths;
    std::map<haddr_t, std::string> byAddress;
};

Hdf5Links linksOf(hid_t root) {
    Hdf5Links links;
    const auto keep = [](hid_t, const char* name, const H5L_info_t* link, void* data) {
        auto& found = *static_cast<Hdf5Links*>(data);
        if (std::ranges::count(std::string_view(name), '/') >= maxNesting) return 1;
        if (link->type == H5L_TYPE_EXTERNAL ||
            (link->type == H5L_TYPE_HARD && found.byAddress.emplace(link->u.address, name).second))
            found.paths.emplace_back(name);
        return 0;
    };
    if (checkedHdf5(H5Lvisit(root, H5_INDEX_NAME, H5_ITER_INC, keep, &links)) > 0)
        throw BadData(fmt::format("its groups nest deeper than the limit of {} levels.", maxNesting));
    return links;
}

/// The names of the scales that are attached to a dataset's axes. Returns none unless each axis has one.
std::vector<std::string> scalesOf(hid_t dataset, std::size_t rank, const Hdf5Links& links) {
    if (H5Aexists(dataset, "DIMENSION_LIST") <= 0) return {};
    const Hdf5Handle list(H5Aopen(dataset, "DIMENSION_LIST", H5P_DEFAULT));
    const Hdf5Handle space(H5Aget_space(list));
    const Hdf5Handle type(H5Tvlen_create(H5T_STD_REF_OBJ));
    std::vector<hvl_t> axes(rank);
    if (std::cmp_not_equal(H5Sget_simple_extent_npoints(space), rank) || H5Aread(list, type, axes.data()) < 0)
        return {};
    std::vector<std::string> names;
    for (const hvl_t& scales : axes)
        if (const auto found = links.byAddress.find(scales.len > 0 ? *static_cast<const hobj_ref_t*>(scales.p)
                                                                   : HADDR_UNDEF);
            found != links.byAddress.end())
            names.push_back(found->second);
    H5Dvlen_reclaim(type, space, H5P_DEFAULT, axes.data());
    return names.size() == rank ? names : std::vector<std::string>();
}

/// The names of an array's axes, from its scales or else its labels. Returns none unless each axis has one.
std::vector<std::string> dimensionsOfHdf5(hid_t dataset, const Variable& variable, const Hdf5Links& links) {
    const std::size_t rank = variable.array.shape.size() - (variable.parts.empty() ? 0 : 1);
    if (attributeOf(variable.attributes, "CLASS").text == "DIMENSION_SCALE" && rank == 1)
        return {variable.name};
    std::vector<std::string> names = scalesOf(dataset, rank, links);
    if (!names.empty()) return names;
    for (const std::string_view label :
         splitWords(attributeOf(variable.attributes, "DIMENSION_LABELS").text, ","))
        names.push_back(variable.name.substr(0, variable.name.rfind('/') + 1).append(label));
    return names.size() == rank ? names : std::vector<std::string>();
}

/// Notes what a variable's HDF5 type means. h5py stores a complex number as a compound of "r" and "i", and a
/// bool as an enumeration of FALSE and TRUE.
void describeHdf5Type(Variable& variable, hid_t type) {
    const H5T_class_t kind = H5Tget_class(type);
    if (kind != H5T_COMPOUND && kind != H5T_ENUM) return;
    std::vector<std::string> members;
    for (int index = 0; index < H5Tget_nmembers(type); ++index) {
        const std::unique_ptr<char, decltype(&H5free_memory)> name(H5Tget_member_name(type, index),
                                                                   H5free_memory);
        members.emplace_back(name ? name.get() : "");
    }
    if (kind == H5T_ENUM)
        variable.kind =
            members == std::vector<std::string>{"FALSE", "TRUE"} ? ValueKind::Mask : ValueKind::Labels;
    else
        variable.parts =
            isOneOf(members.front(), "r re real") ? std::vector<std::string>{"real", "imaginary"} : members;
}

void addHdf5Dataset(VariableSet& set, const Hdf5Object& dataset, const std::string& path,
                    const Hdf5Links& links, bool isNetCdf) {
    Variable variable{.name = path, .attributes = attributesOfHdf5(dataset)};
    if (attributeOf(variable.attributes, "NAME").text.starts_with("This is a netCDF dimension but")) return;
    const std::optional<ChunkedArray> array = arrayOf(dataset, path);
    if (!array || productOf(array->shape) <= 1) {
        const Attribute value =
            valueOfHdf5(path, Hdf5Handle(H5Dget_type(dataset)), Hdf5Handle(H5Dget_space(dataset)),
                        [&](hid_t type, void* out) {
                            return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, out);
                        });
        if (!value.text.empty() || !value.numbers.empty()) set.describe("file", {value});
    }
    if (!array) return;
    variable.array = *array;
    variable.isNetCdf = isNetCdf;
    describeHdf5Type(variable, Hdf5Handle(H5Dget_type(dataset)));
    variable.dimensions = dimensionsOfHdf5(dataset, variable, links);
    std::erase_if(variable.attributes, [](const Attribute& attribute) {
        return attribute.name == "CLASS" || attribute.name == "NAME";
    });
    set.variables.push_back(std::move(variable));
}

/// Finds a file's superblock. MATLAB and others put a block of their own in front, of 512 bytes times a power
/// of two.
std::optional<std::string> superblockOf(const File& file) {
    for (std::int64_t offset = 0; offset < file.size(); offset = std::max<std::int64_t>(2 * offset, 512))
        if (std::string start = file.text(offset, 12); start.starts_with("\x89HDF\r\n\x1a\n")) return start;
    return std::nullopt;
}

bool hasSwmrWriter(const File& file) {
    constexpr unsigned swmrWriteAccess = 4;
    const std::string start = superblockOf(file).value_or("");
    return start.size() == 12 && start[8] >= 3 &&
           (static_cast<unsigned char>(start[11]) & swmrWriteAccess) != 0;
}

VariableSet variablesOfHdf5(const SharedFile& file) {
    const auto lock = lockHdf5();
    const Hdf5Object root(file, "/", hasSwmrWriter(*file));
    const Hdf5Links links = linksOf(root);
    const bool isNetCdf = H5Aexists(root, "_NCProperties") > 0 || hasExtension(file->path(), "nc") ||
                          hasExtension(file->path(), "nc4");
    VariableSet set;
    set.describe("file", attributesOfHdf5(root));
    for (const std::string& path : links.paths)
        set.attempt(path, [&] {
            const Hdf5Object object(root, path);
            if (H5Iget_type(object) == H5I_DATASET)
                addHdf5Dataset(set, object, path, links, isNetCdf);
            else
                set.describe("file/" + path, attributesOfHdf5(object));
        });
    return set;
}

}  // namespace

bool isHdf5(const File& file) {
    return superblockOf(file).has_value();
}

std::vector<Dataset> openHdf5(const SharedFile& file, const OpenOptions& options) {
    // Coordinates are read on other threads, which need the library's lock, so it is not held for that.
    VariableSet set = variablesOfHdf5(file);
    if (std::optional<Dataset> image = imarisImageOf(set, options)) return {std::move(*image)};
    return datasetsOf(std::move(set), options);
}

Format hdf5Format() {
    return {.name = "HDF5",
            .extensions = {"h5", "hdf5", "he5", "nxs", "ims"},
            .recognises = [](const SharedFile& file, std::string_view) { return isHdf5(*file); },
            .open = openHdf5,
            .mayBeSparse = true};
}

}  // namespace texelscope
