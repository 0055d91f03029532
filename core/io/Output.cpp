#include "core/io/Output.h"

#include <QFile>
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

Output::Output(const std::filesystem::path& path, Task task)
    : m_file(std::make_unique<QSaveFile>(QFile::decodeName(path.c_str()))), m_task(std::move(task)) {
    if (!m_file->open(QIODevice::WriteOnly)) fail();
}

Output::~Output() = default;

void Output::write(Bytes bytes) {
    if (m_file->write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes))
        fail();
}

std::int64_t Output::size() const {
    return m_file->pos();
}

void Output::seek(std::int64_t offset) {
    if (!m_file->seek(offset)) fail();
}

void Output::forEachSlab(const Dataset& dataset, const std::vector<Subresource>& images,
                         const std::function<void(Bytes)>& take) const {
    constexpr std::int64_t slabBytes = 32 << 20;
    const ImageShape& largest = dataset.layout.image;
    const std::int64_t most = std::max(slabBytes / largest.texelBytes(), largest.size.x);
    std::vector<std::pair<Subresource, Region>> pieces;
    for (const Subresource& image : images)
        for (const Region& slab : splitIntoSlabs(dataset.layout.imageAt(image.level).region(), most))
            pieces.emplace_back(image, slab);
    const HostBuffer buffer(most * largest.texelBytes());
    m_task.forEach(pieces, [&](const auto& piece) {
        const WritableBytes bytes = buffer.bytes().first(piece.second.texels() * largest.texelBytes());
        dataset.source->read(piece.first, piece.second, bytes);
        take(bytes);
    });
}

void Output::writeTexels(const Dataset& dataset) {
    forEachSlab(dataset, dataset.layout.subresources(), [&](Bytes slab) { write(slab); });
}

void Output::commit() {
    m_task.throwIfCancelled();
    if (!m_file->commit()) fail();
}

void Output::fail() const {
    throw BadData(
        fmt::format("it cannot be written: {}. Check the folder, its permissions and its free space.",
                    m_file->errorString().toStdString()));
}

}  // namespace texelscope
