#include "core/io/Contents.h"

#include "core/base/Text.h"
#include "core/data/sources/Combined.h"
#include "core/io/Open.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace texelscope {

std::size_t Contents::preferred() const {
    if (prefersFirst) return 0;
    const auto rank = [](const Dataset& dataset) {
        return std::tuple(dataset.isAuxiliary,
                          -dataset.layout.checkedBytes() / bytesOf(dataset.layout.image.type),
                          std::string_view(dataset.name));
    };
    return std::ranges::min_element(datasets, {}, rank) - datasets.begin();
}

std::vector<std::string> Contents::unrelatedNames() const {
    const auto isFromFirstFile = [&](const Dataset& dataset) {
        return dataset.provenance == datasets.front().provenance;
    };
    if (!isFolder() || std::ranges::all_of(datasets, isFromFirstFile)) return {};
    std::vector<std::string> names;
    for (const Dataset& dataset : datasets) {
        const auto& [kind, header, sources] = *dataset.provenance;
        names.push_back(dataset.name);
        if (header.empty() && dataset.name.find(displayName(sources.front())) == std::string::npos)
            names.back() +=
                fmt::format(" ({} … {})", displayName(sources.front()), displayName(sources.back()));
    }
    return names;
}

std::size_t Contents::indexOf(std::string_view name) const {
    std::vector<std::string_view> names;
    for (const Dataset& dataset : datasets) {
        if (dataset.name == name) return names.size();
        names.emplace_back(dataset.name);
    }
    throw BadData(fmt::format("it has no dataset \"{}\". Choose from: {}.", name, fmt::join(names, ", ")));
}

void Contents::addFieldNamed(const std::string& name) {
    if (std::ranges::count(datasets, name, &Dataset::name) > 0) return;
    if (std::error_code ignored;
        files.size() == 1 && name == displayName(name) && is_regular_file(files.front() / name, ignored)) {
        if (Contents member = openPath(files.front() / name); member.datasets.size() == 1) {
            datasets.push_back(std::move(member.datasets.front()));
            datasets.back().name = name;
        }
        return;
    }
    if (name.find(',') == std::string::npos) return;
    std::vector<Dataset> components;
    for (const std::string_view part : splitAt(name, ",")) components.push_back(datasets[indexOf(part)]);
    datasets.push_back(combined(components, name));
}

std::vector<DatasetPair> pairDatasets(const Contents& own, const Contents& reference) {
    std::map<std::string_view, const Dataset*> free;
    for (const Dataset& dataset : reference.datasets) free.emplace(dataset.name, &dataset);
    std::vector<DatasetPair> pairs;
    for (const Dataset& dataset : own.datasets) {
        const auto partner = free.extract(dataset.name);
        pairs.push_back({&dataset, partner ? partner.mapped() : nullptr});
    }
    std::rotate(pairs.begin(), pairs.begin() + own.preferred(), pairs.begin() + own.preferred() + 1);

    const Dataset& main = reference.datasets[reference.preferred()];
    const auto isUnnamed = [](const Contents& contents, const Dataset& dataset) {
        return contents.datasets.size() == 1 ||
               (!contents.files.empty() && dataset.name == displayName(contents.files.back()));
    };
    DatasetPair& first = pairs.front();
    const bool hasNames = free.size() < reference.datasets.size();
    const bool ownUnnamed = isUnnamed(own, *first.own);
    const bool mainUnnamed = isUnnamed(reference, main);
    if (first.reference == nullptr && (hasNames ? ownUnnamed && mainUnnamed : ownUnnamed || mainUnnamed) &&
        free.erase(main.name) > 0)
        first.reference = &main;
    for (const auto& [name, dataset] : free) pairs.push_back({nullptr, dataset});
    return pairs;
}

DatasetPair pairNamed(const std::string& name, const Contents& own, const Contents& reference,
                      const std::array<std::filesystem::path, 2>& paths) {
    const auto chosen = [&](const Contents& contents, const Contents& partner,
                            const std::filesystem::path& path) {
        if (contents.datasets.size() == 1 && std::ranges::count(partner.datasets, name, &Dataset::name) > 0)
            return &contents.datasets.front();
        return &contents.datasets[namingFile(path.string(), [&] { return contents.indexOf(name); })];
    };
    return {chosen(own, reference, paths[0]), chosen(reference, own, paths[1])};
}

}  // namespace texelscope
