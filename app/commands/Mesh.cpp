#include "app/Interruption.h"
#include "app/Invocation.h"
#include "core/base/Text.h"
#include "core/engine/meshes/MeshExport.h"
#include "core/io/Replacement.h"
#include "core/io/store/Destination.h"
#include "core/scene/looks/Shading.h"

namespace texelscope {
namespace {

/// The names of Enclosed. The first two are the sides of an isosurface.
constexpr std::array<std::string_view, 4> enclosedNames{"higher", "lower", "mask", "labels"};

Json jsonOfMesh(const FinishedMesh& finished) {
    const auto& [mesh, rule] = finished;
    Json surfaces = Json::array();
    double volume = 0;
    double area = 0;
    for (const MeshSurface& surface : mesh.surfaces) {
        const double ownVolume = surface.volume();
        const double ownArea = surface.area();
        surfaces.push_back({{"label", surface.label ? toJson(*surface.label) : Json()},
                            {"vertices", surface.vertices.size()},
                            {"triangles", surface.triangles.size()},
                            {"volume", ownVolume},
                            {"area", ownArea}});
        volume += ownVolume;
        area += ownArea;
    }
    return {{"inside", enclosedNames.at(static_cast<std::size_t>(rule.enclosed))},
            {"iso", rule.isIsosurface() ? Json(rule.level) : Json()},
            {"unit", mesh.unit},
            {"vertices", mesh.vertexCount()},
            {"triangles", mesh.triangleCount()},
            {"volume", volume},
            {"area", area},
            {"surfaces", std::move(surfaces)}};
}

void printMesh(const std::filesystem::path& path, const Json& facts) {
    const std::string unit = facts["unit"];
    const auto measure = [&](const char* key, std::string_view power) {
        const std::string number = toRoundedText(facts[key], 7);
        return unit.empty() ? number : fmt::format("{} {}{}", number, unit, power);
    };
    printTable(
        {{"File", path.string()},
         facts["iso"].is_null()
             ? Table::value_type{"Surfaces", std::to_string(facts["surfaces"].size())}
             : Table::value_type{"Inside", fmt::format("{} than {}", facts["inside"].get<std::string>(),
                                                       facts["iso"].get<double>())},
         {"Vertices", facts["vertices"].dump()},
         {"Triangles", facts["triangles"].dump()},
         {"Volume", measure("volume", "³")},
         {"Area", measure("area", "²")}});
}

struct MeshInvocation : Invocation {
    std::filesystem::path target;
    Steps steps;
    MeshOptions options;
    bool replaces = false;

    void warnOfOtherImages(const Layout& layout) {
        for (const auto& [noun, count] :
             {std::pair("frame", layout.frames), std::pair("layer", layout.layers)})
            if (count > 1)
                warn(file, {{WarningKind::Skipped,
                             fmt::format("Only the first {0} of {1} is meshed. Choose another with --{0}.",
                                         noun, count)}});
    }

    Json mesh() {
        requireOneImage();
        const std::filesystem::path out = outputFor(target);
        meshFormatOf(out);
        const Contents contents = openContents();
        const ImageRequest volume(graphOf(steps, chooseFrom(contents)).result());
        std::vector<std::filesystem::path> inputs = otherInputs();
        std::ranges::copy(contents.files, std::back_inserter(inputs));
        requireReplaceable(out, replaces, inputs);
        warnOfOtherImages(volume.node->layout());
        options.wishes.judgesLabels = !statesKind();

        Json result;
        withEngine(Workload::of(volume.node) + Workload::ofPass(volume.described(), 3), [&](Engine& worker) {
            const FinishedMesh finished = namingFile(file.string(), [&] {
                const ProgressBar progress("Meshing");
                const CancelOnSignal interruption(progress.task());
                return meshOf(worker, volume, options, progress.task());
            });
            warn(file, finished.rule.warnings);
            warn(out, write(worker, finished.mesh, out));
            result["backend"] = backendNameOf(worker);
            result.update(jsonOfMesh(finished));
        });
        if (!json) printMesh(out, result);
        return result;
    }

    Warnings write(Engine& worker, const Mesh& made, const std::filesystem::path& out) const {
        requireReplaceable(out, replaces);
        const ProgressBar progress("Writing");
        const CancelOnSignal interruption(progress.task());
        return saveMesh(worker, made, out, colourOfLabel, progress.task());
    }

    Options surfaceOptions() {
        return {
            {"--iso", "VALUE",
             "The value of the surface. By default 0 for a signed distance, or else found by Otsu's method",
             [this](const std::string& text) { options.wishes.level = parseFinite(text, "the value"); }},
            {"--inside", "higher|lower", "The values that are inside. By default lower for a signed distance",
             [this](const std::string& text) {
                 options.wishes.inside =
                     static_cast<Enclosed>(parseChoice(text, std::span(enclosedNames).first(2), "it"));
             }},
            {"--smooth", "PASSES", "Smooth without shrinking. 20 passes take the steps out of a mask",
             [this](const std::string& text) {
                 const std::int64_t passes = parseInteger(text, "the number of passes");
                 if (passes < 0 || passes > mostSmoothingPasses)
                     throw Error(
                         fmt::format("the number of passes must be from 0 to {}.", mostSmoothingPasses));
                 options.smoothingPasses = static_cast<int>(passes);
             }},
            {"--simplify", "FRACTION", "Keep this fraction of the triangles, such as 0.1",
             [this](const std::string& text) {
                 options.keptFraction = parseFinite(text, "the fraction");
                 if (options.keptFraction <= 0 || options.keptFraction > 1)
                     throw Error("the fraction of the triangles to keep must be above 0, and at most 1.");
             }}};
    }
};

}  // namespace

Command meshCommand() {
    const auto call = std::make_shared<MeshInvocation>();
    Options options{call->fileArgument(),
                    {.name = "OUT",
                     .help = "Its extension chooses the format: .stl, .ply, .glb",
                     .take = [call](const std::string& text) { call->target = text; },
                     .required = true}};
    std::ranges::copy(call->surfaceOptions(), std::back_inserter(options));
    options.insert(options.end(), {filterOption(call->steps),
                                   {"--force", "", "Replace OUT if it exists",
                                    [call](const std::string&) { call->replaces = true; }},
                                   call->eachOption(),
                                   call->withOption(),
                                   call->kindOption()});
    return {"mesh",
            "Write an isosurface, or the surface of each label, as a closed mesh",
            "The mesh is in world units. Without --iso, a mask or labels get one surface for each label.\n\n"
            "Example:\n  texelscope mesh head.nii.gz skull.stl --iso 300 --simplify 0.2\n"
            "  texelscope mesh organs.nrrd organs.glb --smooth 20",
            call->withSharedOptions(std::move(options)),
            [call] { call->run([&] { return call->mesh(); }); },
            [call](const std::filesystem::path& path) {
                return resolvedPath(call->target) == resolvedPath(path);
            }};
}

}  // namespace texelscope
