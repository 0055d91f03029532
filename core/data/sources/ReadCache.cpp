#include "core/data/sources/ReadCache.h"

#include "core/base/HostBudget.h"

#include <algorithm>
#include <list>
#include <map>
#include <mutex>

namespace texelscope {
namespace {

struct CachedCells {
    using Name = std::pair<const ReadCache*, ReadCache::Key>;
    struct Entry {
        Name name;
        ReadCache::Cell cell;
        std::int64_t bytes = 0;
    };
    using Index = std::map<Name, std::list<Entry>::iterator>;

    /// The one cache, which outlives every static that holds a source.
    static CachedCells& instance() {
        static auto* const cells = new CachedCells;
        return *cells;
    }

    /// Moves an entry to a list that is freed outside the lock.
    Index::iterator remove(Index::iterator place, std::list<Entry>& unwanted) {
        bytes -= place->second->bytes;
        unwanted.splice(unwanted.end(), byAge, place->second);
        return index.erase(place);
    }

    std::mutex mutex;
    std::list<Entry> byAge;
    Index index;
    std::int64_t bytes = 0;
};

}  // namespace

ReadCache::~ReadCache() {
    CachedCells& all = CachedCells::instance();
    std::list<CachedCells::Entry> unwanted;
    const std::scoped_lock lock(all.mutex);
    for (auto place = all.index.lower_bound({this, {}});
         place != all.index.end() && place->first.first == this;)
        place = all.remove(place, unwanted);
}

std::int64_t ReadCache::capacity() {
    return std::min<std::int64_t>(hostBudget() / 4, std::int64_t{2} << 30);
}

std::int64_t ReadCache::bytesHeld() {
    CachedCells& all = CachedCells::instance();
    const std::scoped_lock lock(all.mutex);
    return all.bytes;
}

ReadCache::Cell ReadCache::find(const Key& key) const {
    CachedCells& all = CachedCells::instance();
    const std::scoped_lock lock(all.mutex);
    const auto place = all.index.find({this, key});
    if (place == all.index.end()) return nullptr;
    all.byAge.splice(all.byAge.end(), all.byAge, place->second);
    return place->second->cell;
}

void ReadCache::keep(const Key& key, Cell cell, std::int64_t bytes) const {
    constexpr std::int64_t bookkeeping = 256;
    CachedCells& all = CachedCells::instance();
    std::list<CachedCells::Entry> unwanted;
    const std::scoped_lock lock(all.mutex);
    if (all.index.contains({this, key})) return;
    bytes += bookkeeping;
    while (!all.byAge.empty() && all.bytes + bytes > capacity())
        all.remove(all.index.find(all.byAge.front().name), unwanted);
    all.index[{this, key}] = all.byAge.insert(all.byAge.end(), {{this, key}, std::move(cell), bytes});
    all.bytes += bytes;
}

void ReadCache::drop(const Key& key) const {
    CachedCells& all = CachedCells::instance();
    std::list<CachedCells::Entry> unwanted;
    const std::scoped_lock lock(all.mutex);
    if (const auto place = all.index.find({this, key}); place != all.index.end()) all.remove(place, unwanted);
}

}  // namespace texelscope
