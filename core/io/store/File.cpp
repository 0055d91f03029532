#include "core/io/store/File.h"

#include "core/base/Errors.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace texelscope {
namespace {

[[noreturn]] void failToRead(const std::error_code& error) {
    if (error == std::errc::no_such_file_or_directory)
        throw BadData("there is no such file. Check the name and the folder.");
    throw BadData(fmt::format("it cannot be read: {}.", error.message()));
}

}  // namespace

File::File(std::filesystem::path path) : m_path(std::move(path)) {
    std::error_code error;
    const auto status = std::filesystem::status(m_path, error);
    if (error) failToRead(error);
    if (!is_regular_file(status)) throw BadData("it is a folder, a device or a pipe, not a regular file.");
    m_stamp = FileStamp::of(m_path);
    if (size() == 0) throw BadData("the file is empty. Copy or export it again.");
    m_descriptor = ::open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (m_descriptor < 0) failToRead({errno, std::generic_category()});
}

File::~File() {
    ::close(m_descriptor);
}

void File::require(std::int64_t offset, std::int64_t count, std::string_view field) const {
    if (count < 0) throw Damaged(fmt::format("it is damaged: {} has a negative length.", field));
    const std::int64_t present = offset < 0 ? 0 : std::max<std::int64_t>(size() - offset, 0);
    if (count > present) throw Truncated(field, count, present);
}

void File::read(std::int64_t offset, WritableBytes out) const {
    while (!out.empty()) {
        const ssize_t count = ::pread(m_descriptor, out.data(), out.size(), offset);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) failToRead({errno, std::generic_category()});
        if (count == 0) break;
        out = out.subspan(count);
        offset += count;
    }
    requireUnchanged();
    if (!out.empty()) throw Damaged("the file is truncated. Copy or export it again.");
}

std::string File::text(std::int64_t offset, std::int64_t count) const {
    std::string text(std::clamp<std::int64_t>(size() - offset, 0, count), '\0');
    read(offset, std::as_writable_bytes(std::span(text)));
    return text;
}

SharedFile openDataFile(const File& header, const std::filesystem::path& name) {
    try {
        return std::make_shared<File>(header.m_dataFiles.emplace_back(header.path().parent_path() / name));
    } catch (const BadData& error) {
        throw BadData(fmt::format("its data is in \"{}\", but {}", name.string(), error.what()));
    }
}

void failAsChanged() {
    throw BadData("the file has changed since it was opened. Open it again.");
}

}  // namespace texelscope
