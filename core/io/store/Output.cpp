#include "core/io/store/Output.h"

#include "core/data/sources/Pieces.h"

#include <isa-l/igzip_lib.h>

#include <fmt/core.h>

#include <algorithm>

#include <unistd.h>

namespace texelscope {

Output::Output(const std::filesystem::path& path, Task task, bool compresses)
    : m_path(path), m_staged(path), m_file(std::fopen(m_staged.path().c_str(), "wbe")),
      m_task(std::move(task)), m_compresses(compresses) {
    if (!m_file) failToWrite();
}

Output::~Output() = default;

void Output::addDataFile(const std::filesystem::path& path) {
    m_dataFile =
        namingFile(path.string(), [&] { return std::make_unique<Output>(path, m_task, m_compresses); });
}

void Output::compress(Wrapper wrapper) {
    m_deflater = std::make_unique<isal_zstream>();
    m_deflaterMemory.resize(ISAL_DEF_LVL2_DEFAULT);
    isal_deflate_init(m_deflater.get());
    m_deflater->gzip_flag = wrapper == Wrapper::Gzip ? IGZIP_GZIP : IGZIP_ZLIB;
    m_deflater->level = 2;
    m_deflater->level_buf = m_deflaterMemory.data();
    m_deflater->level_buf_size = m_deflaterMemory.size();
}

void Output::endCompression() {
    if (m_deflater) deflate({}, true);
    m_deflater.reset();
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
    if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, m_file.get()) != 1) failToWrite();
}

std::int64_t Output::size() const {
    return ::ftello(m_file.get());
}

void Output::seek(std::int64_t offset) {
    if (offset != size() && ::fseeko(m_file.get(), offset, SEEK_SET) != 0) failToWrite();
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

void Output::finish() {
    endCompression();
    // Some file systems have no way to wait for the disk.
    if (std::fflush(m_file.get()) != 0 || (::fdatasync(::fileno(m_file.get())) != 0 && errno != EINVAL))
        failToWrite();
    m_file.reset();
}

void Output::commit() {
    // Both files are whole before either takes its name, so that a full disk leaves the old pair as it was.
    finish();
    if (m_dataFile) m_dataFile->finish();
    m_task.throwIfCancelled();
    if (m_dataFile) m_dataFile->m_staged.commit();
    m_staged.commit();
}

}  // namespace texelscope
