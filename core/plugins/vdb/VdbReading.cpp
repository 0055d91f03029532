#include "core/plugins/vdb/VdbPlugin.h"
#include "core/plugins/vdb/VdbTree.h"

namespace texelscope {
namespace {

std::string nextName(VdbStream& in) {
    in.endOfCounted();
    return openvdb::readString(in);
}

/// Reads metadata as texts. Types that have no text, such as the index for delayed loading, are left out.
std::map<std::string, std::string> nextMetadata(VdbStream& in) {
    std::map<std::string, std::string> texts;
    for (auto left = in.next<std::uint32_t>(); left > 0; --left) {
        const std::string name = nextName(in);
        const std::string type = nextName(in);
        const std::int64_t end = in.endOfCounted();
        if (type == "bool") {
            texts[name] = in.at<char>(end - 1) != 0 ? "true" : "false";
        } else if (!type.starts_with("__") && openvdb::Metadata::isRegisteredType(type)) {
            const openvdb::Metadata::Ptr value = openvdb::Metadata::createMetadata(type);
            value->read(in);
            texts[name] = value->str();
        }
        in.moveTo(end);
    }
    return texts;
}

void placeInWorld(GridFacts& facts, const openvdb::math::Transform& transform) {
    const auto fromVdb = [](const openvdb::Vec3d& vector) {
        return Real3{vector.x(), vector.y(), vector.z()};
    };
    facts.isFrustum = !transform.isLinear();
    const Real3 centre =
        facts.isFrustum ? (facts.activeBox.begin + facts.activeBox.end).as<double>() / 2 : Real3();
    const openvdb::Vec3d at(centre.x, centre.y, centre.z);
    for (int axis = 0; axis < 3; ++axis) {
        openvdb::Vec3d unit(0);
        unit[axis] = 1;
        facts.indexToWorld.axes[axis] = fromVdb(transform.baseMap()->applyJacobian(unit, at));
    }
    facts.indexToWorld.origin = fromVdb(transform.indexToWorld(at)) - facts.indexToWorld.step(centre);
}

/// A stored tree, with the function that walks it.
struct OpenedTree {
    SparseGrid grid;
    std::function<WalkedTree(const std::function<void()>& checkpoint)> walk;
};

template <class T>
OpenedTree openTreeOf(const StoredTree& stored, ScalarType type) {
    OpenedTree opened;
    opened.walk = [stored](const std::function<void()>& checkpoint) {
        return VdbTreeReader<T>(stored).walk(checkpoint);
    };
    opened.grid = {.facts = {.type = type,
                             .channels = static_cast<std::int64_t>(sizeof(T)) / bytesOf(type),
                             .isMask = type == ScalarType::UInt8,
                             .background = VdbTreeReader<T>(stored).background(),
                             .activeBox = VdbTreeReader<T>(stored).activeBox()},
                   .readTree = [walk = opened.walk](
                                   const std::function<void()>& checkpoint) { return walk(checkpoint).tree; },
                   .readLeaves =
                       [stored](std::span<const SparseTree::Leaf> leaves, const SparseGrid::TakeLeaf& take) {
                           VdbTreeReader<T>(stored).readLeaves(leaves, take);
                       }};
    return opened;
}

/// A tree of a type without numbers gets no channels and no functions. The box comes from the tree, since a
/// writer may keep the stale one in the metadata of the grid that it has read.
OpenedTree openTree(StoredTree stored, const std::string& type) {
    stored.isTopologyOnly = type == "mask";
    if (type == "float") return openTreeOf<float>(stored, ScalarType::Float32);
    if (type == "double") return openTreeOf<double>(stored, ScalarType::Float64);
    if (type == "half") return openTreeOf<openvdb::math::half>(stored, ScalarType::Float16);
    if (type == "int32") return openTreeOf<std::int32_t>(stored, ScalarType::Int32);
    if (type == "int64") return openTreeOf<std::int64_t>(stored, ScalarType::Int64);
    if (type == "vec3s") return openTreeOf<openvdb::Vec3s>(stored, ScalarType::Float32);
    if (type == "vec3d") return openTreeOf<openvdb::Vec3d>(stored, ScalarType::Float64);
    if (type == "vec3i") return openTreeOf<openvdb::Vec3i>(stored, ScalarType::Int32);
    if (type == "bool" || type == "mask") return openTreeOf<std::int8_t>(stored, ScalarType::UInt8);
    return {};
}

class VdbArchive {
public:
    explicit VdbArchive(const ByteReader& file)
        : m_file(file), m_in(file, sizeof(std::int64_t)), m_version(m_in.next<std::uint32_t>()) {
        constexpr std::int64_t uuidLength = 36;
        constexpr std::uint32_t newestVersion = 225;
        if (m_version < openvdb::OPENVDB_FILE_VERSION_NODE_MASK_COMPRESSION || m_version > newestVersion)
            throw std::runtime_error("its file version is " + std::to_string(m_version) +
                                     ", and only 222 to 225 are read");
        m_in.next<std::array<std::uint32_t, 2>>();  // The version of the library that wrote it.
        m_hasOffsets = m_in.next<char>() != 0;
        m_in.moveTo(m_in.position() + uuidLength);
        openvdb::io::setVersion(m_in, {}, m_version);
        m_fileMetadata = nextMetadata(m_in);
    }

    std::vector<SparseGrid> grids() {
        std::vector<SparseGrid> all;
        for (auto left = m_in.next<std::int32_t>(); left > 0; --left) all.push_back(nextGrid());
        return all;
    }

private:
    SparseGrid nextGrid() {
        const std::string uniqueName = nextName(m_in);
        const std::string treeType = nextName(m_in);
        const std::string parent = nextName(m_in);
        const std::int64_t end = m_in.next<std::array<std::int64_t, 3>>().back();
        const auto compression = m_in.next<std::uint32_t>();
        std::map<std::string, std::string> metadata = nextMetadata(m_in);
        openvdb::math::Transform transform;
        m_in.endOfCounted();
        transform.read(m_in);

        // The type reads as in "Tree_float_5_4_3_HalfFloat". An instance shares the tree of an earlier grid.
        const std::size_t start = treeType.find('_') + 1;
        const std::string type = treeType.substr(start, treeType.find("_5_4_3") - start);
        if (!parent.empty() && !m_trees.contains(parent))
            throw std::runtime_error("a grid is an instance of one that is missing");
        const OpenedTree tree = m_trees[uniqueName] =
            parent.empty() ? openTree({m_file, m_version, m_in.position(), compression,
                                       treeType.ends_with("_HalfFloat")},
                                      type)
                           : m_trees[parent];
        SparseGrid grid = tree.grid;
        const bool mustFindEnd = !m_hasOffsets && parent.empty();
        if (mustFindEnd && !tree.walk)
            throw std::runtime_error("it was written as a stream, and has a grid of the type " + type);
        if (mustFindEnd) m_in.moveTo(tree.walk([] {}).end);
        if (m_hasOffsets && end < m_in.position()) throw std::runtime_error("a grid ends before it begins");
        if (m_hasOffsets) m_in.moveTo(end);

        GridFacts& facts = grid.facts;
        facts.name = uniqueName.substr(0, uniqueName.find('\x1e'));
        facts.typeName = type;
        placeInWorld(facts, transform);
        describe(facts, std::move(metadata));
        return grid;
    }

    void describe(GridFacts& facts, std::map<std::string, std::string> metadata) const {
        facts.gridClass = static_cast<GridFacts::Class>(
            std::ranges::find(vdbGridClasses, openvdb::GridBase::stringToGridClass(metadata["class"])) -
            vdbGridClasses.begin());
        std::erase_if(metadata, [](const auto& entry) {
            return entry.second.empty() || entry.first.starts_with("file_bbox");
        });
        metadata.insert(m_fileMetadata.begin(), m_fileMetadata.end());
        facts.metadata.assign(metadata.begin(), metadata.end());
    }

    ByteReader m_file;
    VdbStream m_in;
    std::uint32_t m_version;
    bool m_hasOffsets = false;
    std::map<std::string, std::string> m_fileMetadata;
    std::map<std::string, OpenedTree> m_trees;
};

}  // namespace

std::vector<SparseGrid> readVdbGrids(const ByteReader& file) {
    openvdb::initialize();
    return VdbArchive(file).grids();
}

extern "C" const VdbLibrary texelscopeVdbLibrary{readVdbGrids, writeVdbGrids};

}  // namespace texelscope
