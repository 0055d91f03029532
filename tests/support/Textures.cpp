#include "tests/support/Textures.h"

#include <random>

namespace texelscope::test {
namespace {

class ImageTable final : public Source {
public:
    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        images.at(subresource).source->read({}, region, out);
    }

    std::map<Subresource, Dataset> images;
};

}  // namespace

Dataset textureOf(const Layout& layout,
                  const std::function<double(const Subresource&, const Index3&, int channel)>& valueAt) {
    const auto table = std::make_shared<ImageTable>();
    for (const Subresource& subresource : layout.subresources()) {
        const ImageShape shape = layout.imageAt(subresource.level);
        Values values;
        for (const Region& texel : splitIntoSlabs(shape.region(), 1))
            for (int channel = 0; channel < shape.channels; ++channel)
                values.push_back(valueAt(subresource, texel.begin, channel));
        table->images[subresource] = datasetOf(shape, values);
    }
    Dataset dataset{.name = "texture", .layout = layout, .source = table};
    for (int channel = 0; channel < layout.image.channels; ++channel)
        dataset.channelNames.push_back(layout.image.channels > 4 ? std::to_string(channel)
                                                                 : std::string(1, "RGBA"[channel]));
    return dataset;
}

Dataset noiseTexture(const Layout& layout, const ValueRange& range) {
    std::mt19937 random(layout.image.bytes());
    return textureOf(layout, [&](const Subresource&, const Index3&, int) {
        return std::uniform_real_distribution(range.low, range.high)(random);
    });
}

std::string writeRandomBlocks(const std::filesystem::path& path, std::uint32_t glFormat, const Index3& size,
                              std::int64_t bytes) {
    std::mt19937 random(glFormat);
    std::string blocks(bytes, '\0');
    for (char& byte : blocks) byte = static_cast<char>(random());
    const auto [width, height, depth] = size.as<std::uint32_t>();
    const auto header = std::bit_cast<std::array<char, 56>>(
        std::array<std::uint32_t, 14>{0x04030201, 0, 1, 0, glFormat, 0, width, height, depth > 1 ? depth : 0,
                                      0, 1, 1, 0, static_cast<std::uint32_t>(bytes)});
    writeFile(path, std::string("\xabKTX 11\xbb\r\n\x1a\n").append(header.begin(), header.end()) + blocks);
    return blocks;
}

}  // namespace texelscope::test
