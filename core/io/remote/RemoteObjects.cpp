#include "core/io/remote/RemoteObjects.h"

#include "core/base/Text.h"

#include <fmt/format.h>

namespace texelscope {
namespace {

std::string rangeHeaderOf(const std::optional<ByteRange>& range) {
    if (!range) return {};
    return range->offset < 0 ? fmt::format("bytes={}", range->offset)
                             : fmt::format("bytes={}-{}", range->offset, range->offset + range->size - 1);
}

/// Where a range begins in an object of a given size. Throws Truncated unless the object holds all of it.
std::int64_t startWithin(const ByteRange& range, std::int64_t size, const std::string& key) {
    const std::int64_t start = range.offset < 0 ? size + range.offset : range.offset;
    if (start < 0 || range.size > size - start)
        throw Truncated(key, std::max<std::int64_t>(start, 0) + range.size, size);
    return start;
}

}  // namespace

ObjectVersion ObjectVersion::of(const HttpResponse& response) {
    const std::string range = response.header("content-range");
    ObjectVersion version{.entityTag = response.header("etag"),
                          .size = toNumber<std::int64_t>(response.status == 206
                                                             ? range.substr(range.find('/') + 1)
                                                             : response.header("content-length"))};
    const bool isSettled = response.modified && response.date ? *response.date - *response.modified >= 2
                                                              : !version.entityTag.empty();
    if (isSettled)
        version.stamp = fmt::format("{} {} {}", version.entityTag, response.modified.value_or(0),
                                    version.size.value_or(0));
    return version;
}

void RemoteObjects::failAsStale() const {
    throw StaleFile(m_endpoint.name(), "the store has changed since it was opened. Open it again.");
}

ObjectVersion RemoteObjects::versionSinceOpening(const HttpResponse& response) const {
    // A server that makes its objects on request calls each of them just modified.
    if (m_opened > 0 && response.modified > m_opened.load() &&
        response.modified < response.date.value_or(0) - 1)
        failAsStale();
    return ObjectVersion::of(response);
}

std::optional<std::string> RemoteObjects::description(const std::string& key) const {
    std::optional<HttpResponse> response = m_endpoint.get({.key = key, .isGuess = true});
    if (!response) return std::nullopt;
    std::int64_t unknown = 0;
    m_opened.compare_exchange_strong(unknown, response->date.value_or(0));
    return std::move(response->body);
}

std::string RemoteObjects::cacheKeyOf(const std::string& key, const std::optional<ByteRange>& range) const {
    return fmt::format("{}\n{}\n{}", m_endpoint.identity(), key, rangeHeaderOf(range));
}

std::optional<ObjectBytes> RemoteObjects::cached(const std::string& key,
                                                 const std::optional<ByteRange>& range) const {
    if (std::optional<DiskCache::Entry> entry = m_cache.load(cacheKeyOf(key, range)))
        return ObjectBytes{std::move(entry->bytes), {std::move(entry->stamp)}};
    // A server that ignores ranges has sent the whole object.
    std::optional<ObjectBytes> whole = range ? cached(key, std::nullopt) : std::nullopt;
    if (whole && failureOf([&] {
            whole->bytes =
                whole->bytes.substr(startWithin(*range, std::ssize(whole->bytes), key), range->size);
        }))
        return std::nullopt;
    return whole;
}

std::shared_ptr<const ObjectBytes>
RemoteObjects::download(const std::string& key, const std::optional<ByteRange>& range, bool isGuess) const {
    std::optional<HttpResponse> response =
        m_endpoint.get({.key = key, .range = rangeHeaderOf(range), .isGuess = isGuess});
    if (!response) return nullptr;
    auto shared = std::make_shared<const ObjectBytes>(
        ObjectBytes{std::move(response->body), versionSinceOpening(*response)});
    const ObjectBytes& object = *shared;
    const bool isPart = response->status == 206;
    if (isPart) {
        const std::string sent = response->header("content-range");
        const std::int64_t size = object.version.size.value_or(INT64_MAX);
        const bool startsRight =
            range && (!object.version.size ||
                      sent.starts_with(fmt::format("bytes {}-", startWithin(*range, size, key))));
        if (!startsRight || std::ssize(object.bytes) != range->size)
            throw FileError(m_endpoint.name(),
                            fmt::format("the server sent another part of \"{}\" than was asked for.", key));
    }
    if (!object.version.stamp.empty())
        m_cache.storeAsync(cacheKeyOf(key, isPart ? range : std::nullopt), {shared, &object.bytes},
                           object.version.stamp);
    if (!range || isPart) return shared;
    return std::make_shared<const ObjectBytes>(
        ObjectBytes{object.bytes.substr(startWithin(*range, std::ssize(object.bytes), key), range->size),
                    object.version});
}

std::optional<ObjectBytes> RemoteObjects::confirmed(const std::string& key,
                                                    const std::optional<ByteRange>& range) const {
    std::optional<ObjectBytes> kept = cached(key, range);
    if (!kept) return std::nullopt;
    // If-Modified-Since would miss an object that was replaced by an older one. Some servers do not answer
    // HEAD.
    std::optional<HttpResponse> head;
    const std::exception_ptr failure =
        failureOf([&] { head = m_endpoint.get({.key = key, .isHead = true, .isGuess = true}); });
    if (failure && isA<Cancelled>(failure)) std::rethrow_exception(failure);
    if (!head || versionSinceOpening(*head).stamp != kept->version.stamp) return std::nullopt;
    return ObjectBytes{std::move(kept->bytes), ObjectVersion::of(*head)};
}

std::shared_ptr<const ObjectBytes>
RemoteObjects::once(const std::string& cacheKey,
                    const std::function<std::shared_ptr<const ObjectBytes>()>& fetch) const {
    std::unique_lock lock(m_mutex);
    const auto [entry, isFirst] = m_underWay.try_emplace(cacheKey, std::async(std::launch::deferred, fetch));
    const auto result = entry->second;
    lock.unlock();
    result.wait();
    if (isFirst) {
        lock.lock();
        m_underWay.erase(cacheKey);
    }
    return result.get();
}

std::shared_ptr<const ObjectBytes>
RemoteObjects::read(const std::string& key, const std::optional<ByteRange>& range, bool isGuess) const {
    return once(cacheKeyOf(key, range), [&] {
        std::optional<ObjectBytes> kept = confirmed(key, range);
        return kept ? std::make_shared<const ObjectBytes>(std::move(*kept)) : download(key, range, isGuess);
    });
}

std::shared_ptr<const ObjectBytes> RemoteObjects::readMore(const std::string& key, const ByteRange& range,
                                                           const ObjectVersion& known) const {
    return once(cacheKeyOf(key, range), [&] {
        if (std::optional<ObjectBytes> kept = cached(key, range); kept && kept->version.stamp == known.stamp)
            return std::make_shared<const ObjectBytes>(std::move(*kept));
        std::shared_ptr<const ObjectBytes> fresh = download(key, range, false);
        if (!fresh || fresh->version.entityTag != known.entityTag || fresh->version.size != known.size ||
            (!known.stamp.empty() && fresh->version.stamp != known.stamp))
            failAsStale();
        return fresh;
    });
}

}  // namespace texelscope
