#include "core/engine/meshes/MeshExport.h"

#include "core/engine/Engine.h"
#include "core/engine/analysis/Statistics.h"
#include "core/engine/meshes/Extraction.h"
#include "core/engine/meshes/Fairing.h"
#include "core/engine/meshes/MeshPieces.h"
#include "core/engine/meshes/Simplifying.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

namespace texelscope {
namespace {

/// Books memory on the worker thread, which can evict images to make room.
Booking bookBesideMesh(Engine& engine, const Mesh& mesh, std::int64_t bytes, const Task& task) {
    return engine.call([&](DeviceContext& context,
                           const Task&) { return bookForMesh(*context.ledger(), bytes, mesh.bytes()); },
                       task);
}

[[noreturn]] void refuseEmptyMesh(DeviceContext& context, const ImageRequest& volume, const SurfaceRule& rule,
                                  const Task& task) {
    if (!rule.isIsosurface()) throw BadData("there is no surface, since every texel is background.");
    const ChannelStatistics values = statistics(context, volume, 0, task);
    throw BadData(fmt::format(
        "there is no surface, since no value is {} {}. {}",
        rule.enclosed == Enclosed::Higher ? "above" : "below", rule.level,
        values.finite == 0
            ? "None is finite."
            : fmt::format("The values run from {} to {}.", toText(values.minimum), toText(values.maximum))));
}

FinishedMesh rawMeshOf(DeviceContext& context, const ImageRequest& volume, SurfaceWishes wishes,
                       const Task& task) {
    FinishedMesh result{.rule = SurfaceRule::of(context, volume, wishes, task)};
    const bool isGuess = !result.rule.isIsosurface() && volume.described().kind == ValueKind::Quantity;
    try {
        result.mesh = extractMesh(context, volume, result.rule, task).mesh;
    } catch (const FractionalLabels&) {
        if (!isGuess) throw;
    }
    if (!result.mesh.surfaces.empty()) return result;
    if (!isGuess) refuseEmptyMesh(context, volume, result.rule, task);
    // The sample that looked like labels was not typical.
    wishes.judgesLabels = false;
    return rawMeshOf(context, volume, wishes, task);
}

void refine(Mesh& mesh, const MeshOptions& options, const Task& task) {
    const std::int64_t total = mesh.triangleCount();
    const bool smooths = options.smoothingPasses > 0;
    const bool simplifies = options.keptFraction < 1;
    // The share of the progress that smoothing takes. Simplifying is about as slow as 50 passes.
    const double share = options.smoothingPasses / (options.smoothingPasses + (simplifies ? 50.0 : 0.0));
    std::atomic<std::int64_t> done = 0;
    tbb::parallel_for_each(mesh.surfaces, [&](MeshSurface& surface) {
        const auto own = static_cast<double>(surface.triangles.size());
        std::atomic<std::int64_t> reported = 0;
        const auto report = [&](double fraction) {
            const auto now = static_cast<std::int64_t>(fraction * own);
            task.report(done += now - reported.exchange(now), total);
        };
        if (smooths)
            smoothSurface(surface, options.smoothingPasses, [&](double part) { report(part * share); });
        if (simplifies)
            simplifySurface(surface, options.keptFraction,
                            [&](double part) { report(share + (part * (1 - share))); });
        report(1);
    });
    separateVertices(mesh);
}

}  // namespace

FinishedMesh meshOf(Engine& engine, const ImageRequest& volume, const MeshOptions& options,
                    const Task& task) {
    requireMeshable(volume);
    FinishedMesh result =
        engine.call([&](DeviceContext& context,
                        const Task& running) { return rawMeshOf(context, volume, options.wishes, running); },
                    task);
    if (options.smoothingPasses == 0 && options.keptFraction >= 1) return result;

    // A triangle is in three fans, and a vertex has its fan's start and a move or a collapse.
    const std::int64_t triangles = result.mesh.triangleCount();
    const Booking scratch =
        bookBesideMesh(engine, result.mesh, (24 * triangles) + (48 * result.mesh.vertexCount()), task);
    refine(result.mesh, options, task);
    const double left = static_cast<double>(result.mesh.triangleCount()) / static_cast<double>(triangles);
    if (left > 1.05 * options.keptFraction)
        result.rule.warnings.push_back(
            {WarningKind::Approximate,
             fmt::format(
                 "{:.3g}% of the triangles are left, since fewer could not keep every piece and hole.",
                 100 * left)});
    return result;
}

Warnings saveMesh(Engine& engine, const Mesh& mesh, const std::filesystem::path& path,
                  const LabelColours& colourOf, const Task& task) {
    const Booking scratch = bookBesideMesh(engine, mesh, bytesToWrite(mesh, meshFormatOf(path)), task);
    return writeMesh(mesh, path, colourOf, task);
}

}  // namespace texelscope
