#include "core/io/meshes/MeshFile.h"

#include "core/base/Text.h"
#include "core/io/meshes/Glb.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

/// Gathers a file's small binary records into large writes, and reports the progress through a mesh.
class MeshRecords {
public:
    MeshRecords(Output& output, std::int64_t total) : m_output(&output), m_total(total) {}

    template <class... Fields>
    void add(const Fields&... fields) {
        if (m_used + (sizeof(Fields) + ...) > m_bytes.size()) flush();
        ((std::memcpy(&m_bytes[m_used], &fields, sizeof fields), m_used += sizeof fields), ...);
    }
    void endRecord() { ++m_done; }

    void flush() {
        m_output->write(std::span(m_bytes).first(std::exchange(m_used, 0)));
        m_output->task().report(m_done, m_total);
    }

private:
    Output* m_output;
    std::int64_t m_total;
    std::int64_t m_done = 0;
    std::vector<std::byte> m_bytes = std::vector<std::byte>(1 << 18);
    std::size_t m_used = 0;
};

/// The line of a header that says what the coordinates mean. 3D Slicer reads its SPACE.
std::string meshCommentOf(const Mesh& mesh) {
    std::string comment = mesh.oriented ? "Texelscope SPACE=LPS" : "Texelscope";
    const std::string unit = mesh.unit == "µm" ? "um" : mesh.unit;
    // A header is ASCII, and a unit from a file must not be able to end a line of it.
    const bool isWord = std::ranges::all_of(unit, [](char letter) { return letter >= 'A' && letter <= 'z'; });
    if (isWord && !unit.empty() && unit.size() < 10) comment += " UNIT=" + unit;
    return comment;
}

void writeStl(const Mesh& mesh, Output& output) {
    if (mesh.origin != Real3())
        throw BadData(
            "the volume is too far from the world's origin for the 32-bit coordinates of STL. Write "
            ".ply or .glb, or move the origin.");
    if (mesh.triangleCount() > UINT32_MAX) throw BadData("STL cannot hold so many triangles. Write .ply.");
    output.write(fmt::format("{:<80}", meshCommentOf(mesh)));
    output.writePlain(static_cast<std::uint32_t>(mesh.triangleCount()));
    MeshRecords records(output, mesh.triangleCount());
    for (const auto& [label, vertices, triangles] : mesh.surfaces)
        for (const auto& [a, b, c] : triangles) {
            const Real3 first = vertices[a].as<double>();
            const Real3 normal = (vertices[b].as<double>() - first).cross(vertices[c].as<double>() - first);
            const double length = std::sqrt(normal.dot(normal));
            records.add((length > 0 ? normal / length : normal).as<float>(), vertices[a], vertices[b],
                        vertices[c], std::uint16_t{0});
            records.endRecord();
        }
    records.flush();
}

/// The types of a PLY file's vertices.
struct PlyLayout {
    explicit PlyLayout(const Mesh& mesh) : hasDoubles(mesh.origin != Real3()) {
        for (const MeshSurface& surface : mesh.surfaces) {
            hasLabels = surface.label.has_value();
            largestLabel = std::max(largestLabel, std::abs(toDouble(surface.label.value_or(0.0))));
        }
    }

    bool hasWideLabels() const { return largestLabel > INT32_MAX; }

    std::string headerOf(const Mesh& mesh) const {
        std::string header =
            fmt::format("ply\nformat binary_little_endian 1.0\ncomment {0}\nelement vertex {1}\n"
                        "property {2} x\nproperty {2} y\nproperty {2} z\n",
                        meshCommentOf(mesh), mesh.vertexCount(), hasDoubles ? "double" : "float");
        if (hasLabels)
            header += fmt::format(
                "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty {} label\n",
                hasWideLabels() ? "double" : "int");
        return header + fmt::format("element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                                    mesh.triangleCount());
    }

    bool hasDoubles;
    bool hasLabels = false;
    double largestLabel = 0;
};

Warnings writePly(const Mesh& mesh, const LabelColours& colourOf, Output& output) {
    const PlyLayout layout(mesh);
    output.write(layout.headerOf(mesh));
    MeshRecords records(output, mesh.vertexCount() + mesh.triangleCount());
    for (const MeshSurface& surface : mesh.surfaces) {
        const double label = toDouble(surface.label.value_or(0.0));
        const std::uint32_t packed = layout.hasLabels ? colourOf(label) : 0;
        const auto colour = Vector3<std::uint32_t>{packed >> 16U, packed >> 8U, packed}.as<std::uint8_t>();
        for (const MeshVertex& vertex : surface.vertices) {
            layout.hasDoubles ? records.add(mesh.origin + vertex.as<double>()) : records.add(vertex);
            if (layout.hasWideLabels())
                records.add(colour, label);
            else if (layout.hasLabels)
                records.add(colour, static_cast<std::int32_t>(label));
            records.endRecord();
        }
    }
    std::uint32_t first = 0;
    for (const MeshSurface& surface : mesh.surfaces) {
        for (const MeshTriangle& triangle : surface.triangles) {
            records.add(std::uint8_t{3}, triangle + MeshTriangle{first, first, first});
            records.endRecord();
        }
        first += static_cast<std::uint32_t>(surface.vertices.size());
    }
    records.flush();
    if (layout.largestLabel < 0x1p53) return {};
    return {{WarningKind::Lost, "PLY rounds labels beyond 2^53. A .glb file keeps every digit."}};
}

}  // namespace

MeshFormat meshFormatOf(const std::filesystem::path& path) {
    const std::string name = lowercased(path.filename().string());
    for (std::size_t index = 0; index < meshExtensions.size(); ++index)
        if (name.ends_with(fmt::format(".{}", meshExtensions.at(index))))
            return static_cast<MeshFormat>(index);
    throw FileError(path.string(),
                    "a mesh is written as .stl, .ply or .glb. Give it one of those extensions.");
}

std::int64_t bytesToWrite(const Mesh& mesh, MeshFormat format) {
    // TinyGLTF takes the file's data in one buffer, and makes a copy of that.
    return format == MeshFormat::Glb ? 2 * glbDataBytesOf(mesh) : 0;
}

Warnings writeMesh(const Mesh& mesh, const std::filesystem::path& path, const LabelColours& colourOf,
                   const Task& task) {
    const MeshFormat format = meshFormatOf(path);
    return namingFile(path.string(), [&] {
        Output output(path, task);
        Warnings warnings;
        if (format == MeshFormat::Stl)
            writeStl(mesh, output);
        else if (format == MeshFormat::Ply)
            warnings = writePly(mesh, colourOf, output);
        else
            writeGlb(mesh, colourOf, output);
        if (format == MeshFormat::Stl && mesh.surfaces.size() > 1)
            warnings.push_back({WarningKind::Lost, "STL does not say which label a surface belongs to. A "
                                                   ".glb or .ply file keeps the labels and their colours."});
        task.throwIfCancelled();
        output.commit();
        return warnings;
    });
}

}  // namespace texelscope
