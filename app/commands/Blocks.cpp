#include "app/Console.h"
#include "app/Invocation.h"
#include "core/data/Conversion.h"
#include "core/data/Text.h"
#include "core/data/TypedText.h"
#include "core/engine/Filtered.h"
#include "core/io/zarr/OmeZarrStore.h"

namespace texelscope {
namespace {

struct BlocksInvocation : Invocation {
    std::filesystem::path store;
    Steps steps;
    std::optional<ScalarType> type;
    Index3 size{1024, 1024, 256};
    std::optional<std::int64_t> chosen;

    OmeZarrStore storeOf(const Dataset& result) const {
        if (result.layout.layers * result.layout.faces > 1)
            throw FileError(file.string(),
                            "OME-Zarr has no layers or faces. Pick one with --layer or --face.");
        return {converted(result, type.value_or(result.valueType())), store, true};
    }

    void describe(const ImageRequest& image) const {
        const OmeZarrStore target = storeOf(image.described());
        std::error_code ignored;
        if (exists(store, ignored) && !is_empty(store, ignored))
            throw BadData("it already exists. Choose another name.");
        const Warnings warnings = target.describe();
        printWarnings(store.string(), warnings);
        std::vector<std::size_t> counts(target.levels());
        Table table{{"level", "blocks"}};
        for (std::int64_t level = 0; level < target.levels(); ++level) {
            counts[level] = target.blocksOf(level, size).size();
            table.push_back({std::to_string(level), std::to_string(counts[level])});
        }
        json ? printJson({{"blocks", counts}, {"warnings", warnings}}) : printTable(table);
    }

    void write(Engine& worker, const ImageRequest& image) const {
        if (std::error_code ignored; !exists(store / ".zgroup", ignored))
            throw BadData("it has not been described. Run this without --write first.");
        const ProgressBar progress("Filtering");
        const OmeZarrStore target =
            storeOf(filtered(worker, image.dataset, steps, progress.task(), Wanted::Parts).dataset);
        std::vector<Piece> blocks;
        for (std::int64_t level = 0; level < target.levels(); ++level)
            std::ranges::copy(target.blocksOf(level, size), std::back_inserter(blocks));
        if (*chosen >= std::ssize(blocks))
            throw BadData(fmt::format("it has no block {}. The last is {}.", *chosen, blocks.size() - 1));
        target.write(std::span(blocks).subspan(*chosen, 1), progress.task());
        const std::string backend =
            worker.call([](Pipeline& pipeline, const Task&) { return pipeline.backend().identity().name; });
        json ? printJson({{"backend", backend}})
             : printTable({{std::to_string(*chosen), regionText(blocks[*chosen].region), backend}});
    }

    void run() const {
        ImageRequest image = openImage();
        image.steps = steps;
        namingFile(store.string(), [&] {
            chosen ? withEngine([&](Engine& worker) { write(worker, image); }) : describe(image);
        });
    }
};

}  // namespace

Command blocksCommand() {
    const auto call = std::make_shared<BlocksInvocation>();
    const auto takeSize = [call](const std::string& text) {
        const Real3 size = parsePerAxis(text, "the size", 1);
        if (!std::ranges::all_of(std::array{size.x, size.y, size.z},
                                 [](double side) { return side >= 1 && side <= maxAxisLength; }))
            throw Error(fmt::format("each side should be from 1 to {}.", maxAxisLength));
        call->size = size.as<std::int64_t>();
    };
    return {"blocks", "Filter into an OME-Zarr store a block at a time, so that a cluster can share the work",
            "Without --write it describes the store, and counts the blocks of each level. They are numbered "
            "through all\n"
            "levels, and those of one level must be written before any of the next.\n\n"
            "Example:\n  texelscope blocks big.zarr smooth.zarr gaussian\n  texelscope blocks big.zarr "
            "smooth.zarr gaussian --write 0",
            call->withSharedOptions({
                call->fileArgument("IN"),
                {.name = "STORE",
                 .help = "The folder to write",
                 .take = [call](const std::string& text) { call->store = text; },
                 .required = true},
                {.name = "STEP",
                 .help = "One or more, as for filter",
                 .take = [call](const std::string& text) { call->steps.push_back(Step::parse(text)); },
                 .required = true,
                 .repeats = true},
                {"--write", "N", "Write this block, counted from 0",
                 [call](const std::string& text) { call->chosen = parseCount(text, "the block"); }},
                {"--block", "XxYxZ",
                 "The size of a block, which grows to whole chunks. By default 1024x1024x256", takeSize},
                {"--type", "TYPE", "The store's type. Values round and saturate",
                 [call](const std::string& text) { call->type = parseScalarType(text); }},
            }),
            [call] { call->run(); }};
}

}  // namespace texelscope
