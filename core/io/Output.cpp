#include "core/io/Output.h"

#include "core/data/Pieces.h"

#include <QFile>
#include <isa-l/igzip_lib.h>

#include <QSaveFile>
#include <fmt/core.h>

#include <algorithm>

namespace texelscope {

void requireReplaceable(const std::filesystem::path& path, bool replace) {
    std::error_code ignored;
    if (!exists(path, ignored)) return;
    if (!is_regular_file(path, ignored))
        throw BadData("it is a folder, a device or a pipe. Choose another name.");
    if (!replace) throw BadData("it already exists. Choose another name, or replace it with --force.");
}

void failToWrite(std::string_view reason) {
    throw BadData(
        fmt::format("it cannot be written{}{}. Check the folder, its permissions and its free space.",
                    reason.empty() ? "" : ": ", reason));
}

Output::Output(const std::filesystem::path& path, Task task, bool replaces)
    : m_path(path), m_file(std::make_unique<QSaveFile>(QFile::decodeName(path.c_str()))),
      m_task(std::move(task)), m_replaces(replaces) {
    if (!m_file->open(QIODevice::WriteOnly)) fail();
}

Output::~Output() = default;

Output& Output::companion(const std::filesystem::path& path) {
    namingFile(path.string(), [&] {
        requireReplaceable(path, m_replaces);
        m_companion = std::make_unique<Output>(path, m_task);
    });
    return *m_companion;
}

void Output::compress() {
    m_deflater = std::make_unique<isal_zstream>();
    m_deflaterMemory.resize(ISAL_DEF_LVL2_DEFAULT);
    isal_deflate_init(m_deflater.get());
    m_deflater->gzip_flag = IGZIP_GZIP;
    m_deflater->level = 2;
    m_deflater->level_buf = m_deflaterMemory.data();
    m_deflater->level_buf_size = m_deflaterMemory.size();
}

void Output::deflate(Bytes bytes, bool last) {
    std::vector<std::byte> packed(1 << 20);
    m_deflater->next_in = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(bytes.data()));
    m_deflater->avail_in = bytes.size();
    m_deflater->end_of_stream = last ? 1 : 0;
    while (m_deflater->avail_in > 0 || (last && m_deflater->internal_state.state != ZSTATE_END)) {
        m_deflater->next_out = reinterpret_cast<std::uint8_t*>(packed.data());
        m_deflater->avail_out = packed.size();
        if (isal_deflate(m_deflater.get()) != COMP_OK) throw BadData("it cannot be compressed.");
        writeStored(std::span(packed).first(packed.size() - m_deflater->avail_out));
    }
}

void Output::write(Bytes bytes) {
    if (m_deflater)
        deflate(bytes, false);
    else
        writeStored(bytes);
}

void Output::writeStored(Bytes bytes) {
    if (m_file->write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes))
        fail();
}

std::int64_t Output::size() const {
    return m_file->pos();
}

void Output::seek(std::int64_t offset) {
    if (offset != size() && !m_file->seek(offset)) fail();
}

void Output::forEachSlab(const Dataset& dataset, const std::vector<Subresource>& images,
                         const std::function<void(Bytes)>& take) const {
    const std::vector<Piece> slabs = slabsOf(dataset, images);
    readPieces(dataset, slabs, m_task, [&](const Piece& slab, const HostBuffer& texels) {
        m_task.report(&slab - slabs.data(), std::ssize(slabs));
        take(texels.bytes());
        return true;
    });
}

void Output::writeTexels(const Dataset& dataset) {
    const std::vector<Subresource> images = dataset.layout.subresources();
    if (m_deflater || dataset.source->isSequential()) {
        forEachSlab(dataset, images, [&](Bytes slab) { write(slab); });
        return;
    }
    // Bricks have less halo than slabs, and cut fewer chunks.
    const ImageShape& shape = dataset.layout.image;
    std::vector<Piece> bricks;
    for (const Subresource& image : images)
        for (const Region& brick : splitIntoTiles(shape.region(), brickFor(dataset, 0)))
            bricks.push_back({image, brick});
    const std::int64_t start = size();
    readPieces(dataset, bricks, m_task, [&](const Piece& brick, const HostBuffer& texels) {
        m_task.report(&brick - bricks.data(), std::ssize(bricks));
        const std::int64_t image = (brick.image.layer * dataset.layout.frames) + brick.image.frame;
        const Index3 size = brick.region.size();
        for (const Region& run :
             splitIntoSlabs(brick.region, size.x * (size.x == shape.size.x ? size.y : 1))) {
            seek(start + (image * shape.bytes()) + (shape.region().offsetOf(run.begin) * shape.texelBytes()));
            write(texels
                      .part(brick.region.offsetOf(run.begin) * shape.texelBytes(),
                            run.texels() * shape.texelBytes())
                      .bytes());
        }
        return true;
    });
}

void Output::commit() {
    m_task.throwIfCancelled();
    if (m_deflater) deflate({}, true);
    if (m_companion) m_companion->commit();
    if (!m_file->commit()) fail();
}

void Output::fail() const {
    failToWrite(m_file->errorString().toStdString());
}

}  // namespace texelscope
