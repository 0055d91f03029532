#include "core/io/formats/zarr/Zarr.h"
#include "core/io/formats/zarr/ZarrFiles.h"
#include "core/io/text/Json.h"

namespace texelscope {
namespace {

/// Whether an array's chunks are in nested folders.
bool hasNestedChunks(const std::filesystem::path& folder) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
         entry.increment(error))
        if (std::isdigit(static_cast<unsigned char>(entry->path().filename().native().front())) != 0)
            return entry->is_directory(error);
    return false;
}

/// Reads the chunks of one array from its folder.
struct LocalChunks {
    void read(const Shape& place, WritableBytes out) const {
        const std::pair<Shape, std::int64_t> location = chunks.locate(place);
        const std::string key = chunks.keyOf(location.first, separator);
        bool isWritten = false;
        const std::exception_ptr failure = failureOf([&] {
            namingChunk(key, [&] {
                std::error_code ignored;
                isWritten = exists(symlink_status(folder / key, ignored)) &&
                            readFrom(File(folder / key), location.second, out);
            });
        });
        requireUnchanged(folder / key);
        if (failure) std::rethrow_exception(failure);
        if (!isWritten) chunks.fillChunk(out);
    }

    /// Throws StaleFile if a chunk has changed. Noting the stamp of every chunk would make opening as slow as
    /// listing them, so the time of the change is compared with that of opening. A chunk that was removed
    /// shows in the folder that held it.
    void requireUnchanged(std::filesystem::path path) const {
        if (!opened) return;
        for (std::error_code ignored; !exists(path, ignored) && path.has_relative_path();)
            path = path.parent_path();
        if (hasChangedSince(path, *opened))
            throw StaleFile(folder.string(), "the store has changed since it was opened. Open it again.");
    }

    bool readFrom(const File& file, std::int64_t entry, WritableBytes out) const {
        ZarrChunks::IndexEntry place{0, file.size()};
        if (!chunks.shard.empty()) {
            const std::int64_t bytes = chunks.indexBytes();
            file.require(0, bytes, "its index");
            place = chunks.decodeIndex(
                bytesOfText(file.text(chunks.indexFirst ? 0 : file.size() - bytes, bytes)))[entry];
            if (ZarrChunks::isUnwritten(place)) return false;
        }
        const auto [offset, size] = place;
        file.require(offset, size < 0 ? file.size() + 1 : size, "a chunk");
        if (chunks.coding.steps() == 0 && size == std::ssize(out))
            file.read(offset, out);
        else
            chunks.coding.decode(bytesOfText(file.text(offset, size)), out);
        return true;
    }

    ZarrChunks chunks;
    std::filesystem::path folder;
    char separator;
    std::optional<std::chrono::system_clock::time_point> opened;
};

class LocalZarr final : public ZarrFiles {
public:
    LocalZarr(std::filesystem::path root, std::optional<std::chrono::system_clock::time_point> opened)
        : m_root(std::move(root)), m_opened(opened) {}

    std::optional<std::string> description(const std::string& path) const override {
        if (std::error_code ignored; !exists(m_root / path, ignored)) return std::nullopt;
        return File(m_root / path).text(0, maxJsonBytes + 4);
    }

    std::set<std::string> childrenOf(const std::string& group) const override {
        std::set<std::string> children;
        std::error_code ignored;
        for (const auto& entry : std::filesystem::directory_iterator(m_root / group, ignored))
            if (!entry.is_symlink(ignored) && isZarrStore(entry.path()))
                children.insert(entry.path().filename());
        return children;
    }

    void connect(ChunkedArray& array, ZarrChunks chunks) const override {
        const std::filesystem::path folder = m_root / chunks.path;
        // The chunks of a store that is gone would pass for ones that were never written.
        const std::filesystem::path marker = folder / chunks.descriptionName;
        array.requireUnchanged = [marker, stamp = FileStamp::of(marker)] { stamp.requireOf(marker); };
        const char separator =
            chunks.separator.value_or(!chunks.separator && hasNestedChunks(folder) ? '/' : '.');
        array.open = [local = std::make_shared<const LocalChunks>(
                          LocalChunks{std::move(chunks), folder, separator, m_opened})] {
            return std::bind_front(&LocalChunks::read, local);
        };
    }

private:
    std::filesystem::path m_root;
    std::optional<std::chrono::system_clock::time_point> m_opened;
};

}  // namespace

std::unique_ptr<ZarrFiles> localZarr(const std::filesystem::path& folder,
                                     std::optional<std::chrono::system_clock::time_point> opened) {
    return std::make_unique<LocalZarr>(folder, opened);
}

}  // namespace texelscope
