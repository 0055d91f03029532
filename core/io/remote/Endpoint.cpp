#include "core/io/remote/Endpoint.h"

#include "core/base/Environment.h"
#include "core/base/HostBudget.h"
#include "core/base/Pattern.h"
#include "core/base/Plugin.h"
#include "core/base/Stopwatch.h"
#include "core/base/Text.h"
#include "core/base/Url.h"
#include "core/base/Waiting.h"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <random>
#include <thread>

namespace texelscope {
namespace {

const HttpClient& httpClient() {
    static const auto* const client = static_cast<const HttpClient*>(pluginSymbol("http", httpClientSymbol));
    return *client;
}

/// Percent-encodes each part of a path, and leaves the slashes between them.
std::string escapedPath(const std::string& path) {
    static const Pattern part("[^/]+");
    return part.replacedIn(
        path, [](const Pattern::Match& match) { return httpClient().escaped(std::string(match[0])); });
}

/// Percent-encodes what people type into a URL although it may not stand there, such as spaces and accents.
std::string escapedAsTyped(const std::string& url) {
    std::string result;
    const std::size_t path = url.find('/', url.find("//") + 2);
    for (std::size_t at = 0; at < url.size(); ++at) {
        const auto letter = static_cast<unsigned char>(url[at]);
        result +=
            at > path && (letter <= ' ' || letter > '~') ? fmt::format("%{:02X}", letter) : url.substr(at, 1);
    }
    return result;
}

bool isHostLabel(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '-' || letter == '.' || letter == '_';
    });
}

/// The code in the body of one of S3's errors, such as "NoSuchBucket". The rest of the body can repeat
/// credentials.
std::string s3ErrorCode(const HttpResponse& response) {
    pugi::xml_document document;
    document.load_buffer(response.body.data(), response.body.size());
    const std::string code = document.child("Error").child_value("Code");
    return isHostLabel(code) ? code : "";
}

bool isDenial(const HttpResponse& response) {
    return response.status == 401 || response.status == 403;
}

/// The certificates of this system, which need not be the one that the HTTP library was built for.
std::string systemCertificates() {
    if (std::string chosen = environmentValue({"CURL_CA_BUNDLE", "SSL_CERT_FILE"}); !chosen.empty())
        return chosen;
    for (const char* const usual :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"})
        if (std::error_code ignored; std::filesystem::exists(usual, ignored)) return usual;
    return {};
}

/// Waits before another attempt: twice as long each time, or as long as the server asks.
void backOff(int attempt, const HttpResponse& response, const std::function<bool()>& isAbandoned) {
    // Requests that failed together must not all return together.
    std::random_device random;
    const double own = (50 << attempt) * std::uniform_real_distribution(0.75, 1.25)(random);
    const double asked = 1000 * std::min(toNumber<double>(response.header("retry-after")).value_or(0), 10.0);
    for (const Stopwatch waited; waited.milliseconds() < std::max(own, asked) && !isAbandoned();)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

}  // namespace

Endpoint::Endpoint(const std::string& url) : m_name(withoutSecrets(url)) {
    const std::size_t host = url.find("//") + 2;
    const std::size_t path = std::min(url.find('/', host), url.size());
    if (url.find('@', host) < path)
        throw BadData("a URL may not hold a user or a password. For S3, put the credentials in the AWS "
                      "variables or files.");
    if (std::tolower(url.front()) != 's') {
        m_url = escapedAsTyped(std::string(trimmed(m_name, "/")));
        m_query = url.substr(0, url.find('#')).substr(m_name.size());
        m_aws.certificates = systemCertificates();
        return;
    }
    m_bucket = url.substr(host, path - host);
    if (!isHostLabel(m_bucket)) throw BadData("it names no bucket. Write s3://BUCKET/PATH.");
    m_prefix = trimmed(std::string_view(url).substr(path), "/");
    if (!m_prefix.empty()) m_prefix += '/';
    m_aws = AwsSettings::ofUser();
    if (m_aws.certificates.empty()) m_aws.certificates = systemCertificates();
    m_region = m_aws.region;
    if (!isHostLabel(m_region))
        throw BadData(fmt::format("\"{}\" is not the name of an AWS region.", m_region));
    if (!m_aws.endpoint.empty() && !isUrl(m_aws.endpoint))
        throw BadData("the AWS endpoint must start with https:// or http://.");
}

std::string Endpoint::identity() const {
    return m_bucket.empty() ? m_url + m_query : fmt::format("{} {}/{}", m_aws.endpoint, m_bucket, m_prefix);
}

std::string Endpoint::region() const {
    const std::scoped_lock lock(m_mutex);
    return m_region;
}

std::string Endpoint::base() const {
    if (m_bucket.empty()) return m_url;
    if (!m_aws.endpoint.empty()) return fmt::format("{}/{}", trimmed(m_aws.endpoint, "/"), m_bucket);
    const std::string host =
        fmt::format("s3.{}.amazonaws.com{}", region(), region().starts_with("cn-") ? ".cn" : "");
    // Amazon's certificate does not cover a bucket's name with dots in it.
    return m_bucket.find_first_of("._") == std::string::npos ? fmt::format("https://{}.{}", m_bucket, host)
                                                             : fmt::format("https://{}/{}", host, m_bucket);
}

HttpRequest Endpoint::requestFor(const std::string& target, const ObjectRequest& wanted) const {
    constexpr std::string_view hashOfNothing =
        "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    HttpRequest request{.url = base() + target,
                        .isHead = wanted.isHead,
                        .certificates = m_aws.certificates,
                        .mostBytes = static_cast<std::size_t>(hostBudget() / 2)};
    if (!wanted.range.empty()) request.headers.push_back("Range: " + wanted.range);
    if (m_aws.keyId.empty()) return request;
    request.signature = {m_aws.keyId, m_aws.secret, region()};
    request.headers.push_back(fmt::format("x-amz-content-sha256: {}", hashOfNothing));
    if (!m_aws.sessionToken.empty())
        request.headers.push_back(fmt::format("x-amz-security-token: {}", trimmed(m_aws.sessionToken)));
    return request;
}

bool Endpoint::learnRegion(const HttpResponse& response, const std::string& used) const {
    const std::string named = response.header("x-amz-bucket-region");
    if (m_bucket.empty() || !isHostLabel(named) || named == used) return false;
    const std::scoped_lock lock(m_mutex);
    m_region = named;
    return true;
}

std::optional<HttpResponse> Endpoint::send(const std::string& target, const ObjectRequest& wanted) const {
    constexpr int mostAttempts = 6;
    constexpr double mostMilliseconds = 45'000;
    const std::function<bool()> isAbandoned = watchForAbandonment();
    const Stopwatch stopwatch;
    for (int attempt = 1;; ++attempt) {
        const std::string used = region();
        HttpRequest request = requestFor(target, wanted);
        request.isAbandoned = isAbandoned;
        HttpResponse response = httpClient().send(request);
        if (isAbandoned()) throw Cancelled();
        if (response.status == 200 || response.status == 206) return response;
        if (attempt < mostAttempts && learnRegion(response, used)) continue;
        if (response.status == 404 && s3ErrorCode(response) != "NoSuchBucket") return std::nullopt;
        const bool isFinal = response.failsForGood || response.status == 404 || response.status == 416 ||
                             response.status / 100 == 3 || response.status == 501 || response.status == 405 ||
                             (wanted.isGuess && isDenial(response));
        if (isFinal || attempt == mostAttempts || stopwatch.milliseconds() > mostMilliseconds)
            fail(response, wanted.key, attempt);
        backOff(attempt, response, isAbandoned);
        if (isAbandoned()) throw Cancelled();
    }
}

void Endpoint::fail(const HttpResponse& response, const std::string& key, int attempts) const {
    const std::string code = s3ErrorCode(response);
    const std::string cause =
        response.status == 0 ? response.failure
                             : fmt::format("HTTP {}{}{}", response.status, code.empty() ? "" : ", ", code);
    if (isDenial(response)) {
        std::string_view advice =
            m_bucket.empty() ? "Check the URL." : "Check the path and the AWS credentials.";
        if (!m_bucket.empty() && m_aws.keyId.empty())
            advice = "No AWS key was found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.";
        throw AccessDenied(m_name, fmt::format("access to \"{}\" is denied ({}). {}", key, cause, advice));
    }
    if (code == "NoSuchBucket") throw FileError(m_name, fmt::format("there is no bucket \"{}\".", m_bucket));
    throw FileError(m_name, fmt::format("\"{}\" could not be fetched{} ({}).", key,
                                        attempts > 1 ? fmt::format(" in {} attempts", attempts) : "", cause));
}

std::optional<HttpResponse> Endpoint::get(const ObjectRequest& wanted) const {
    if (std::ranges::count(splitAt(wanted.key, "/"), "..") > 0)
        throw BadData(fmt::format("it names \"{}\", which is outside the store.", wanted.key));
    return send('/' + escapedPath(m_prefix + wanted.key) + m_query, wanted);
}

std::set<std::string> Endpoint::foldersInBucket(const std::string& prefix) const {
    std::set<std::string> names;
    for (std::string resumption;;) {
        // The signature needs the parameters in alphabetical order.
        const std::optional<HttpResponse> page = send(
            fmt::format("/?{}delimiter=%2F&list-type=2&prefix={}", resumption, httpClient().escaped(prefix)),
            {.key = prefix, .isGuess = true});
        pugi::xml_document document;
        if (page) document.load_buffer(page->body.data(), page->body.size());
        const pugi::xml_node result = document.child("ListBucketResult");
        for (const pugi::xml_node folder : result.children("CommonPrefixes"))
            if (const std::string_view whole = folder.child_value("Prefix"); whole.starts_with(prefix))
                names.emplace(trimmed(whole.substr(prefix.size()), "/"));
        const std::string token = result.child_value("NextContinuationToken");
        const std::string next = fmt::format("continuation-token={}&", httpClient().escaped(token));
        if (token.empty() || std::exchange(resumption, next) == next) return names;
    }
}

std::set<std::string> Endpoint::foldersIn(const std::string& path) const {
    static const Pattern link(R"re((?i)href="(?:\./)?([^"/?:.][^"/?]*)/")re");
    const std::string folder = path.empty() ? "" : path + '/';
    std::set<std::string> names;
    try {
        if (!m_bucket.empty()) return foldersInBucket(m_prefix + folder);
        if (const std::optional<HttpResponse> page = get({.key = folder, .isGuess = true}))
            for (const Pattern::Match& match : link.matchesIn(page->body))
                names.insert(httpClient().unescaped(std::string(match[1])));
    } catch (const AccessDenied&) {
        return {};
    }
    return names;
}

}  // namespace texelscope
