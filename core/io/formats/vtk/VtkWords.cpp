#include "core/io/formats/vtk/VtkWords.h"

#include "core/base/Errors.h"
#include "core/base/Text.h"

namespace texelscope {

char VtkWords::peek() {
    if (m_offset < m_windowStart || m_offset >= m_windowStart + std::ssize(m_window))
        m_window = m_file->text(m_windowStart = m_offset, 1 << 16);
    return m_window.empty() ? '\0' : m_window[m_offset - m_windowStart];
}

std::string VtkWords::restOfLine() {
    std::string text;
    for (; peek() != '\n' && peek() != '\0'; ++m_offset) text += peek();
    return std::string(trimmed(text));
}

std::string VtkWords::line() {
    std::string text = restOfLine();
    ++m_offset;
    return text;
}

std::string VtkWords::word(bool required) {
    while (std::isspace(static_cast<unsigned char>(peek())) != 0) ++m_offset;
    std::string text;
    for (; static_cast<unsigned char>(peek()) > ' '; ++m_offset) text += peek();
    if (text.empty() && required) throw Damaged("the file is truncated. Copy or export it again.");
    return text;
}

bool VtkWords::takes(std::string_view keyword) {
    const std::int64_t start = m_offset;
    if (lowercased(word(false)) == keyword) return true;
    m_offset = start;
    return false;
}

std::int64_t VtkWords::count() {
    const std::int64_t number = parseInteger(word(), "a count");
    if (number < 0) throw BadData("it has a negative count.");
    return number;
}

void VtkWords::skip(std::int64_t bytes) {
    m_file->require(m_offset, bytes, "an array");
    m_offset += bytes;
}

void VtkWords::skipBinaryString() {
    // The two highest bits say whether the length takes 8, 4, 2 or 1 bytes.
    const unsigned first = static_cast<unsigned char>(peek());
    std::int64_t length = first & 0x3fU;
    skip(1);
    for (unsigned left = 8U >> (first >> 6U); left > 1; --left) {
        length = (256 * length) + static_cast<unsigned char>(peek());
        skip(1);
    }
    skip(length);
}

}  // namespace texelscope
