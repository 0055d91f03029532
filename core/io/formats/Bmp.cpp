#include "core/io/StoredArray.h"
#include "core/io/formats/Formats.h"

#include <QBuffer>
#include <QImageReader>

#include <cstring>

namespace texelscope {
namespace {

/// Qt paints whatever a short file lacks, so the sizes are checked here.
void requireWholeBmp(const File& file, const QSize& size) {
    const auto start = readHeader<std::uint32_t>(file, 10);
    const bool isOldest = readHeader<std::uint32_t>(file, 14) == 12;
    const std::int64_t bits = readHeader<std::uint16_t>(file, isOldest ? 24 : 28);
    const auto compression = isOldest ? 0 : readHeader<std::uint32_t>(file, 30);
    const bool isRunLength = compression == 1 || compression == 2;
    const std::int64_t rows = divideRoundingUp<std::int64_t>(size.width() * bits, 32) * 4 * size.height();
    file.require(start,
                 isRunLength ? std::max<std::int64_t>(readHeader<std::uint32_t>(file, 34),
                                                      std::int64_t{size.width()} * size.height() >> 16)
                             : rows,
                 "the texels");
}

std::vector<Dataset> openBmp(const SharedFile& file, const OpenOptions& /*options*/) {
    QByteArray head = QByteArray::fromStdString(file->text(0, 4096));
    QBuffer buffer(&head);
    const QImageReader header(&buffer, "bmp");
    const QSize size = header.size();
    if (size.isEmpty())
        throw BadData("its header is truncated, damaged, or of a kind of BMP that is not supported.");
    requireWholeBmp(*file, size);

    const ImageShape shape{{size.width(), size.height(), 1},
                           header.imageFormat() == QImage::Format_ARGB32 ? 4 : 3};
    Dataset dataset{.layout = {shape}, .isColour = true};
    dataset.source = StoredArray::of(shape).source(
        bytesDecodedOnce(dataset.layout.checkedBytes(), [=](WritableBytes out, const Task&) {
            QImageReader::setAllocationLimit(0);
            const QImage image =
                QImage::fromData(QByteArray::fromStdString(file->text(0, file->size())), "bmp")
                    .convertedTo(shape.channels == 4 ? QImage::Format_RGBA8888 : QImage::Format_RGB888);
            if (image.size() != size)
                throw BadData("the BMP data is damaged. Copy or export the file again.");
            const std::size_t rowBytes = shape.size.x * shape.channels;
            for (int y = 0; y < image.height(); ++y)
                std::memcpy(&out[y * rowBytes], image.constScanLine(y), rowBytes);
        }));
    return {dataset};
}

}  // namespace

Format bmpFormat() {
    return {.name = "BMP",
            .extensions = {"bmp"},
            .recognises =
                [](const SharedFile&, std::string_view head) {
                    return head.starts_with("BM") && head.size() > 17 &&
                           head.substr(15, 3) == std::string_view("\0\0\0", 3);
                },
            .open = openBmp};
}

}  // namespace texelscope
