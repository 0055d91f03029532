#include "core/scene/looks/ViewTransform.h"
#include "core/base/Errors.h"
#include "core/base/Plugin.h"
#include "core/base/Text.h"
#include <cstdlib>
#include <filesystem>
#include <fmt/format.h>
#include <map>
#include <mutex>

namespace texelscope {
namespace {

/// Gives what the plug-in has made for a key, or throws what it has failed with. Either happens once, unless
/// the configuration's file changes.
template <class Key, class Make>
const auto& madeOnce(const std::string& config, const Key& key, const Make& make) {
    using Result = std::invoke_result_t<Make, const ColourManager&>;
    static std::mutex mutex;
    static std::map<std::pair<Key, std::filesystem::file_time_type>, std::pair<Result, std::string>> made;
    std::error_code ignored;
    const std::scoped_lock lock(mutex);
    const auto [entry, isNew] = made.try_emplace({key, std::filesystem::last_write_time(config, ignored)});
    auto& [result, fault] = entry->second;
    try {
        if (isNew)
            result = make(*static_cast<const ColourManager*>(pluginSymbol("ocio", colourManagerSymbol)));
    } catch (const std::runtime_error& error) {
        fault = fmt::format("OpenColorIO cannot use {}: {}", config.empty() ? "ACES" : config, error.what());
    }
    if (!fault.empty()) throw Error(fault);
    return result;
}

}  // namespace

std::string ViewTransform::title() const {
    if (kind == Kind::Ocio) return ocio.display + " / " + ocio.view;
    return std::array{"None", "Reinhard", "ACES"}.at(static_cast<std::size_t>(kind));
}

const OcioChoices& ocioChoicesOf(const std::string& config) {
    return madeOnce(config, config, [&](const ColourManager& manager) { return manager.choicesOf(config); });
}

const OcioTransform& ocioTransformOf(const ViewTransform& transform, bool isRec709) {
    const OcioView view = transform.kind == ViewTransform::Kind::Ocio ? transform.ocio : OcioView();
    return *madeOnce(view.config, std::pair(view, isRec709),
                     [&](const ColourManager& manager) { return manager.transformOf(view, isRec709); });
}

std::string usualOcioConfig() {
    const char* const path = std::getenv("OCIO");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
    return path != nullptr ? path : "";
}

ViewTransform viewTransformNamed(std::string_view name, const OcioView& setting) {
    const std::string wanted = lowercased(trimmed(name));
    const auto kind = std::ranges::find(viewTransformNames, wanted) - viewTransformNames.begin();
    if (kind < static_cast<int>(ViewTransform::Kind::Ocio)) return {static_cast<ViewTransform::Kind>(kind)};
    const std::string config = setting.config.empty() ? usualOcioConfig() : setting.config;
    if (config.empty())
        throw Error(
            fmt::format("\"{}\" is not none, reinhard or aces. A view of OpenColorIO needs a configuration, "
                        "from --ocio FILE or the variable OCIO.",
                        name));
    std::vector<std::string> titles;
    for (const auto& [display, views] : ocioChoicesOf(config).viewsByDisplay)
        for (const std::string& view : views) {
            ViewTransform transform{ViewTransform::Kind::Ocio,
                                    {std::filesystem::absolute(config), display, view, setting.input}};
            titles.push_back(fmt::format("{}/{}", display, view));
            for (const std::string& spelling : {titles.back(), transform.title(), view, std::string("ocio")})
                if (lowercased(spelling) == wanted) return transform;
        }
    throw Error(fmt::format("{} has no view \"{}\". Choose from: none, reinhard, aces, {}.", config, name,
                            fmt::join(titles, ", ")));
}

}  // namespace texelscope
