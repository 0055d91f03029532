#include "core/data/Text.h"
#include "core/io/Raw.h"
#include "core/io/StoredArray.h"
#include "core/io/formats/Formats.h"

#include <fmt/core.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <cstring>

// Radiance HDR and TGA, which stb_image decodes.

namespace texelscope {
namespace {

/// stb_image takes the end of a file for zeros, on which it may loop, and an exception would leak its
/// picture. So it is fed ones from there on, which always make headway, and its result is dropped.
struct StbInput {
    const File* file;
    std::int64_t position = 0;
    std::exception_ptr failure;

    static int read(void* self, char* out, int count) {
        auto& input = *static_cast<StbInput*>(self);
        std::string bytes;
        if (!input.failure)
            input.failure = failureOf([&] {
                bytes = input.file->text(input.position, count);
                if (bytes.empty() && count > 0)
                    throw BadData("the file is truncated. Copy or export it again.");
            });
        if (input.failure) bytes.assign(count, 1);
        input.position += std::ssize(bytes);
        return static_cast<int>(std::ranges::copy(bytes, out).out - out);
    }
    static void skip(void* self, int count) { static_cast<StbInput*>(self)->position += count; }
    static int atEnd(void* /*self*/) { return 0; }

    static constexpr stbi_io_callbacks callbacks{read, skip, atEnd};
};

[[noreturn]] void failInStb() {
    throw BadData(fmt::format("it cannot be decoded: {}.", stbi_failure_reason()));
}

void decodeWithStb(const File& file, const ImageShape& shape, WritableBytes out) {
    StbInput input{&file};
    Vector3<int> found;
    const auto channels = static_cast<int>(shape.channels);
    void* const decoded =
        isFloat(shape.type)
            ? static_cast<void*>(stbi_loadf_from_callbacks(&StbInput::callbacks, &input, &found.x, &found.y,
                                                           &found.z, channels))
            : stbi_load_from_callbacks(&StbInput::callbacks, &input, &found.x, &found.y, &found.z, channels);
    const std::unique_ptr<void, void (*)(void*)> owner(decoded, stbi_image_free);
    if (input.failure) std::rethrow_exception(input.failure);
    if (decoded == nullptr) failInStb();
    if (found.x != shape.size.x || found.y != shape.size.y) failAsChanged();
    std::memcpy(out.data(), decoded, out.size());
}

/// `longestRun` is how many texels the format can pack into one byte.
Dataset stbPicture(const SharedFile& file, const ImageShape& shape, std::int64_t longestRun) {
    Dataset dataset{.layout = {shape}, .isColour = true};
    const std::int64_t size = dataset.layout.checkedBytes();
    file->require(0, shape.size.product() / longestRun, "the compressed texels");
    dataset.source = StoredArray::of(shape).source(
        bytesDecodedOnce(size, [=](WritableBytes out, const Task&) { decodeWithStb(*file, shape, out); }));
    return dataset;
}

std::vector<Dataset> openHdr(const SharedFile& file, const OpenOptions& /*options*/) {
    const std::string head = file->text(0, 1 << 16);
    const std::size_t blank = head.find("\n\n");
    const std::size_t end = blank == std::string::npos ? blank : head.find('\n', blank + 2);
    if (end == std::string::npos) throw BadData("the file is truncated: it ends within its header.");
    const auto words = splitWords(std::string_view(head).substr(blank, end - blank));
    if (words.size() != 4 || words[0] != "-Y" || words[2] != "+X")
        throw BadData("its rows are not stored as -Y +X, which is the only order that is supported.");

    Dataset dataset =
        stbPicture(file,
                   {{parseInteger(words[3], "the width"), parseInteger(words[1], "the height"), 1},
                    3,
                    ScalarType::Float32},
                   16);
    if (dataset.layout.image.size.x < 8)
        file->require(static_cast<std::int64_t>(end) + 1, 4 * dataset.layout.image.size.product(),
                      "the texels");
    dataset.encoding = {.decoded = true, .linearLight = true};
    for (const std::string_view line : splitAt(std::string_view(head).substr(0, blank), "\n"))
        if (const auto sides = splitAt(line, "="); sides.size() == 2)
            dataset.metadata.push_back({std::string(sides[0]), std::string(sides[1])});
    return {dataset};
}

struct TgaHeader {
    explicit TgaHeader(std::string_view head) {
        std::memcpy(bytes.data(), head.data(), std::min(head.size(), bytes.size()));
    }

    std::int64_t word(std::size_t at) const { return bytes.at(at) + (256 * bytes.at(at + 1)); }
    bool isMapped() const { return bytes[1] == 1 && bytes[2] % 8 == 1; }
    bool isRunLength() const { return bytes[2] > 8; }
    int colourBits() const { return isMapped() ? bytes[7] : bytes[16]; }

    std::array<std::uint8_t, 18> bytes{};
};

/// TGA has no signature, so its header must be plausible in every field.
bool recognisesTga(const SharedFile& file, std::string_view head) {
    const TgaHeader header(head);
    const auto isDepth = [](int bits) { return bits == 15 || (bits > 0 && bits <= 32 && bits % 8 == 0); };
    const int kind = header.bytes[2] & ~8;
    return kind >= 1 && kind <= 3 && header.bytes[1] == (kind == 1 ? 1 : 0) && header.word(12) > 0 &&
           header.word(14) > 0 && isDepth(header.bytes[16]) && isDepth(header.colourBits()) &&
           header.bytes[17] < 64 && !hasRawExtension(file->path());
}

std::vector<Dataset> openTga(const SharedFile& file, const OpenOptions& /*options*/) {
    const TgaHeader header(file->text(0, 18));
    const bool isGrey = header.bytes[2] % 8 == 3;
    const ImageShape shape{{header.word(12), header.word(14), 1},
                           std::max(header.colourBits() / 8, isGrey ? 1 : 3)};
    const std::int64_t start =
        18 + header.bytes[0] + (header.isMapped() ? header.word(5) * ((header.colourBits() + 7) / 8) : 0);
    file->require(start, header.isRunLength() ? 2 : shape.size.product() * ((header.bytes[16] + 7) / 8),
                  "the texels");
    Dataset dataset = stbPicture(file, shape, 64);
    if ((header.bytes[17] & 0x10U) != 0) dataset.geometry.direction.x = {-1, 0, 0};
    return {dataset};
}

}  // namespace

Format hdrFormat() {
    return {.name = "Radiance HDR",
            .extensions = {"hdr", "rgbe", "pic"},
            .recognises =
                [](const SharedFile&, std::string_view head) {
                    return head.starts_with("#?RADIANCE") || head.starts_with("#?RGBE");
                },
            .open = openHdr};
}

Format tgaFormat() {
    return {.name = "TGA", .extensions = {"tga"}, .recognises = recognisesTga, .open = openTga};
}

}  // namespace texelscope
