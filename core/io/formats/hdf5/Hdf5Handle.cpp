#include "core/io/formats/hdf5/Hdf5Handle.h"

#include <fmt/format.h>

#include "core/base/Errors.h"

namespace texelscope {
namespace {

hid_t openHdf5File(const File& file, bool isLive) {
    const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
    // A lock would stop the program that is writing the file.
    H5Pset_file_locking(access, false, true);
    return H5Fopen(file.path().c_str(), isLive ? H5F_ACC_SWMR_READ : H5F_ACC_RDONLY, access);
}

}  // namespace

std::unique_lock<std::recursive_mutex> lockHdf5() {
    static std::recursive_mutex mutex;
    std::unique_lock lock(mutex);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    return lock;
}

template <class Status>
Status checkedHdf5(Status status) {
    if (status >= 0) return status;
    std::string reason;
    const auto keepInnermost = [](unsigned index, const H5E_error2_t* error, void* text) {
        if (index == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keepInnermost, &reason);
    if (reason.starts_with("truncated")) throw Damaged("the file is truncated. Copy or export it again.");
    throw BadData(fmt::format("HDF5 cannot read it: {}.", reason));
}

template int checkedHdf5(int);
template hid_t checkedHdf5(hid_t);

Hdf5Handle::~Hdf5Handle() {
    const auto lock = lockHdf5();
    H5Idec_ref(m_id);
}

Hdf5Object::Hdf5Object(SharedFile file, const std::string& name, bool isLive)
    : m_file(std::move(file)), m_isLive(isLive),
      m_object(open(Hdf5Handle(openHdf5File(*m_file, isLive)), name)) {}

Hdf5Object::Hdf5Object(const Hdf5Object& sibling, const std::string& name)
    : m_file(sibling.m_file), m_isLive(sibling.m_isLive), m_object(open(sibling, name)) {}

hid_t Hdf5Object::open(hid_t place, const std::string& name) const {
    struct Guard {
        const File* file;
        std::exception_ptr refusal;
    } guard{m_file.get(), nullptr};

    const auto checkLink = [](const char*, const char*, const char* target, const char*, unsigned*, hid_t,
                              void* data) {
        auto& seen = *static_cast<Guard*>(data);
        seen.refusal = failureOf([&] { requireOrdinaryFile(*seen.file, target); });
        return seen.refusal ? -1 : 0;
    };
    const Hdf5Handle access(H5Pcreate(H5P_DATASET_ACCESS));
    H5Pset_elink_cb(access, checkLink, &guard);
    H5Pset_efile_prefix(access, "${ORIGIN}");
    // Only H5Dopen heeds the prefix, so it is tried first. Most objects are datasets.
    hid_t object = H5Dopen2(place, name.c_str(), access);
    if (object < 0 && !guard.refusal) object = H5Oopen(place, name.c_str(), access);
    if (guard.refusal) std::rethrow_exception(guard.refusal);
    // Checked here, before the next call clears the reason.
    return checkedHdf5(object);
}

std::filesystem::path requireOrdinaryFile(const File& header, const std::filesystem::path& name) {
    const std::filesystem::path folder = header.path().parent_path();
    std::filesystem::path found;
    for (const std::filesystem::path& candidate :
         {folder / name, name, folder / name.filename(), name.filename()}) {
        std::error_code ignored;
        if (!exists(candidate, ignored)) continue;
        if (found.empty()) found = candidate;
        if (!is_regular_file(candidate, ignored))
            throw BadData(fmt::format(
                "its data is in \"{}\", but it is a folder, a device or a pipe, not a regular file.",
                name.string()));
    }
    if (found.empty())
        throw BadData(fmt::format("its data is in \"{}\", but there is no such file.", name.string()));
    return found;
}

}  // namespace texelscope
