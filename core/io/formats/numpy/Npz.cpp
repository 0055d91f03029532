#include "core/io/formats/Formats.h"
#include "core/io/formats/numpy/Npy.h"

#include <fmt/core.h>
#include <minizip/unzip.h>

#include <array>

namespace texelscope {
namespace {

struct ArchiveMember {
    std::string name;
    unz_file_info64 info{};
    std::int64_t offset = 0;
};

/// Lists an archive's arrays, which is all that Minizip is used for. Their bytes are read in place, or
/// inflated by the faster ISA-L.
std::vector<ArchiveMember> listArrays(const File& file) {
    const auto require = [](bool succeeded) {
        if (!succeeded) throw Damaged("the ZIP archive is truncated or damaged. Copy or export it again.");
    };
    const std::unique_ptr<void, decltype(&unzClose)> archive(unzOpen64(file.path().c_str()), unzClose);
    require(archive != nullptr);
    std::vector<ArchiveMember> members;
    for (int status = unzGoToFirstFile(archive.get()); status != UNZ_END_OF_LIST_OF_FILE;
         status = unzGoToNextFile(archive.get())) {
        ArchiveMember member;
        std::array<char, 4096> name{};
        require(status == UNZ_OK &&
                unzGetCurrentFileInfo64(archive.get(), &member.info, name.data(), name.size() - 1, nullptr, 0,
                                        nullptr, 0) == UNZ_OK);
        member.name = name.data();
        if (!member.name.ends_with(".npy") || member.name.starts_with("__MACOSX/")) continue;
        member.name.resize(member.name.size() - 4);
        const bool encrypted = (member.info.flag & 1U) != 0;
        if (encrypted ||
            (member.info.compression_method != 0 && member.info.compression_method != Z_DEFLATED))
            throw BadData("the archive is encrypted, or packed by a method other than deflate. Save it with "
                          "numpy.savez.");
        require(unzOpenCurrentFile2(archive.get(), nullptr, nullptr, 1) == UNZ_OK);
        member.offset = static_cast<std::int64_t>(unzGetCurrentFileZStreamPos64(archive.get()));
        unzCloseCurrentFile(archive.get());
        members.push_back(member);
    }
    return members;
}

std::vector<Dataset> openNpz(const SharedFile& file, const OpenOptions& options) {
    std::vector<Dataset> datasets;
    Warnings skipped;
    for (const ArchiveMember& member : listArrays(*file)) {
        Payload place{.file = file, .offset = member.offset};
        if (member.info.compression_method == Z_DEFLATED) {
            place.compression = Compression::Deflate;
            place.crc32 = member.info.crc;
        }
        const auto size = static_cast<std::int64_t>(member.info.uncompressed_size);
        try {
            Dataset dataset = openNpy(place, {}, size);
            // The given axes are meant for the arrays that have as many.
            if (!options.axes.empty() && dataset.axes.size() == options.axes.size())
                dataset = openNpy(place, options, size);

            dataset.name = member.name;
            datasets.push_back(std::move(dataset));
        } catch (const UnsupportedArray& error) {
            skipped.push_back(
                {WarningKind::Skipped, fmt::format("Skipped \"{}\": {}", member.name, error.what())});
        }
    }
    if (datasets.empty())
        throw BadData(fmt::format("the archive holds no numeric NumPy array. {}",
                                  skipped.empty() ? "Unpack it first." : skipped.front().text));
    for (Dataset& dataset : datasets)
        dataset.warnings.insert(dataset.warnings.end(), skipped.begin(), skipped.end());
    return datasets;
}

}  // namespace

Format npzFormat() {
    return {.name = "NPZ",
            .extensions = {"npz"},
            .recognises = [](const SharedFile&, std::string_view head) { return head.starts_with("PK\3\4"); },
            .open = openNpz};
}

}  // namespace texelscope
