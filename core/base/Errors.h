#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace texelscope {

/// A failure whose message is written for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Damaged or unsupported content, reported by code that does not know which file it is reading.
class BadData : public Error {
public:
    using Error::Error;
};

/// Data that is cut short or corrupt, as opposed to data of a kind that is not supported.
class Damaged : public BadData {
public:
    using BadData::BadData;
};

class Truncated : public Damaged {
public:
    Truncated(std::string_view field, std::uint64_t needed, std::uint64_t present);
};

/// A failure whose message starts with the name of the file.
class FileError : public Error {
public:
    FileError(std::string_view file, std::string_view cause);
};

/// A file that no reader recognises. It may still be opened as raw data.
class UnknownFormat : public FileError {
public:
    using FileError::FileError;
};

/// A file that has been deleted or written to since it was opened.
class StaleFile : public FileError {
public:
    using FileError::FileError;
};

/// An allocation that has failed. Freeing other data may let a second attempt succeed.
class OutOfMemory : public Error {
public:
    using Error::Error;
};

/// Work that cannot be split into bricks needs more memory than a budget allows. Freeing other data would not
/// help.
class BeyondBudget : public Error {
public:
    using Error::Error;
};

/// The data exceeds a fixed limit of this GPU. The CPU back end has no such limit.
class BeyondDeviceLimits : public Error {
public:
    using Error::Error;
};

class DeviceError : public Error {
public:
    using Error::Error;
};

/// A failure after which CUDA stays unusable until the process ends.
class DeviceLost : public DeviceError {
public:
    using DeviceError::DeviceError;
};

class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

/// Runs `work`, and returns what it throws, to be passed to another thread. Returns null if `work` succeeds.
template <class Work>
std::exception_ptr failureOf(const Work& work) {
    try {
        work();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}

/// What to tell the user of a failure.
std::string messageOf(const std::exception_ptr& failure);

/// Whether `failure` holds an exception of the given type.
template <class Kind>
bool isA(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::exception& error) {
        return dynamic_cast<const Kind*>(&error) != nullptr;
    }
}

/// Runs `work`, and rethrows any BadData from it as a FileError that names the file.
template <class Work>
decltype(auto) namingFile(std::string_view file, const Work& work) {
    try {
        return work();
    } catch (const BadData& error) {
        throw FileError(file, error.what());
    }
}

}  // namespace texelscope
