#include "core/io/formats/hdf5/OtherFiles.h"

#include <fmt/format.h>

#include "core/base/Errors.h"
#include "core/data/Layout.h"

namespace texelscope {

OtherFiles::OtherFiles(const Hdf5Object& dataset) : m_main(dataset.file()) {
    addFilesOf(dataset, 0);
}

void OtherFiles::requireUnchanged() const {
    for (const auto& [path, stamp] : m_stamps) stamp.requireOf(path);
}

SharedFile OtherFiles::add(const File& header, const std::filesystem::path& name) {
    const std::filesystem::path path = absolute(requireOrdinaryFile(header, name));
    SharedFile file =
        m_stamps.contains(path) ? std::make_shared<const File>(path) : openDataFile(*m_main, path);
    m_stamps.emplace(path, file->stamp());
    return file;
}

void OtherFiles::addFilesOf(const Hdf5Object& dataset, int depth) {
    const std::filesystem::path path = pathOfFileWith(dataset);
    const SharedFile owner =
        path == dataset.file()->path() ? dataset.file() : add(*dataset.file(), absolute(path));
    const Hdf5Handle creation(H5Dget_create_plist(dataset));
    if (H5Pget_layout(creation) == H5D_VIRTUAL) addVirtualSources(dataset, owner, creation, depth);
    if (H5Pget_external_count(creation) <= 0) return;

    std::int64_t bytes =
        checkedProduct(H5Sget_simple_extent_npoints(Hdf5Handle(H5Dget_space(dataset))),
                       static_cast<std::int64_t>(H5Tget_size(Hdf5Handle(H5Dget_type(dataset)))));
    for (int index = 0; index < H5Pget_external_count(creation); ++index) {
        std::array<char, 4096> name{};
        off_t offset = 0;
        hsize_t size = 0;
        checkedHdf5(H5Pget_external(creation, index, name.size() - 1, name.data(), &offset, &size));
        const auto part = static_cast<std::int64_t>(std::min<hsize_t>(size, bytes));
        add(*owner, name.data())->require(offset, part, "the texels");
        bytes -= part;
    }
}

void OtherFiles::addVirtualSources(const Hdf5Object& dataset, const SharedFile& owner, hid_t creation,
                                   int depth) {
    constexpr int deepest = 8;
    if (depth == deepest) throw BadData("its virtual datasets nest deeper than the limit of 8 levels.");
    std::size_t sources = 0;
    checkedHdf5(H5Pget_virtual_count(creation, &sources));
    for (std::size_t index = 0; index < sources; ++index) {
        std::array<char, 4096> fileName{};
        std::array<char, 4096> name{};
        checkedHdf5(H5Pget_virtual_filename(creation, index, fileName.data(), fileName.size() - 1));
        checkedHdf5(H5Pget_virtual_dsetname(creation, index, name.data(), name.size() - 1));
        const SharedFile file =
            std::string_view(fileName.data()) == "." ? owner : add(*owner, fileName.data());
        if (m_checkedSources.contains({file->path(), name.data()})) continue;
        std::optional<Hdf5Object> source;
        try {
            source.emplace(file, name.data(), dataset.isLive());
        } catch (const BadData& error) {
            throw BadData(fmt::format(R"(its virtual data is "{}" in "{}", but {})", name.data(),
                                      file->path().filename().string(), error.what()));
        }
        addFilesOf(*source, depth + 1);
        m_checkedSources.emplace(file->path(), name.data());
    }
}

std::filesystem::path pathOfFileWith(hid_t object) {
    std::array<char, 4096> name{};
    H5Fget_name(object, name.data(), name.size() - 1);
    return name.data();
}

}  // namespace texelscope
