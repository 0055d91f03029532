#include "core/base/Errors.h"

#include "core/base/Url.h"
#include <fmt/core.h>

namespace texelscope {

Truncated::Truncated(std::string_view field, std::uint64_t needed, std::uint64_t present)
    : Damaged(fmt::format(
          "the file is truncated: {} should take {} bytes, but only {} are there. Copy or export it again.",
          field, needed, present)) {}

FileError::FileError(std::string_view file, std::string_view cause)
    : Error(fmt::format("{}: {}", withoutSecrets(file), cause)) {}

std::string messageOf(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::bad_alloc&) {
        return "This machine has run out of memory. Close some data, or other programs.";
    } catch (const std::exception& error) {
        return error.what();
    }
}

}  // namespace texelscope
