#include "core/io/meshes/Glb.h"

#include <ostream>
#include <tiny_gltf.h>

namespace texelscope {
namespace {

/// Passes what a library writes to a stream on to an Output.
class OutputStreamBuffer final : public std::streambuf {
public:
    explicit OutputStreamBuffer(Output& output) : m_output(&output) {}

protected:
    std::streamsize xsputn(const char* text, std::streamsize count) override {
        constexpr std::streamsize piece = 16 << 20;
        for (std::streamsize done = 0; done < count; done += piece) {
            m_output->task().throwIfCancelled();
            m_output->write(std::string_view(text + done, std::min(piece, count - done)));
        }
        return count;
    }

private:
    Output* m_output;
};

/// Appends vertices or triangles to a model's buffer, and returns the index of their accessor.
template <class Scalar>
int addGlbArray(tinygltf::Model& model, std::span<const Vector3<Scalar>> items) {
    constexpr bool isIndices = std::is_integral_v<Scalar>;
    std::vector<unsigned char>& data = model.buffers.front().data;
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = items.size_bytes();
    view.target = isIndices ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER;
    const auto* const first = reinterpret_cast<const unsigned char*>(items.data());
    data.insert(data.end(), first, first + items.size_bytes());

    tinygltf::Accessor& accessor = model.accessors.emplace_back();
    accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
    accessor.componentType = isIndices ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.type = isIndices ? TINYGLTF_TYPE_SCALAR : TINYGLTF_TYPE_VEC3;
    accessor.count = items.size() * (isIndices ? 3 : 1);
    return static_cast<int>(model.accessors.size()) - 1;
}

int addGlbPositions(tinygltf::Model& model, std::span<const MeshVertex> vertices) {
    const int index = addGlbArray(model, vertices);
    for (int axis = 0; axis < 3; ++axis) {
        const auto [least, most] =
            std::ranges::minmax(vertices, {}, [axis](const MeshVertex& vertex) { return vertex[axis]; });
        model.accessors.back().minValues.push_back(least[axis]);
        model.accessors.back().maxValues.push_back(most[axis]);
    }
    return index;
}

void addGlbSurface(tinygltf::Model& model, const MeshSurface& surface, std::uint32_t colour,
                   const Real3& origin) {
    const int index = static_cast<int>(model.nodes.size());
    const std::string name = surface.label ? "label " + toText(*surface.label) : "isosurface";

    tinygltf::Material& material = model.materials.emplace_back();
    material.name = name;
    // The colours of glTF are linear light.
    const auto lane = [colour](unsigned int shift) {
        return srgbDecoded(((colour >> shift) & 0xffU) / 255.0);
    };
    material.pbrMetallicRoughness.baseColorFactor = {lane(16), lane(8), lane(0), 1};
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.roughnessFactor = 0.6;

    tinygltf::Mesh& mesh = model.meshes.emplace_back();
    mesh.name = name;
    tinygltf::Primitive& primitive = mesh.primitives.emplace_back();
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = index;
    primitive.attributes["POSITION"] = addGlbPositions(model, surface.vertices);
    primitive.attributes["NORMAL"] = addGlbArray<float>(model, surface.normals());
    primitive.indices = addGlbArray<std::uint32_t>(model, surface.triangles);

    tinygltf::Node& node = model.nodes.emplace_back();
    node.name = name;
    node.mesh = index;
    if (origin != Real3()) node.translation = {origin.x, origin.y, origin.z};
    model.scenes.front().nodes.push_back(index);
}

}  // namespace

std::int64_t glbDataBytesOf(const Mesh& mesh) {
    return mesh.bytes() + (12 * mesh.vertexCount());
}

void writeGlb(const Mesh& mesh, const LabelColours& colourOf, Output& output) {
    constexpr std::int64_t mostTextOfSurface = 2048;
    constexpr std::uint32_t plainColour = 0xd8d8d8;
    if (glbDataBytesOf(mesh) + (mostTextOfSurface * std::ssize(mesh.surfaces)) > UINT32_MAX)
        throw BadData("a .glb file holds at most 4 GiB. Simplify the mesh, or write .ply.");
    tinygltf::Model model;
    model.asset.generator = "Texelscope";
    model.defaultScene = 0;
    model.scenes.emplace_back();
    model.buffers.emplace_back().data.reserve(glbDataBytesOf(mesh));
    for (const MeshSurface& surface : mesh.surfaces) {
        output.task().report(model.nodes.size(), mesh.surfaces.size());
        addGlbSurface(model, surface, surface.label ? colourOf(toDouble(*surface.label)) : plainColour,
                      mesh.origin);
    }
    OutputStreamBuffer buffer(output);
    std::ostream stream(&buffer);
    stream.exceptions(std::ios::badbit);  // The stream then passes on the Output's own errors.
    tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, true);
}

}  // namespace texelscope
