#include "core/io/audit/TextureFiles.h"
#include "core/base/Text.h"
#include "core/io/Folder.h"
#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace texelscope {

namespace {

/// The kinds of file, by their extensions. A TIFF may be a texture, but is more often a scientist's.
enum class FileKind : std::uint8_t { Container, Picture, Tiff, OtherData, Unknown };

FileKind kindOfFile(const std::filesystem::path& path) {
    const std::string extension = lowercased(path.extension().string()) + '.';
    const auto isAmong = [&](std::string_view list) {
        return extension.size() > 1 && list.find(extension) != std::string_view::npos;
    };
    if (isAmong(".dds.ktx.ktx2.basis.astc.")) return FileKind::Container;
    if (isAmong(".png.jpg.jpeg.tga.bmp.webp.exr.hdr.pfm.jxl.avif.")) return FileKind::Picture;
    if (isAmong(".tif.tiff.")) return FileKind::Tiff;
    return isAmong(".dcm.ima.nii.gz.nrrd.nhdr.mha.mhd.mrc.npy.npz.h5.hdf5.nc.ims.lsm.stk.vtk.vti.img.")
               ? FileKind::OtherData
               : FileKind::Unknown;
}

/// Visits the files below a folder, until `visit` returns false.
void walkBelow(const std::filesystem::path& folder,
               const std::function<bool(const std::filesystem::path&, int depth)>& visit) {
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(
             folder, std::filesystem::directory_options::skip_permission_denied, error);
         !error && entry != end(entry); entry.increment(error)) {
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (std::error_code ignored;
                 entry->is_regular_file(ignored) && !visit(entry->path(), entry.depth()))
            return;
    }
    if (error)
        throw FileError(folder.string(), fmt::format("the folder cannot be read: {}.", error.message()));
}

}  // namespace

std::vector<std::filesystem::path> textureFilesBelow(const std::filesystem::path& folder, const Task& task) {
    std::map<std::filesystem::path, std::vector<std::filesystem::path>> byFolder;
    walkBelow(folder, [&](const std::filesystem::path& path, int) {
        task.throwIfCancelled();
        if (kindOfFile(path) <= FileKind::Tiff) byFolder[path.parent_path()].push_back(path);
        return true;
    });
    std::vector<std::filesystem::path> files;
    for (const auto& entry : byFolder)
        std::ranges::move(inNaturalOrder(entry.second), std::back_inserter(files));
    return files;
}

bool isFolderOfTextures(const std::filesystem::path& path) {
    constexpr std::size_t fewPictures = 12;
    constexpr std::size_t mostLookedAt = 20'000;
    if (std::error_code ignored;
        !is_directory(path, ignored) || isStore(path) || exists(path / "DICOMDIR", ignored))
        return false;
    std::array<std::size_t, 5> counts{};
    std::vector<std::filesystem::path> ownPictures;
    std::size_t seen = 0;
    walkBelow(path, [&](const std::filesystem::path& file, int depth) {
        const FileKind kind = kindOfFile(file);
        ++counts.at(static_cast<std::size_t>(kind));
        if (kind == FileKind::Picture && depth == 0) ownPictures.push_back(file);
        return ++seen < mostLookedAt;
    });
    const auto [containers, pictures, tiffs, others, unknown] = counts;
    if (containers + pictures < 2 || 4 * (tiffs + others) > containers + pictures) return false;
    if (containers > 0) return true;
    const bool isStack = 2 * numberedSeries(ownPictures).size() > ownPictures.size();
    return !isStack && (pictures > fewPictures || ownPictures.empty());
}

}  // namespace texelscope
