#include "core/io/hdf5/Hdf5Array.h"

#include <fmt/format.h>

#include <cstring>
#include <map>

#include "core/io/arrays/Codecs.h"

namespace texelscope {
namespace {

using Hdf5Shape = std::vector<hsize_t>;

/// Sets the array's type and byte order, and returns how many scalars an element has: 0 if it is not a
/// number.
int applyHdf5Type(ChunkedArray& array, hid_t type) {
    const H5T_class_t kind = H5Tget_class(type);
    if (kind == H5T_ENUM) return applyHdf5Type(array, Hdf5Handle(H5Tget_super(type)));
    if (kind == H5T_COMPOUND && H5Tget_nmembers(type) == 2) {
        const Hdf5Handle first(H5Tget_member_type(type, 0));
        const bool isPair = H5Tequal(first, Hdf5Handle(H5Tget_member_type(type, 1))) > 0 &&
                            H5Tget_size(type) == 2 * H5Tget_size(first);
        return isPair && H5Tget_class(first) == H5T_FLOAT ? 2 * applyHdf5Type(array, first) : 0;
    }
    if (kind != H5T_FLOAT && kind != H5T_INTEGER) return 0;
    const ScalarKind integer = H5Tget_sign(type) == H5T_SGN_NONE ? ScalarKind::Unsigned : ScalarKind::Signed;
    const std::optional<ScalarType> scalar =
        scalarTypeOf(kind == H5T_FLOAT ? ScalarKind::Float : integer, static_cast<int>(H5Tget_size(type)));
    if (!scalar || H5Tget_precision(type) != 8 * H5Tget_size(type) ||
        (scalar == ScalarType::Float16 && H5Tget_ebias(type) != 15))
        throw BadData(
            fmt::format("its numbers of {} bits are not of a supported kind.", H5Tget_precision(type)));
    array.type = *scalar;
    array.bigEndian = H5Tget_order(type) == H5T_ORDER_BE;
    return 1;
}

/// The library would wait for ever on a pipe, and gives zeros for a file that is missing or short.
void requireItsOtherFiles(const File& file, hid_t creation, std::int64_t bytes) {
    std::array<char, 4096> name{};
    for (int index = 0; index < H5Pget_external_count(creation); ++index) {
        off_t offset = 0;
        hsize_t size = 0;
        checkedHdf5(H5Pget_external(creation, index, name.size() - 1, name.data(), &offset, &size));
        requireOrdinaryFile(file, name.data());
        const auto share = static_cast<std::int64_t>(std::min<hsize_t>(size, bytes));
        openDataFile(file, name.data())->require(offset, share, "the texels");
        bytes -= share;
    }
    std::size_t sources = 0;
    if (H5Pget_layout(creation) == H5D_VIRTUAL) checkedHdf5(H5Pget_virtual_count(creation, &sources));
    for (std::size_t index = 0; index < sources; ++index) {
        checkedHdf5(H5Pget_virtual_filename(creation, index, name.data(), name.size() - 1));
        if (std::string_view(name.data()) != ".") requireOrdinaryFile(file, name.data());
    }
}

/// A pipeline that is run here, on many threads at once, and not by the library under its lock.
struct OwnFilters {
    bool shuffled = false;
    Codec codec = Codec::Deflate;
    /// The codec's bit in a chunk's mask of filters that were skipped.
    unsigned bit = 0;
};

std::optional<OwnFilters> ownFiltersOf(hid_t creation) {
    static const std::map<H5Z_filter_t, Codec> codecs{{H5Z_FILTER_DEFLATE, Codec::Deflate},
                                                      {307, Codec::Bzip2},
                                                      {32000, Codec::Lzf},
                                                      {32001, Codec::Blosc},
                                                      {32015, Codec::Zstandard}};
    std::vector<H5Z_filter_t> filters;
    std::string missing;
    for (int index = 0; index < H5Pget_nfilters(creation); ++index) {
        std::array<char, 64> name{};
        std::size_t values = 0;
        filters.push_back(H5Pget_filter2(creation, index, nullptr, &values, nullptr, name.size() - 1,
                                         name.data(), nullptr));
        if (filters.back() >= H5Z_FILTER_RESERVED)
            missing = fmt::format("{} ({})", name.data(), filters.back());
    }
    const bool shuffled = filters.size() == 2 && filters.front() == H5Z_FILTER_SHUFFLE;
    if ((filters.size() == 1 || shuffled) && codecs.contains(filters.back()))
        return OwnFilters{shuffled, codecs.at(filters.back()), shuffled ? 2U : 1U};
    if (!missing.empty())
        throw BadData(
            fmt::format("its filter {} is not supported here. Repack it with h5repack -f GZIP=4.", missing));
    return std::nullopt;
}

class Hdf5ChunkReader {
public:
    Hdf5ChunkReader(const SharedFile& file, const std::string& name, Hdf5Shape shape, Hdf5Shape chunk,
                    std::optional<OwnFilters> filters)
        : m_dataset(file, name), m_type(H5Dget_type(m_dataset)),
          m_elementBytes(static_cast<int>(H5Tget_size(m_type))), m_shape(std::move(shape)),
          m_chunk(std::move(chunk)), m_filters(filters) {}

    void read(const Shape& place, WritableBytes out) const {
        Hdf5Shape corner(m_shape.size());
        for (std::size_t axis = 0; axis < corner.size(); ++axis) corner[axis] = place[axis] * m_chunk[axis];
        if (out.size() !=
            static_cast<std::size_t>(productOf({m_chunk.begin(), m_chunk.end()}) * m_elementBytes))
            failAsChanged();
        if (!m_filters || !readPacked(corner, out)) readThroughLibrary(corner, out);
    }

private:
    /// Returns false for a chunk that was never written.
    bool readPacked(const Hdf5Shape& corner, WritableBytes out) const {
        auto lock = lockHdf5();
        hsize_t size = 0;
        if (H5Dget_chunk_storage_size(m_dataset, corner.data(), &size) < 0 || size == 0) return false;
        if (size > (2 * out.size()) + 4096) throw BadData("its index of chunks is damaged.");
        std::vector<std::byte> packed(size);
        std::uint32_t skipped = 0;
        checkedHdf5(H5Dread_chunk(m_dataset, H5P_DEFAULT, corner.data(), &skipped, packed.data()));
        lock.unlock();

        std::vector<std::byte> shuffled(m_filters->shuffled && (skipped & 1U) == 0 ? out.size() : 0);
        const WritableBytes plain = shuffled.empty() ? out : std::span(shuffled);
        if ((skipped & m_filters->bit) != 0 && size == plain.size())
            std::ranges::copy(packed, plain.begin());
        else
            decompress(m_filters->codec, packed, plain);
        if (!shuffled.empty()) unshuffle(shuffled, m_elementBytes, out);
        return true;
    }

    void readThroughLibrary(const Hdf5Shape& corner, WritableBytes out) const {
        Hdf5Shape count(corner.size());
        for (std::size_t axis = 0; axis < count.size(); ++axis)
            count[axis] = std::min(m_chunk[axis], m_shape[axis] - corner[axis]);
        std::ranges::fill(out, std::byte{0});  // A dataset may ask that what was never written is left alone.
        const auto lock = lockHdf5();
        const Hdf5Handle inFile(H5Dget_space(m_dataset));
        const Hdf5Handle inMemory(
            H5Screate_simple(static_cast<int>(m_chunk.size()), m_chunk.data(), nullptr));
        if (std::cmp_not_equal(H5Sget_simple_extent_ndims(inFile), corner.size())) failAsChanged();
        checkedHdf5(
            H5Sselect_hyperslab(inFile, H5S_SELECT_SET, corner.data(), nullptr, count.data(), nullptr));
        checkedHdf5(H5Sselect_hyperslab(inMemory, H5S_SELECT_SET, Hdf5Shape(count.size()).data(), nullptr,
                                        count.data(), nullptr));
        checkedHdf5(H5Dread(m_dataset, m_type, inMemory, inFile, H5P_DEFAULT, out.data()));
    }

    Hdf5Object m_dataset;
    Hdf5Handle m_type;
    int m_elementBytes;
    Hdf5Shape m_shape;
    Hdf5Shape m_chunk;
    std::optional<OwnFilters> m_filters;
};

bool isInItsOwnFile(const Hdf5Object& dataset) {
    std::array<char, 4096> name{};
    H5Fget_name(dataset, name.data(), name.size() - 1);
    return dataset.file()->path() == name.data();
}

}  // namespace

std::optional<ChunkedArray> arrayOf(const Hdf5Object& dataset, const std::string& name) {
    ChunkedArray array;
    const int parts = applyHdf5Type(array, Hdf5Handle(H5Dget_type(dataset)));
    if (parts == 0) return std::nullopt;
    const Hdf5Handle creation(H5Dget_create_plist(dataset));
    requireItsOtherFiles(*dataset.file(), creation, 0);
    const Hdf5Handle space(H5Dget_space(dataset));
    Hdf5Shape shape(checkedHdf5(H5Sget_simple_extent_ndims(space)));
    H5Sget_simple_extent_dims(space, shape.data(), nullptr);
    array.shape.assign(shape.begin(), shape.end());
    if (parts > 1) array.shape.push_back(parts);
    requireItsOtherFiles(*dataset.file(), creation,
                         checkedProduct(productOf(array.shape), bytesOf(array.type)));

    const H5D_layout_t layout = H5Pget_layout(creation);
    const bool isOneRun =
        layout == H5D_CONTIGUOUS && H5Pget_external_count(creation) == 0 && H5Dget_storage_size(dataset) > 0;
    if (isOneRun && isInItsOwnFile(dataset))
        return ChunkedArray::inPlace(dataset.file(), static_cast<std::int64_t>(H5Dget_offset(dataset)),
                                     array.shape, array.type, array.bigEndian);

    array.chunk = ChunkedArray::runsOf(array.shape, array.type);
    Hdf5Shape chunk(array.chunk.begin(), array.chunk.begin() + std::ssize(shape));
    if (layout == H5D_CHUNKED)
        checkedHdf5(H5Pget_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
    std::ranges::copy(chunk, array.chunk.begin());
    array.open = [=, file = dataset.file(), filters = ownFiltersOf(creation)]() -> ChunkedArray::ReadChunk {
        file->stamp().requireOf(file->path());  // The library opens it by its name.
        const auto lock = lockHdf5();
        return std::bind_front(&Hdf5ChunkReader::read,
                               std::make_shared<const Hdf5ChunkReader>(file, name, shape, chunk, filters));
    };
    return array;
}

}  // namespace texelscope
