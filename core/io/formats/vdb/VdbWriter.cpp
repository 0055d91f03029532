#include "core/base/HostBudget.h"
#include "core/data/VisitScalar.h"
#include "core/data/sources/Conversion.h"
#include "core/data/sources/Pieces.h"
#include "core/data/sources/WorldComponents.h"
#include "core/io/LossWarnings.h"
#include "core/io/formats/vdb/Vdb.h"
#include "core/io/sparse/GridDataset.h"
#include "core/io/store/Output.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

/// The dataset's header, if its values still mean what those of the grid did.
const GridHeader* unchangedGridOf(const Dataset& dataset) {
    const GridHeader* const header = gridHeaderOf(dataset);
    return header != nullptr && !dataset.isFiltered &&
                   header->layout.image.channels == dataset.layout.image.channels
               ? header
               : nullptr;
}

/// The original grid's background in the dataset's type, times a sign.
VoxelBytes backgroundFor(const Dataset& dataset, double sign) {
    VoxelBytes bytes{};
    const GridHeader* const header = unchangedGridOf(dataset);
    for (std::int64_t channel = 0; header != nullptr && channel < dataset.layout.image.channels; ++channel) {
        const double value = backgroundOf(header->grid.facts)[channel];
        visitScalar(dataset.layout.image.type, [&]<class T>() {
            if (!std::is_integral_v<T> || std::abs(value) < 0x1p31)
                storeScalar<T>(bytes.data(), channel, static_cast<Arithmetic<T>>(sign * value));
        });
    }
    return bytes;
}

GridFacts factsToWrite(const Dataset& dataset, const std::string& name) {
    const ImageShape& shape = dataset.layout.image;
    const Geometry& geometry = dataset.geometry;
    GridFacts facts{.name = name,
                    .type = shape.type,
                    .channels = shape.channels,
                    .isMask = shape.type == ScalarType::UInt8,
                    .background = backgroundFor(dataset, 1),
                    .activeBox = shape.region()};
    for (int axis = 0; axis < 3; ++axis)
        facts.indexToWorld.axes[axis] = geometry.direction[axis] * geometry.spacing[axis];
    // Grids of one file are often read by index together, so a voxel that has kept its place keeps its index.
    if (const GridHeader* const header = gridHeaderOf(dataset);
        header != nullptr && header->geometry.spacing == geometry.spacing && !dataset.isMoved) {
        const Real3 index = header->grid.facts.indexToWorld.inverted()(geometry.origin);
        if (lengthOf(index) < 0x1p30)
            facts.activeBox =
                shape.region().shifted({std::llround(index.x), std::llround(index.y), std::llround(index.z)});
    }
    facts.indexToWorld.origin = geometry.origin - facts.indexToWorld.step(facts.activeBox.begin.as<double>());
    if (const GridHeader* const header = unchangedGridOf(dataset)) {
        facts.gridClass = header->grid.facts.gridClass;
        if (dataset.provenance && dataset.provenance->format.starts_with("OpenVDB"))
            facts.metadata = header->grid.facts.metadata;
    }
    for (const MetadataEntry& entry : dataset.metadata)
        if (entry.portable) facts.metadata.emplace_back(entry.key, entry.value);
    return facts;
}

/// Cuts a dataset into leaves. A voxel is active unless it has the background value, or in a level set its
/// negative.
class LeafCutter {
public:
    LeafCutter(const Dataset& dataset, const GridFacts& facts)
        : m_dataset(&dataset), m_facts(&facts),
          m_inside(backgroundFor(dataset, facts.gridClass == GridFacts::Class::LevelSet ? -1 : 1)) {}

    void putAll(const GridToWrite::PutLeaf& put, const Task& task) const {
        const Region& box = m_facts->activeBox;
        const Index3 leaf{leafSide, leafSide, leafSide};
        const Index3 first{box.begin.x & -leafSide, box.begin.y & -leafSide, box.begin.z & -leafSide};
        std::vector<Piece> pieces;
        for (const Region& brick : splitIntoTiles({first, box.end}, brickFor(*m_dataset, 0, leaf)))
            pieces.push_back({{}, brick.intersected(box).within(box)});
        std::int64_t held = 0;
        readPieces(*m_dataset, pieces, task, [&](const Piece& piece, const HostBuffer& texels) {
            const Region brick = piece.region.shifted(box.begin);
            for (const Region& part :
                 splitIntoTiles(brick.shifted(Index3() - first).rounded(leaf).shifted(first), leaf))
                held += putLeaf(part, brick, texels.bytes(), put);
            requireHostMemory(held, "a VDB grid must be whole in memory to be written");
            task.report(&piece - pieces.data() + 1, std::ssize(pieces));
            return true;
        });
    }

private:
    std::int64_t putLeaf(const Region& leaf, const Region& brick, Bytes texels,
                         const GridToWrite::PutLeaf& put) const {
        const std::int64_t bytes = m_facts->voxelBytes();
        std::array<std::byte, leafVoxels * sizeof(VoxelBytes)>
            values;  // NOLINT(*-member-init): each voxel is set below.
        std::bitset<leafVoxels> active;
        bool isBackground = true;
        const Region part = leaf.intersected(brick);
        for (std::int64_t index = 0; index < leafVoxels; ++index) {
            const Index3 voxel = leaf.begin + childPlace(index, leafSide);
            const bool isInside = part == leaf || part.contains(Region::texel(voxel));
            const std::byte* const value =
                isInside ? &texels[brick.offsetOf(voxel) * bytes] : m_facts->background.data();
            std::memcpy(&values.at(index * bytes), value, bytes);
            if (std::memcmp(value, m_facts->background.data(), bytes) == 0) continue;
            isBackground = false;
            active[index] = std::memcmp(value, m_inside.data(), bytes) != 0;
        }
        return isBackground ? 0 : put(leaf.begin, std::span(values).first(leafVoxels * bytes), active);
    }

    const Dataset* m_dataset;
    const GridFacts* m_facts;
    VoxelBytes m_inside;
};

/// The dataset with values that a grid can hold.
Dataset asGridValues(const Dataset& dataset, Warnings& warnings) {
    const ImageShape& shape = dataset.layout.image;
    if (dataset.kind == ValueKind::Mask && shape.channels == 1) return converted(dataset, ScalarType::UInt8);
    if (shape.type == ScalarType::UInt8) {
        const ScalarType wider = dataset.kind == ValueKind::Labels ? ScalarType::Int32 : ScalarType::Float32;
        warnings.push_back(
            {WarningKind::Converted,
             fmt::format("This format cannot hold uint8, so the values were widened to {}.", nameOf(wider))});
        return converted(dataset, wider);
    }
    if (shape.channels == 3 && shape.type == ScalarType::Int64)
        throw BadData("a VDB grid cannot hold vectors of int64. Choose a type with --type.");
    const std::optional<Dataset> turned = withWorldComponents(dataset);
    if (turned) warnings.push_back({WarningKind::Converted, std::string(turnedComponentsNotice)});
    return turned.value_or(dataset);
}

}  // namespace

std::vector<std::string> gridNamesOf(std::span<const Dataset> datasets) {
    std::vector<std::string> names;
    for (const Dataset& dataset : datasets) {
        // Renderers look for these names, so they replace one that is only a file's.
        const bool isFileName = datasets.size() == 1 && gridHeaderOf(dataset) == nullptr &&
                                dataset.name.find_first_of(".: ") != std::string::npos;
        const char* const usual = dataset.layout.image.channels == 1 ? "density" : "velocity";
        names.push_back(isFileName ? usual : dataset.name.substr(0, dataset.name.find(" › ")));
    }
    return names;
}

Warnings writeVdb(std::span<const Dataset> datasets, Output& output) {
    Warnings warnings;
    std::vector<GridToWrite> grids;
    const std::vector<std::string> names = gridNamesOf(datasets);
    for (const Dataset& given : datasets) {
        const Dataset dataset = asGridValues(given, warnings);
        const GridFacts facts = factsToWrite(dataset, names[grids.size()]);
        grids.push_back({facts, [dataset, facts, &output](const GridToWrite::PutLeaf& put) {
                             LeafCutter(dataset, facts).putAll(put, output.task());
                         }});
        addDistinct(warnings,
                    lossWarnings(
                        dataset, "OpenVDB",
                        {.direction = true, .origin = true, .channelNames = gridHeaderOf(dataset) != nullptr},
                        guessedStepOf(dataset)));
    }
    const ByteWriter writer{[&](Bytes bytes) { output.write(bytes); }, [&] { return output.size(); },
                            [&](std::int64_t offset) { output.seek(offset); }};
    runVdbLibrary([&] { vdbLibrary().write(grids, writer); });
    return warnings;
}

}  // namespace texelscope
