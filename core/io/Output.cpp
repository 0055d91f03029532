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

void Output::forEachSlab(const Dataset& dataset, const std::function<void(Bytes)>& take) const {
    constexpr std::int64_t slabBytes = 32 << 20;
    const Layout& layout = dataset.layout;
    const ImageShape& image = layout.image;
    const auto slabs = splitIntoSlabs(image.region(), std::max(slabBytes / image.texelBytes(), image.size.x));
    const HostBuffer buffer(slabs.front().texels() * image.texelBytes());
    const std::int64_t total = layout.layers * layout.frames * std::ssize(slabs);
    for (std::int64_t piece = 0; piece < total; ++piece) {
        m_task.checkpoint(piece, total);
        const std::int64_t imageIndex = piece / std::ssize(slabs);
        const Region& slab = slabs[piece % slabs.size()];
        const WritableBytes bytes = buffer.bytes().first(slab.texels() * image.texelBytes());
        dataset.source->read({.frame = imageIndex % layout.frames, .layer = imageIndex / layout.frames}, slab,
                             bytes);
        take(bytes);
    }
}

void Output::writeTexels(const Dataset& dataset) {
    forEachSlab(dataset, [&](Bytes slab) { write(slab); });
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
