#include "core/base/Url.h"

#include "core/base/Text.h"

namespace texelscope {

bool isUrl(const std::filesystem::path& path) {
    const std::string start = lowercased(path.native().substr(0, 8));
    return start.starts_with("http://") || start.starts_with("https://") || start.starts_with("s3://");
}

std::string withoutSecrets(const std::filesystem::path& path) {
    std::string text = path.string();
    if (!isUrl(path)) return text;
    const std::size_t host = text.find("//") + 2;
    if (const std::size_t at = text.substr(0, text.find('/', host)).rfind('@'); at != std::string::npos)
        text.erase(host, at + 1 - host);
    // The keys of S3 have no query, and may hold any character.
    return std::tolower(text.front()) == 's' ? text : text.substr(0, text.find_first_of("?#"));
}

std::filesystem::path absolutePlace(const std::filesystem::path& path) {
    std::error_code ignored;
    const bool isDemo = path.native().starts_with("demo:") && !exists(path, ignored);
    return isDemo || isUrl(path) ? path : absolute(path, ignored);
}

}  // namespace texelscope
