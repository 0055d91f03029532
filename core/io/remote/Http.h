#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

// The interface of the plug-in that speaks HTTP. It links nothing of the program's.

namespace texelscope {

/// What signs a request by AWS Signature Version 4.
struct AwsSignature {
    std::string keyId;
    std::string secret;
    std::string region;
};

struct HttpRequest {
    std::string url;
    bool isHead = false;
    /// Whole header lines, such as "Range: bytes=0-15".
    std::vector<std::string> headers;
    /// A signed request follows no redirection, so its headers reach no other host.
    std::optional<AwsSignature> signature;
    /// The file of trusted certificates. If it is empty, the system's are used.
    std::string certificates;
    /// The transfer fails if the body is longer than this.
    std::size_t mostBytes = 0;
    std::function<bool()> isAbandoned;
};

struct HttpResponse {
    /// The value of a header, given its name in lower case. It is empty if there is no such header.
    std::string header(const std::string& name) const {
        const auto found = headers.find(name);
        return found != headers.end() ? found->second : "";
    }

    /// The status code, or 0 if no whole response arrived.
    int status = 0;
    /// Why no whole response arrived, and whether another attempt would fail in the same way.
    std::string failure;
    bool failsForGood = false;
    std::map<std::string, std::string> headers;
    /// The headers Date and Last-Modified, in seconds since 1970.
    std::optional<std::int64_t> date;
    std::optional<std::int64_t> modified;
    std::string body;
};

struct HttpClient {
    /// Sends a request and waits for the response. Many threads may call this at once.
    HttpResponse (*send)(const HttpRequest& request);
    /// `escaped` and `unescaped` convert between text and its percent-encoding.
    std::string (*escaped)(const std::string& text);
    std::string (*unescaped)(const std::string& text);
};

/// The name under which the plug-in exports its HttpClient.
inline constexpr const char* httpClientSymbol = "texelscopeHttpClient";

}  // namespace texelscope
