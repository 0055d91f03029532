#include "core/io/store/PrivateFolder.h"

namespace texelscope {

void makePrivate(const std::filesystem::path& path) {
    using std::filesystem::perms;
    const auto restrictToOwner = [](const std::filesystem::path& each) {
        std::error_code ignored;
        permissions(each, perms::group_all | perms::others_all, std::filesystem::perm_options::remove,
                    ignored);
    };
    restrictToOwner(path);
    std::error_code failure;
    for (std::filesystem::recursive_directory_iterator entry(path, failure); !failure && entry != end(entry);
         entry.increment(failure))
        if (!entry->is_symlink(failure)) restrictToOwner(entry->path());
}

void createPrivateFolder(const std::filesystem::path& folder) {
    std::error_code ignored;
    create_directories(folder, ignored);
    makePrivate(folder);
}

}  // namespace texelscope
