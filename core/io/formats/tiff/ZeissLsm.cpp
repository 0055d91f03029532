#include "core/io/formats/tiff/Dialects.h"

namespace texelscope {
namespace {

/// The record that tag 34412 points to. Later versions of it are longer.
class LsmRecord {
public:
    enum Field : std::uint16_t {
        RecordSize = 4,
        SizeY = 12,
        SizeZ = 16,
        Channels = 20,
        Times = 24,
        VoxelSize = 40,
        ChannelColours = 108,
        TimeInterval = 112,
        TimeStamps = 132,
        Positions = 264,
        Tiles = 268
    };

    LsmRecord(const RawDirectory& directory, std::int64_t start)
        : m_directory(&directory), m_start(start), m_size(directory.integerAt(start + RecordSize, 4)) {}

    std::int64_t integer(Field field) const {
        return field + 4 <= m_size ? m_directory->integerAt(m_start + field, 4) : 0;
    }
    std::int64_t count(Field field) const { return std::max<std::int64_t>(integer(field), 1); }
    double real(Field field, std::int64_t index = 0) const {
        return field + (8 * index) + 8 <= m_size ? m_directory->doubleAt(m_start + field + (8 * index)) : 0;
    }

private:
    const RawDirectory* m_directory;
    std::int64_t m_start;
    std::int64_t m_size;
};

/// Each channel of each page as a page of its own, or none unless each is one uncompressed strip. libtiff
/// cannot read all such files: some misplace their bits per sample, and offsets wrap around at 4 GiB.
std::vector<TiffPage> lsmPlanesInPlace(const RawDirectory& first, std::int64_t wanted) {
    std::vector<TiffPage> planes;
    std::int64_t wrapped = 0;
    std::int64_t directories = 0;
    for (std::optional<RawDirectory> page = first; page && std::ssize(planes) < wanted; page = page->next()) {
        if (++directories > std::min(2 * wanted, first.file()->size() / 64))
            throw BadData("its pages are damaged.");
        if (page->integer(TIFFTAG_SUBFILETYPE, 0) != 0) continue;
        const std::vector<std::int64_t> offsets = page->integers(TIFFTAG_STRIPOFFSETS);
        const std::vector<std::int64_t> sizes = page->integers(TIFFTAG_STRIPBYTECOUNTS);
        PageFormat format{page->integer(TIFFTAG_IMAGEWIDTH, 0), page->integer(TIFFTAG_IMAGELENGTH, 0)};
        const std::int64_t texels = std::max<std::int64_t>(checkedProduct(format.width, format.height), 1);
        if (page->integer(TIFFTAG_COMPRESSION, COMPRESSION_NONE) != COMPRESSION_NONE ||
            sizes.size() != offsets.size() ||
            std::ssize(offsets) != page->integer(TIFFTAG_SAMPLESPERPIXEL, 1) ||
            (offsets.size() > 1 && page->integer(TIFFTAG_PLANARCONFIG, 0) != PLANARCONFIG_SEPARATE))
            return {};
        for (std::size_t channel = 0; channel < offsets.size(); ++channel) {
            format.bits = 8 * (sizes[channel] / texels);
            format.sampleFormat = format.bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT;
            if (first.file()->size() > UINT32_MAX && !planes.empty() &&
                offsets[channel] + wrapped < planes.back().run)
                wrapped += std::int64_t{1} << 32;
            first.file()->require(offsets[channel] + wrapped, sizes[channel], "a page's texels");
            if (offsets[channel] == 0) throw Damaged("the file is truncated: a page has no texels.");
            planes.push_back({first.file(), format, 0, offsets[channel] + wrapped, first.bigEndian()});
        }
    }
    return planes;
}

PageStack lsmPagesOf(const RawDirectory& directory, const LsmRecord& record) {
    using enum LsmRecord::Field;
    PageStack stack{.shape = {checkedProduct(record.count(Positions), record.count(Tiles)),
                              record.count(Times), record.count(SizeZ), record.count(Channels)},
                    .letters = "btzc"};
    // A scan of one line has its depths, or else its times, down each page.
    if (const std::int64_t rows = directory.integer(TIFFTAG_IMAGELENGTH, 1); rows != record.count(SizeY)) {
        const std::size_t axis = rows == record.count(SizeZ) ? 2 : 1;
        if (record.count(SizeY) > 1 || rows != stack.shape[axis])
            throw BadData("its pages do not have the size that its LSM record gives.");
        stack.pageLetters[0] = stack.letters[axis];
        stack.shape[axis] = 1;
    }
    if (directory.file()->size() > UINT32_MAX && stack.shape[0] > 1 && stack.shape[1] > 1)
        throw BadData("it is an LSM of over 4 GiB with several positions and times, which is not supported. "
                      "Export it as OME-TIFF.");
    stack.pages = lsmPlanesInPlace(directory, std::min(productOf(stack.shape), directory.file()->size()));
    if (stack.pages.empty()) {
        if (directory.file()->size() > UINT32_MAX)
            throw BadData(
                "it is a compressed LSM of over 4 GiB, which is not supported. Export it as OME-TIFF.");
        stack.pages = pagesOf(TiffHandle(directory.file()));
        std::erase_if(stack.pages, std::mem_fn(&TiffPage::isReduced));
        stack.shape.back() = 1;
    }
    requirePlanes(stack.pages, productOf(stack.shape));
    return stack;
}

/// Applies the channels' colours and names. Their block has its size, the counts of colours and names, and
/// then the offsets of both.
void applyLsmChannels(Dataset& dataset, const RawDirectory& directory, std::int64_t block) {
    const std::int64_t channels = dataset.layout.image.channels;
    dataset.channelDisplays.resize(channels);
    if (block == 0 || directory.integerAt(block + 4, 4) != channels ||
        directory.integerAt(block + 8, 4) != channels)
        return;
    const std::int64_t colours = block + directory.integerAt(block + 12, 4);
    std::int64_t name = block + directory.integerAt(block + 16, 4);
    for (std::int64_t channel = 0; channel < channels; ++channel) {
        const auto part = [&](int index) { return directory.integerAt(colours + (4 * channel) + index, 1); };
        dataset.channelDisplays[channel].colour = (part(0) * 0x10000) + (part(1) * 0x100) + part(2);
        const std::int64_t length = directory.integerAt(name, 4);
        const std::string text = directory.file()->text(name + 4, std::min<std::int64_t>(length, 200));
        dataset.channelNames.push_back(text.substr(0, text.find('\0')));
        name += 4 + length;
    }
}

void applyLsmTimes(Dataset& dataset, const RawDirectory& directory, const LsmRecord& record) {
    const std::int64_t frames = dataset.layout.frames;
    const std::int64_t stamps = record.integer(LsmRecord::TimeStamps);
    const bool hasStamps = stamps > 0 && directory.integerAt(stamps + 4, 4) == frames;
    const double interval = record.real(LsmRecord::TimeInterval);
    const bool hasTimes = hasStamps || interval > 0;
    if (frames == 1 || !hasTimes) return;
    for (std::int64_t frame = 0; frame < frames; ++frame)
        dataset.frameTimes.push_back(hasStamps ? directory.doubleAt(stamps + 8 + (8 * frame)) -
                                                     directory.doubleAt(stamps + 8)
                                               : interval * static_cast<double>(frame));
    dataset.timeUnit = "s";
}

}  // namespace

std::optional<Dataset> zeissLsmStack(const RawDirectory& directory, const OpenOptions& options) {
    const std::optional<RawDirectory::Entry> tag = directory.find(34412);
    if (!tag || directory.integerAt(tag->offset, 2) != 0x494c) return std::nullopt;
    const LsmRecord record(directory, tag->offset);
    Dataset dataset = datasetOfStack(lsmPagesOf(directory, record), true, true, options);
    dataset.isColour = false;
    constexpr double micrometres = 1e6;
    for (int axis = 0; axis < 3; ++axis)
        dataset.geometry.setSpacing(axis, micrometres * record.real(LsmRecord::VoxelSize, axis));
    if (!dataset.geometry.spacingAssumed) dataset.geometry.unit = "µm";
    if (record.real(LsmRecord::VoxelSize, 2) == 0) markSliceStepAssumed(dataset);
    applyLsmChannels(dataset, directory, record.integer(LsmRecord::ChannelColours));
    applyLsmTimes(dataset, directory, record);
    return dataset;
}

}  // namespace texelscope
