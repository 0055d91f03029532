#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <numeric>
#include <pugixml.hpp>

#include "core/base/Text.h"
#include "core/io/arrays/Codecs.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/vtk/Vtk.h"

namespace texelscope {
namespace {

/// One array's bytes: the sizes of its blocks, and then the blocks.
struct VtiBlocks {
    /// Gives stored bytes, counted from the array's start.
    std::function<std::string(std::int64_t offset, std::int64_t count)> stored;
    bool base64 = false;
    std::int64_t wordBytes = 4;
    bool bigEndian = false;
    std::optional<Codec> codec;

    std::int64_t storedSize(std::int64_t bytes) const {
        return base64 ? divideRoundingUp<std::int64_t>(bytes, 3) * 4 : bytes;
    }

    std::string read(std::int64_t offset, std::int64_t bytes) const {
        std::string text = stored(offset, storedSize(bytes));
        if (base64) text = fromBase64(text);
        if (std::ssize(text) < bytes) throw Truncated("an array", bytes, text.size());
        return text;
    }

    std::vector<std::int64_t> words(std::int64_t count) const {
        std::string bytes = read(0, count * wordBytes);
        if (bigEndian)
            reverseBytes(std::as_writable_bytes(std::span(bytes)).first(count * wordBytes),
                         static_cast<int>(wordBytes));
        std::vector<std::int64_t> values(count);
        for (std::int64_t index = 0; index < count; ++index)
            std::memcpy(&values[index], &bytes[index * wordBytes], wordBytes);
        if (std::ranges::any_of(values, [](std::int64_t value) { return value >> 40 != 0; }))
            throw BadData("the sizes of an array's blocks are damaged.");
        return values;
    }

    void decode(WritableBytes out) const {
        if (!codec) {
            // Some writers encode the size and the values together, and others each by itself.
            const bool apart = !base64 || stored(0, storedSize(wordBytes)).ends_with('=');
            const std::string text =
                apart ? read(storedSize(wordBytes), std::ssize(out)) : read(0, wordBytes + std::ssize(out));
            if (words(1).front() < std::ssize(out)) throw Truncated("an array", out.size(), words(1).front());
            std::memcpy(out.data(), &text[apart ? 0 : wordBytes], out.size());
            return;
        }
        const std::vector<std::int64_t> counts = words(3);
        const std::int64_t blocks = counts[0];
        const std::int64_t blockBytes = counts[1];
        if (blockBytes == 0 || blocks != divideRoundingUp(std::ssize(out), blockBytes))
            throw BadData("an array does not have as many values as its grid.");
        std::vector<std::int64_t> ends = words(3 + blocks);
        ends[2] = 0;
        std::partial_sum(ends.begin() + 2, ends.end(), ends.begin() + 2);
        const std::string packed = read(storedSize((3 + blocks) * wordBytes), ends.back());
        tbb::parallel_for(std::int64_t{0}, blocks, [&](std::int64_t block) {
            const WritableBytes rest = out.subspan(block * blockBytes);
            decompress(*codec,
                       bytesOfText(packed).subspan(ends[block + 2], ends[block + 3] - ends[block + 2]),
                       rest.first(std::min(blockBytes, std::ssize(rest))));
        });
    }
};

std::vector<double> numbersOfXml(const pugi::xml_node& node, const char* name,
                                 std::vector<double> otherwise) {
    const std::vector<std::string_view> words = splitWords(node.attribute(name).value());
    if (!words.empty() && words.size() != otherwise.size())
        throw BadData(fmt::format("its {} should have {} numbers.", name, otherwise.size()));
    std::ranges::transform(words, otherwise.begin(), [&](std::string_view word) {
        return parseFinite(word, fmt::format("its {}", name));
    });
    return otherwise;
}

VtkGrid gridOfXml(const pugi::xml_node& image) {
    const auto extent = numbersOfXml(image.child("Piece"), "Extent", {0, 0, 0, 0, 0, 0});
    const auto origin = numbersOfXml(image, "Origin", {0, 0, 0});
    const auto spacing = numbersOfXml(image, "Spacing", {1, 1, 1});
    const auto matrix = numbersOfXml(image, "Direction", {1, 0, 0, 0, 1, 0, 0, 0, 1});
    VtkGrid grid;
    for (std::size_t index = 0; index < 3; ++index) {
        const auto axis = static_cast<int>(index);
        grid.points[axis] = std::llround(extent[(2 * index) + 1] - extent[2 * index] + 1);
        const Real3 step = Real3{matrix[index], matrix[3 + index], matrix[6 + index]} * spacing[index];
        grid.geometry.setStep(axis, step);
        grid.geometry.origin = grid.geometry.origin + (step * extent[2 * index]);
        grid.geometry.origin[axis] += origin[index];
    }
    return grid;
}

class VtiReader {
public:
    explicit VtiReader(SharedFile file) : m_file(std::move(file)) {
        // The file's XML. Appended data is not XML, and is left on disk.
        std::string text;
        for (std::size_t marker = std::string::npos; m_appended == 0 && std::ssize(text) < m_file->size();) {
            text += m_file->text(std::ssize(text), std::max<std::int64_t>(std::ssize(text), 1 << 16));
            marker = text.find('_', text.find('>', text.find("<AppendedData")));
            if (marker != std::string::npos) m_appended = static_cast<std::int64_t>(marker) + 1;
        }
        if (m_appended > 0) {
            if (m_file->text(std::max<std::int64_t>(m_file->size() - 256, 0), 256).find("</AppendedData>") ==
                std::string::npos)
                text.clear();
            text = text.substr(0, m_appended - 1) + "</AppendedData></VTKFile>";
        }
        if (!m_document->load_buffer(text.data(), text.size()))
            throw Damaged("the file is truncated, or its XML is damaged. Copy or export it again.");
    }

    std::vector<Dataset> datasets() const {
        const pugi::xml_node root = m_document->child("VTKFile");
        const pugi::xml_node image = root.child("ImageData");
        if (image.empty())
            throw BadData(
                fmt::format("it holds {}, and only ImageData is supported. Resample it to an image first.",
                            root.attribute("type").value()));
        if (!image.child("Piece").next_sibling("Piece").empty())
            throw BadData("it is in several pieces, which is not supported. Save it as one.");
        const VtkGrid grid = gridOfXml(image);
        std::vector<Dataset> all;
        for (const bool ofCells : {false, true})
            for (const pugi::xml_node& node :
                 image.child("Piece").child(ofCells ? "CellData" : "PointData").children("DataArray")) {
                if (std::string_view(node.attribute("type").value()) != "String")
                    all.push_back(datasetOf(node, grid, ofCells));
            }
        if (all.empty()) throw BadData("it holds no array on its points or cells.");
        return all;
    }

private:
    Dataset datasetOf(const pugi::xml_node& node, const VtkGrid& grid, bool ofCells) const {
        const bool isBits = std::string_view(node.attribute("type").value()) == "Bit";
        const bool isText = std::string_view(node.attribute("format").value()) == "ascii";
        StoredArray array = grid.arrayOf(isBits ? ScalarType::UInt8 : typeOf(node),
                                         node.attribute("NumberOfComponents").as_llong(1), ofCells);
        array.bigEndian = !isText && blocksOf(node).bigEndian;
        Dataset dataset = grid.datasetOf(node.attribute("Name").value(), array, ofCells);
        if (std::vector<std::string> names = componentNamesOf(node); !names.empty())
            dataset.channelNames = std::move(names);
        if (isBits) dataset.kind = ValueKind::Mask;
        const std::int64_t size = array.checkedBytes();
        if (isText)
            dataset.source = array.source(spelledOut(node, array));
        else
            dataset.source = array.source(
                isBits ? bytesOfBits(bytesOfArray(node, divideRoundingUp<std::int64_t>(size, 8)), size)
                       : bytesOfArray(node, size));
        return dataset;
    }

    static std::vector<std::string> componentNamesOf(const pugi::xml_node& node) {
        std::vector<std::string> names;
        for (const pugi::xml_attribute& attribute : node.attributes())
            if (attribute.name() == fmt::format("ComponentName{}", names.size()))
                names.emplace_back(attribute.value());
        return names;
    }

    static ScalarType typeOf(const pugi::xml_node& node) {
        const std::string name = lowercased(node.attribute("type").value());
        if (std::ranges::count(scalarTypes, name, &ScalarTraits::name) == 0)
            throw BadData(fmt::format("its arrays of \"{}\" are not supported.", name));
        return parseScalarType(name);
    }

    SharedBytes spelledOut(const pugi::xml_node& node, const StoredArray& array) const {
        m_file->require(0, array.checkedBytes() / bytesOf(array.type), "an array");
        return bytesDecodedOnce(array.checkedBytes(), [document = m_document, node, type = array.type](
                                                          WritableBytes out, const Task& task) {
            parseDecimal(node.child_value(), type, out, task);
        });
    }

    VtiBlocks blocksOf(const pugi::xml_node& node) const {
        const pugi::xml_node root = m_document->child("VTKFile");
        const auto is = [](const pugi::xml_attribute& attribute, std::string_view value) {
            return attribute.value() == value;
        };
        const bool appended = is(node.attribute("format"), "appended");
        VtiBlocks blocks{.base64 = !appended || !is(root.child("AppendedData").attribute("encoding"), "raw"),
                         .wordBytes = is(root.attribute("header_type"), "UInt64") ? 8 : 4,
                         .bigEndian = is(root.attribute("byte_order"), "BigEndian")};
        for (const auto& [name, codec] : {std::pair("vtkZLibDataCompressor", Codec::Deflate),
                                          {"vtkLZ4DataCompressor", Codec::Lz4},
                                          {"vtkLZMADataCompressor", Codec::Xz}})
            if (is(root.attribute("compressor"), name)) blocks.codec = codec;
        if (!blocks.codec && !is(root.attribute("compressor"), ""))
            throw BadData(fmt::format("its {} is not supported.", root.attribute("compressor").value()));
        if (appended)
            blocks.stored = [file = m_file, start = startOf(node)](std::int64_t offset, std::int64_t count) {
                return file->text(start + offset, count);
            };
        return blocks;
    }

    std::int64_t startOf(const pugi::xml_node& node) const {
        return m_appended + std::clamp<std::int64_t>(node.attribute("offset").as_llong(), 0, m_file->size());
    }

    SharedBytes bytesOfArray(const pugi::xml_node& node, std::int64_t size) const {
        const VtiBlocks blocks = blocksOf(node);
        if (!blocks.codec && !blocks.base64)
            return bytesInPlace(m_file, startOf(node) + blocks.wordBytes, size);
        m_file->require(0, blocks.codec ? size >> 14 : size, "an array");
        return bytesDecodedOnce(size, [document = m_document, node, blocks](WritableBytes out, const Task&) {
            VtiBlocks own = blocks;
            std::string text = node.child_value();
            std::erase_if(text, [](unsigned char letter) { return letter <= ' '; });
            if (!own.stored)
                own.stored = [&](std::int64_t offset, std::int64_t count) {
                    return text.substr(std::min(offset, std::ssize(text)), count);
                };
            own.decode(out);
        });
    }

    SharedFile m_file;
    std::shared_ptr<pugi::xml_document> m_document = std::make_shared<pugi::xml_document>();
    /// The offset of the appended data, or 0 if there is none.
    std::int64_t m_appended = 0;
};

}  // namespace

Format vtiFormat() {
    return {.name = "VTK XML",
            .extensions = {"vti"},
            .recognises =
                [](const SharedFile&, std::string_view head) {
                    return head.substr(0, 1024).find("<VTKFile") != std::string_view::npos;
                },
            .open = [](const SharedFile& file, const OpenOptions&) { return VtiReader(file).datasets(); }};
}

}  // namespace texelscope
