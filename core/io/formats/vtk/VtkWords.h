#pragma once

#include "core/io/store/File.h"

namespace texelscope {

/// Reads the lines and words of a legacy VTK file, between which there may be binary data.
class VtkWords {
public:
    explicit VtkWords(SharedFile file) : m_file(std::move(file)) {}

    /// The rest of the line, trimmed. The line's end is left for `line`, which consumes it.
    std::string restOfLine();
    std::string line();
    /// The next word. At the end of the file, throws BadData if a word is `required`.
    std::string word(bool required = true);
    /// Takes the next word only if it is `keyword`, in any case.
    bool takes(std::string_view keyword);
    std::int64_t count();
    /// Skips a number of bytes. Throws Truncated if the file ends first.
    void skip(std::int64_t bytes);
    /// Skips a string in a binary file, where it follows its length.
    void skipBinaryString();

    std::int64_t offset() const { return m_offset; }

private:
    /// The next character, which is not consumed, or 0 at the end of the file.
    char peek();

    SharedFile m_file;
    std::int64_t m_offset = 0;
    std::string m_window;
    std::int64_t m_windowStart = 0;
};

}  // namespace texelscope
