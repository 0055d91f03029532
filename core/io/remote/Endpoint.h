#pragma once

#include "core/base/Errors.h"
#include "core/io/remote/AwsSettings.h"
#include "core/io/remote/Http.h"

#include <mutex>
#include <set>

namespace texelscope {

/// A server's answer of 401 or 403.
class AccessDenied : public FileError {
public:
    using FileError::FileError;
};

/// A request for one object below an endpoint.
struct ObjectRequest {
    /// The object's path below the endpoint, without percent-encoding.
    std::string key;
    bool isHead = false;
    /// The value of the Range header, or empty for the whole object.
    std::string range;
    /// Whether the object may well not exist. S3 then denies access unless the bucket may be listed, so a
    /// denial is not tried again.
    bool isGuess = false;
};

/// A folder on a web server or in an S3 bucket. Safe to use from any thread.
class Endpoint {
public:
    /// Parses a URL, and sends nothing. Throws BadData if it cannot be used.
    explicit Endpoint(const std::string& url);

    /// The folder's URL without secrets, for messages.
    const std::string& name() const { return m_name; }
    /// A text that differs between any two folders. It may hold secrets.
    std::string identity() const;

    /// Returns the server's successful response, or nothing if it says that there is no such object. Any
    /// other failure is tried again with back-off, and then thrown as a FileError.
    std::optional<HttpResponse> get(const ObjectRequest& wanted) const;

    /// The names of the folders within one, from S3's listing or a web server's index page. The set is empty
    /// if the server gives neither.
    std::set<std::string> foldersIn(const std::string& path) const;

private:
    std::string region() const;
    /// The URL of the bucket, or of the folder on a web server, without a final slash.
    std::string base() const;
    std::optional<HttpResponse> send(const std::string& target, const ObjectRequest& wanted) const;
    HttpRequest requestFor(const std::string& target, const ObjectRequest& wanted) const;
    /// Takes the bucket's region from a response that names one. Returns whether it differs from `used`.
    bool learnRegion(const HttpResponse& response, const std::string& used) const;
    [[noreturn]] void fail(const HttpResponse& response, const std::string& key, int attempts) const;
    std::set<std::string> foldersInBucket(const std::string& prefix) const;

    std::string m_name;
    /// For a web server: the folder's URL, and the query that every request repeats.
    std::string m_url;
    std::string m_query;
    /// For S3: the bucket, and what every key starts with.
    std::string m_bucket;
    std::string m_prefix;
    AwsSettings m_aws;
    mutable std::mutex m_mutex;
    mutable std::string m_region;
};

}  // namespace texelscope
