#include "core/io/formats/hdf5/Hdf5Array.h"

#include <fmt/format.h>

#include <map>

#include "core/base/Text.h"
#include "core/io/arrays/ChunkCoding.h"
#include "core/io/formats/hdf5/OtherFiles.h"

namespace texelscope {
namespace {

using Hdf5Shape = std::vector<hsize_t>;

Hdf5Shape shapeOfHdf5(hid_t dataset) {
    const Hdf5Handle space(H5Dget_space(dataset));
    Hdf5Shape shape(checkedHdf5(H5Sget_simple_extent_ndims(space)));
    H5Sget_simple_extent_dims(space, shape.data(), nullptr);
    return shape;
}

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

/// The filters, if they can all be undone here, on many threads at once, and not by the library under its
/// lock.
std::optional<ChunkCoding> ownFiltersOf(hid_t creation, std::size_t elementBytes) {
    constexpr H5Z_filter_t bitshuffle = 32008;
    constexpr unsigned bitshuffleWithLz4 = 2;
    static const std::map<H5Z_filter_t, Codec> codecs{{H5Z_FILTER_DEFLATE, Codec::Deflate},
                                                      {307, Codec::Bzip2},
                                                      {32000, Codec::Lzf},
                                                      {32001, Codec::Blosc},
                                                      {32004, Codec::Hdf5Lz4},
                                                      {32015, Codec::Zstandard}};
    ChunkCoding coding;
    std::string foreign;
    const int count = H5Pget_nfilters(creation);
    for (int index = 0; index < count; ++index) {
        std::array<char, 64> name{};
        std::array<unsigned, 8> settings{};
        std::size_t given = settings.size();
        const H5Z_filter_t filter = H5Pget_filter2(creation, index, nullptr, &given, settings.data(),
                                                   name.size() - 1, name.data(), nullptr);
        if (filter >= H5Z_FILTER_RESERVED)
            foreign = fmt::format("{} ({})", splitAt(name.data(), ";").front(), filter);
        failureOf([&] {
            if (filter == H5Z_FILTER_SHUFFLE) coding.addShuffle(elementBytes);
            if (filter == H5Z_FILTER_FLETCHER32) coding.addChecksum(Checksum::Fletcher32);
            if (codecs.contains(filter)) coding.addCompressor(codecs.at(filter));
            if (filter == bitshuffle && settings[4] == bitshuffleWithLz4)
                coding.addCompressor(Codec::BitshuffleLz4, elementBytes);
        });
    }
    if (count > 0 && std::cmp_equal(coding.steps(), count)) return coding;
    if (!foreign.empty())
        throw BadData(
            fmt::format("its filter {} is not supported here. Repack it with h5repack -f GZIP=4.", foreign));
    return std::nullopt;
}

/// What is known of a dataset once its file has been closed again.
struct Hdf5Storage {
    /// Throws if the file has changed, since the library opens files by name. A live file changes all the
    /// time, but only grows.
    void requireUnchanged() const {
        const FileStamp now = FileStamp::of(file->path());
        if (!isLive || now.size < file->size()) file->stamp().requireSame(now, file->path());
    }

    SharedFile file;
    bool isLive;
    OtherFiles others;
    std::string name;
    Hdf5Shape shape;
    Hdf5Shape chunk;
    std::optional<ChunkCoding> filters;
};

class Hdf5ChunkReader {
public:
    explicit Hdf5ChunkReader(std::shared_ptr<const Hdf5Storage> storage)
        : m_storage(std::move(storage)), m_dataset(m_storage->file, m_storage->name, m_storage->isLive),
          m_type(H5Dget_type(m_dataset)), m_elementBytes(static_cast<int>(H5Tget_size(m_type))) {
        const Hdf5Shape now = shapeOfHdf5(m_dataset);
        if (!std::ranges::equal(now, m_storage->shape, std::greater_equal())) failAsChanged();
    }

    void read(const Shape& place, WritableBytes out) const {
        const Hdf5Shape& chunk = m_storage->chunk;
        Hdf5Shape corner(chunk.size());
        for (std::size_t axis = 0; axis < corner.size(); ++axis) corner[axis] = place[axis] * chunk[axis];
        if (out.size() != static_cast<std::size_t>(productOf({chunk.begin(), chunk.end()}) * m_elementBytes))
            failAsChanged();
        if (!m_storage->filters || !readPacked(corner, out)) readThroughLibrary(corner, out);
    }

private:
    /// Reads a chunk's stored bytes and decodes them. Returns false for a chunk that was never written.
    bool readPacked(const Hdf5Shape& corner, WritableBytes out) const {
        auto lock = lockHdf5();
        hsize_t size = 0;
        if (H5Dget_chunk_storage_size(m_dataset, corner.data(), &size) < 0 || size == 0) return false;
        if (size > (2 * out.size()) + 4096) throw BadData("its index of chunks is damaged.");
        std::vector<std::byte> packed(size);
        std::uint32_t skipped = 0;
        checkedHdf5(H5Dread_chunk(m_dataset, H5P_DEFAULT, corner.data(), &skipped, packed.data()));
        lock.unlock();

        m_storage->filters->decode(packed, out, skipped);
        return true;
    }

    void readThroughLibrary(const Hdf5Shape& corner, WritableBytes out) const {
        const Hdf5Shape& chunk = m_storage->chunk;
        Hdf5Shape count(corner.size());
        for (std::size_t axis = 0; axis < count.size(); ++axis)
            count[axis] = std::min(chunk[axis], m_storage->shape[axis] - corner[axis]);
        std::ranges::fill(out, std::byte{0});  // A dataset may ask that what was never written is left alone.
        const auto lock = lockHdf5();
        const Hdf5Handle inFile(H5Dget_space(m_dataset));
        const Hdf5Handle inMemory(H5Screate_simple(static_cast<int>(chunk.size()), chunk.data(), nullptr));
        checkedHdf5(
            H5Sselect_hyperslab(inFile, H5S_SELECT_SET, corner.data(), nullptr, count.data(), nullptr));
        checkedHdf5(H5Sselect_hyperslab(inMemory, H5S_SELECT_SET, Hdf5Shape(count.size()).data(), nullptr,
                                        count.data(), nullptr));
        checkedHdf5(H5Dread(m_dataset, m_type, inMemory, inFile, H5P_DEFAULT, out.data()));
    }

    std::shared_ptr<const Hdf5Storage> m_storage;
    Hdf5Object m_dataset;
    Hdf5Handle m_type;
    int m_elementBytes;
};

}  // namespace

std::optional<ChunkedArray> arrayOf(const Hdf5Object& dataset, const std::string& name) {
    ChunkedArray array;
    const int parts = applyHdf5Type(array, Hdf5Handle(H5Dget_type(dataset)));
    // The library opens a virtual dataset's sources to find its shape, so they are checked first.
    OtherFiles others(dataset);
    if (parts == 0) return std::nullopt;
    const Hdf5Shape shape = shapeOfHdf5(dataset);
    array.shape.assign(shape.begin(), shape.end());
    if (parts > 1) array.shape.push_back(parts);

    const Hdf5Handle creation(H5Dget_create_plist(dataset));
    const H5D_layout_t layout = H5Pget_layout(creation);
    const bool isOneRun =
        layout == H5D_CONTIGUOUS && H5Pget_external_count(creation) == 0 && H5Dget_storage_size(dataset) > 0;
    if (isOneRun && !dataset.isLive() && pathOfFileWith(dataset) == dataset.file()->path())
        return ChunkedArray::inPlace(dataset.file(), static_cast<std::int64_t>(H5Dget_offset(dataset)),
                                     array.shape, array.type, array.bigEndian);

    array.chunk = ChunkedArray::runsOf(array.shape, array.type);
    Hdf5Shape chunk(array.chunk.begin(), array.chunk.begin() + std::ssize(shape));
    if (layout == H5D_CHUNKED)
        checkedHdf5(H5Pget_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
    std::ranges::copy(chunk, array.chunk.begin());
    const auto storage = std::make_shared<const Hdf5Storage>(
        Hdf5Storage{dataset.file(), dataset.isLive(), std::move(others), name, shape, chunk,
                    ownFiltersOf(creation, static_cast<std::size_t>(parts) * bytesOf(array.type))});
    array.open = [storage]() -> ChunkedArray::ReadChunk {
        const auto lock = lockHdf5();
        return std::bind_front(&Hdf5ChunkReader::read, std::make_shared<const Hdf5ChunkReader>(storage));
    };
    array.requireUnchanged = [storage] {
        storage->requireUnchanged();
        storage->others.requireUnchanged();
    };
    return array;
}

}  // namespace texelscope
