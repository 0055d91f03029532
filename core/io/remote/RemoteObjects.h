#pragma once

#include "core/io/remote/Endpoint.h"
#include "core/io/store/DiskCache.h"

#include <atomic>
#include <future>

namespace texelscope {

/// What a server says that identifies the content of an object.
struct ObjectVersion {
    static ObjectVersion of(const HttpResponse& response);

    /// A line that changes whenever the content does. It is empty if the server says too little for that, or
    /// if the object is so new that a second change could fall into the same second.
    std::string stamp;
    std::string entityTag;
    std::optional<std::int64_t> size;
};

/// A part of an object. A negative offset counts from its end.
struct ByteRange {
    std::int64_t offset = 0;
    std::int64_t size = 0;
};

struct ObjectBytes {
    std::string bytes;
    ObjectVersion version;
};

/// Reads the objects below an endpoint through the disk cache. Safe to use from any thread.
class RemoteObjects {
public:
    explicit RemoteObjects(const std::string& url) : m_endpoint(url) {}

    const Endpoint& endpoint() const { return m_endpoint; }

    /// Reads an object that describes others, past the cache. The first such read is the moment of opening.
    std::optional<std::string> description(const std::string& key) const;

    /// Reads an object or a part of it, or null if it does not exist. What is cached is used once the
    /// server has confirmed its version. Throws StaleFile if the object was written after the moment of
    /// opening.
    std::shared_ptr<const ObjectBytes> read(const std::string& key, const std::optional<ByteRange>& range,
                                            bool isGuess = false) const;

    /// Reads another part of an object whose version is known. Throws StaleFile if the object has changed.
    std::shared_ptr<const ObjectBytes> readMore(const std::string& key, const ByteRange& range,
                                                const ObjectVersion& known) const;

private:
    /// Runs `fetch`, or waits for its result if another thread is running it for the same bytes.
    std::shared_ptr<const ObjectBytes>
    once(const std::string& cacheKey, const std::function<std::shared_ptr<const ObjectBytes>()>& fetch) const;
    /// The cached bytes, if the server confirms their version.
    std::optional<ObjectBytes> confirmed(const std::string& key, const std::optional<ByteRange>& range) const;
    std::string cacheKeyOf(const std::string& key, const std::optional<ByteRange>& range) const;
    /// The cached bytes, with the stamp that they had.
    std::optional<ObjectBytes> cached(const std::string& key, const std::optional<ByteRange>& range) const;
    std::shared_ptr<const ObjectBytes> download(const std::string& key, const std::optional<ByteRange>& range,
                                                bool isGuess) const;
    ObjectVersion versionSinceOpening(const HttpResponse& response) const;
    [[noreturn]] void failAsStale() const;

    Endpoint m_endpoint;
    DiskCache m_cache{"remote"};
    /// The server's time at the moment of opening, in seconds since 1970, or 0 if it is unknown.
    mutable std::atomic<std::int64_t> m_opened = 0;
    mutable std::mutex m_mutex;
    mutable std::map<std::string, std::shared_future<std::shared_ptr<const ObjectBytes>>> m_underWay;
};

}  // namespace texelscope
