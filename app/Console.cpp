#include "app/Console.h"

#include <QString>
#include <unistd.h>

#include "core/base/Text.h"
#include <cmath>
#include <condition_variable>

namespace texelscope {
namespace {

/// Replaces control characters with spaces. Text from a file must not be able to move the cursor, recolour
/// the terminal or reverse the rest of a line.
std::string printable(std::string_view text) {
    QString safe = QString::fromUtf8(QByteArrayView(text));
    for (QChar& letter : safe) {
        const char16_t code = letter.unicode();
        const bool steersText = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
                                code == 0x200e || code == 0x200f || code == 0x61c;
        if (steersText || letter.category() == QChar::Other_Control) letter = ' ';
    }
    return safe.toStdString();
}

void paintProgress(const std::stop_token& stop, const std::string& label, const Task& task) {
    constexpr int width = 30;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    bool painted = false;
    while (!std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(200),
                                                   [&] { return stop.stop_requested(); })) {
        const auto done = static_cast<int>(task.progress() * width);
        fmt::print(stderr, "\r{} {:█<{}}{:░<{}} {:3.0f}%", label, "", done, "", width - done,
                   100 * task.progress());
        painted = true;
    }
    if (painted) fmt::print(stderr, "\r\x1b[K");
}

}  // namespace

void printJson(const Json& object) {
    fmt::print("{}\n", object.dump(2, ' ', false, Json::error_handler_t::replace));
}

void printTable(const Table& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], charactersIn(row[column]));
    }
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            line += printable(row[column]);
            if (column + 1 < row.size()) line.append(widths[column] - charactersIn(row[column]) + 2, ' ');
        }
        fmt::print("{}\n", line);
    }
}

void printHeading(std::string_view heading) {
    fmt::print("\n{}\n", printable(heading));
}

void printWarning(std::string_view warning) {
    fmt::print(stderr, "texelscope: warning: {}\n", printable(warning));
}

void printError(std::string_view message) {
    fmt::print(stderr, "texelscope: {}\n", printable(message));
}

std::string messageOf(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "this machine has run out of memory.";
    const bool isUnknown = dynamic_cast<const UnknownFormat*>(&error) != nullptr;
    return std::string(error.what()) +
           (isUnknown ? " For a file without a header, add --raw TYPE:XxYxZ." : "");
}

ProgressBar::ProgressBar(std::string label) {
    if (isatty(STDERR_FILENO) != 0) m_painter = std::jthread(paintProgress, std::move(label), m_task);
}

}  // namespace texelscope
