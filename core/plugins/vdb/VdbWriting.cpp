#include "core/plugins/vdb/VdbPlugin.h"

#include <openvdb/io/Archive.h>

namespace texelscope {
namespace {

/// A ByteWriter as the buffer of the stream that OpenVDB writes.
class WritingBuffer : public std::streambuf {
public:
    explicit WritingBuffer(const ByteWriter& file) : m_file(&file) {}

private:
    std::streamsize xsputn(const char* text, std::streamsize count) override {
        m_file->write(std::as_bytes(std::span(text, count)));
        return count;
    }

    int_type overflow(int_type letter) override {
        const char byte = traits_type::to_char_type(letter);
        xsputn(&byte, 1);
        return letter;
    }

    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode /*mode*/) override {
        if (from == std::ios::beg || offset != 0)
            m_file->seek(from == std::ios::beg ? offset : m_file->tell() + offset);
        return m_file->tell();
    }

    pos_type seekpos(pos_type offset, std::ios::openmode mode) override {
        return seekoff(offset, std::ios::beg, mode);
    }

    const ByteWriter* m_file;
};

/// OpenVDB's public writers either want a path, or leave out the offsets that let a reader skip a grid.
class SeekableArchive : public openvdb::io::Archive {
public:
    void writeTo(std::ostream& stream, const openvdb::GridCPtrVec& grids) const {
        write(stream, grids, true);
    }
};

openvdb::Coord coordOf(const Index3& index) {
    return {static_cast<int>(index.x), static_cast<int>(index.y), static_cast<int>(index.z)};
}

template <class Grid>
openvdb::GridBase::Ptr filledGrid(const GridToWrite& wanted) {
    using Value = typename Grid::ValueType;
    using Leaf = typename Grid::TreeType::LeafNodeType;
    const auto valueAt = [](Bytes bytes, std::size_t index) {
        Value value{};
        std::ranges::copy(bytes.subspan(index * sizeof value, sizeof value),
                          std::as_writable_bytes(std::span(&value, 1)).begin());
        return value;
    };
    // The library's own factory spares compiling every member of each type of grid.
    const openvdb::GridBase::Ptr grid = openvdb::GridBase::createGrid(Grid::gridType());
    auto& root = static_cast<Grid&>(*grid).tree().root();
    root.setBackground(valueAt(wanted.facts.background, 0), false);
    wanted.makeLeaves(
        [&](const Index3& origin, Bytes values, const std::bitset<leafVoxels>& active) -> std::int64_t {
            if ((active.all() || active.none()) &&
                std::memcmp(values.data(), &values[sizeof(Value)], values.size() - sizeof(Value)) == 0) {
                root.addTile(1, coordOf(origin), valueAt(values, 0), active.all());
                return sizeof(Value);
            }
            Leaf& leaf = *root.touchLeaf(coordOf(origin));
            for (openvdb::Index index = 0; index < leafVoxels; ++index) {
                leaf.setValueOnly(index, valueAt(values, index));
                leaf.setActiveState(index, active[index]);
            }
            return std::ssize(values) + sizeof(Leaf);
        });
    // A reader takes the active box for the image, so opposite corners are activated where it would shrink.
    const openvdb::CoordBBox whole(coordOf(wanted.facts.activeBox.begin),
                                   coordOf(wanted.facts.activeBox.end).offsetBy(-1));
    if (grid->evalActiveVoxelBoundingBox() != whole)
        for (const openvdb::Coord& corner : {whole.min(), whole.max()}) root.setActiveState(corner, true);
    return grid;
}

openvdb::GridBase::Ptr filledGridOfType(const GridToWrite& wanted) {
    const bool isVector = wanted.facts.channels == 3;
    switch (wanted.facts.type) {
    case ScalarType::UInt8: return filledGrid<openvdb::BoolGrid>(wanted);
    case ScalarType::Int32:
        return isVector ? filledGrid<openvdb::Vec3IGrid>(wanted) : filledGrid<openvdb::Int32Grid>(wanted);
    case ScalarType::Int64: return filledGrid<openvdb::Int64Grid>(wanted);
    case ScalarType::Float64:
        return isVector ? filledGrid<openvdb::Vec3DGrid>(wanted) : filledGrid<openvdb::DoubleGrid>(wanted);
    default:
        return isVector ? filledGrid<openvdb::Vec3SGrid>(wanted) : filledGrid<openvdb::FloatGrid>(wanted);
    }
}

void describeGrid(openvdb::GridBase& grid, const GridFacts& facts) {
    openvdb::Mat4d matrix = openvdb::Mat4d::identity();
    for (int column = 0; column < 3; ++column) {
        for (int row = 0; row < 3; ++row) matrix(row, column) = facts.indexToWorld.axes[row][column];
        matrix(3, column) = facts.indexToWorld.origin[column];
    }
    grid.setTransform(openvdb::math::Transform::createLinearTransform(matrix));
    // Only the text of other metadata is known, and a reader would reject these keys as text.
    for (const auto& [key, text] : facts.metadata)
        if (!key.empty() && !key.starts_with("file_") && !key.starts_with("is_"))
            grid.insertMeta(key, openvdb::StringMetadata(text));
    grid.setName(facts.name);
    grid.setGridClass(vdbGridClasses.at(static_cast<std::size_t>(facts.gridClass)));
}

}  // namespace

void writeVdbGrids(std::span<const GridToWrite> grids, const ByteWriter& file) {
    openvdb::initialize();
    openvdb::GridCPtrVec made;
    for (const GridToWrite& wanted : grids) {
        const openvdb::GridBase::Ptr grid = filledGridOfType(wanted);
        describeGrid(*grid, wanted.facts);
        made.push_back(grid);
    }
    WritingBuffer buffer(file);
    std::ostream stream(&buffer);
    stream.exceptions(std::ios::badbit | std::ios::failbit);
    SeekableArchive().writeTo(stream, made);
}

}  // namespace texelscope
