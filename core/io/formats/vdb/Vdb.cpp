#include "core/io/formats/vdb/Vdb.h"

#include "core/base/Plugin.h"
#include "core/io/formats/Formats.h"
#include "core/io/sparse/GridDataset.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

std::vector<Dataset> openVdb(const SharedFile& file, const OpenOptions& /*options*/) {
    std::vector<SparseGrid> grids;
    runVdbLibrary([&] { grids = vdbLibrary().open(byteReaderOf(file)); });
    for (SparseGrid& grid : grids) {
        grid.readTree = [read = grid.readTree](const std::function<void()>& checkpoint) {
            SparseTree tree;
            runVdbLibrary([&] { tree = read(checkpoint); });
            return tree;
        };
        grid.readLeaves = [read = grid.readLeaves](std::span<const SparseTree::Leaf> leaves,
                                                   const SparseGrid::TakeLeaf& take) {
            runVdbLibrary([&] { read(leaves, take); });
        };
    }
    return datasetsOfGrids(grids);
}

std::string objectionOfVdb(const Layout& layout) {
    if (layout.frames * layout.layers * layout.faces > 1)
        return "a VDB file holds one moment of one volume. Pick one with --frame, --layer or --face.";
    if (layout.image.channels != 1 && layout.image.channels != 3)
        return "a VDB grid has one channel or three. Pick them with --channels.";
    return {};
}

}  // namespace

const VdbLibrary& vdbLibrary() {
    return *static_cast<const VdbLibrary*>(pluginSymbol("vdb", vdbLibrarySymbol));
}

void runVdbLibrary(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw BadData(fmt::format("OpenVDB cannot use it ({}).", error.what()));
    }
}

Format vdbFormat() {
    using namespace std::string_view_literals;
    return {.name = "OpenVDB",
            .extensions = {"vdb"},
            .recognises = [](const SharedFile&,
                             std::string_view head) { return head.starts_with(" BDV\0\0\0\0"sv); },
            .open = openVdb,
            .writer =
                Writer{.extensions = {"vdb"},
                       .holdsType =
                           [](ScalarType type) {
                               return type == ScalarType::UInt8 ||
                                      (bytesOf(type) >= 4 && traitsOf(type).kind != ScalarKind::Unsigned);
                           },
                       .objection = objectionOfVdb,
                       .writeSeveral = writeVdb,
                       .statesEvenSpacing = true,
                       .datasetNames = gridNamesOf},
            .mayBeSparse = true};
}

}  // namespace texelscope
