#pragma once

#include "core/base/Task.h"
#include "core/io/store/File.h"

#include <optional>

namespace texelscope {

/// Parses one number as programs write them: also with a leading +, Fortran's D for an exponent, or too large
/// or small for the type.
template <class T>
std::optional<T> writtenNumber(std::string_view word);

/// Takes the first line off a text, whichever line ending it has.
std::string_view takeLine(std::string_view& text);

/// Counts the line endings in a text. A carriage return with a line feed counts once.
std::int64_t linesEndedIn(std::string_view text);

/// Numbers between white space, commas or semicolons, which go on to the end of a file. Each may be a
/// spreadsheet's cell: in quotes, or a word for no value.
struct NumberRun {
    SharedFile file;
    std::int64_t offset = 0;
    /// The line that the offset is in, counted from 1.
    std::int64_t line = 1;
};

/// Parses a run of numbers on all cores, and stores them unless `out` is empty. Throws BadData that gives the
/// line, unless there are exactly `count`. In that message, `asker` completes "the 24 numbers that".
void readNumbers(const NumberRun& run, std::int64_t count, std::string_view asker, WritableBytes out,
                 const Task& task);

}  // namespace texelscope
