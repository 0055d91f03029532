#include "core/base/Text.h"
#include "core/base/Waiting.h"
#include "core/io/formats/zarr/RemoteChunks.h"
#include "core/io/formats/zarr/ZarrArray.h"

#include <fmt/format.h>

// A web server need not list its folders. A store's arrays are therefore found by what its groups name, and
// only then by a listing. Each round trip fetches the descriptions of one whole depth.

namespace texelscope {
namespace {

/// The texts in a list, or the member `name` of each object in it.
std::vector<std::string> textsInList(const nlohmann::json& owner, const char* pointer,
                                     const char* name = "path") {
    std::vector<std::string> texts;
    if (const nlohmann::json::json_pointer place(pointer); owner.contains(place))
        for (const nlohmann::json& element : owner[place])
            if (const nlohmann::json& text = element.contains(name) ? element[name] : element;
                text.is_string())
                texts.push_back(text);
    return texts;
}

class RemoteZarr final : public ZarrFiles {
public:
    explicit RemoteZarr(const std::string& url) : m_objects(std::make_shared<const RemoteObjects>(url)) {
        fetch({"zarr.json", ".zarray", ".zgroup", ".zattrs", ".zmetadata"});
        if (!exists({}) && m_denial) std::rethrow_exception(m_denial);
        if (!exists({}))
            throw BadData("there is no Zarr store at this address. Only Zarr and OME-Zarr are read over the "
                          "network; download other files first.");
        m_isVersion3 = m_texts.contains("zarr.json");
        for (std::vector<std::string> nodes{""}; !nodes.empty();) nodes = explore(nodes);
        // A server that admits what is missing means its denials.
        if (m_denial && m_admitsAbsence) std::rethrow_exception(m_denial);
        if (m_children.empty() && m_texts.size() <= 2 && isPlainGroup(ZarrNode(*this, {})))
            throw BadData("the server does not list the arrays of this group, and it has no consolidated "
                          "metadata. Add an array's name to the URL.");
    }

    std::optional<std::string> description(const std::string& path) const override {
        const auto found = m_texts.find(std::filesystem::path(path).lexically_normal());
        return found != m_texts.end() ? std::optional(found->second) : std::nullopt;
    }

    std::set<std::string> childrenOf(const std::string& group) const override {
        const auto found = m_children.find(group);
        return found != m_children.end() ? found->second : std::set<std::string>();
    }

    void connect(ChunkedArray& array, ZarrChunks chunks) const override {
        array.download = std::bind_front(&RemoteChunks::download,
                                         std::make_shared<const RemoteChunks>(m_objects, std::move(chunks)));
    }

private:
    static bool isPlainGroup(const ZarrNode& node) {
        return !node.isArray() && !node.ome().contains("multiscales");
    }

    bool exists(const std::string& node) const {
        return std::ranges::any_of(std::array{"zarr.json", ".zarray", ".zgroup", ".zattrs"},
                                   [&](const char* name) { return m_texts.contains(pathIn(node, name)); });
    }

    void fetch(const std::vector<std::string>& paths) {
        std::mutex mutex;
        forEachAtOnce(paths.size(), [&](std::size_t index) {
            try {
                std::optional<std::string> text = m_objects->description(paths[index]);
                const std::scoped_lock lock(mutex);
                m_admitsAbsence = m_admitsAbsence || !text;
                if (text) m_texts[std::filesystem::path(paths[index]).lexically_normal()] = std::move(*text);
            } catch (const AccessDenied&) {
                const std::scoped_lock lock(mutex);
                m_denial = std::current_exception();
            }
        });
    }

    /// The paths that the store's consolidated metadata names. Its copies of their descriptions may be out of
    /// date.
    std::vector<std::string> consolidatedPaths() const {
        const nlohmann::json all =
            m_isVersion3 ? readJson(*this, "zarr.json").value("consolidated_metadata", nlohmann::json())
                         : readJson(*this, ".zmetadata");
        std::vector<std::string> paths;
        if (all.contains("metadata"))
            for (const auto& item : all["metadata"].items())
                paths.push_back(m_isVersion3 ? item.key()
                                             : std::filesystem::path(item.key()).parent_path().string());
        return paths;
    }

    /// The relative paths at which a group may have arrays and groups, besides the levels of its image.
    std::vector<std::string> candidatesIn(const std::string& group, const ZarrNode& node) const {
        const nlohmann::json& ome = node.ome();
        std::vector<std::string> paths = group.empty() ? consolidatedPaths() : std::vector<std::string>();
        for (const char* const list : {"/labels", "/plate/wells", "/well/images"})
            std::ranges::copy(textsInList(ome, list), std::back_inserter(paths));
        if (ome.contains("multiscales")) paths.emplace_back("labels");
        // The images of a converted file are numbered from 0, and each that is found suggests the next ones.
        if (ome.contains("bioformats2raw.layout") && !ome.contains("plate")) paths.emplace_back("0");
        if (paths.empty() && !m_texts.contains(".zmetadata"))
            std::ranges::copy(m_objects->endpoint().foldersIn(group), std::back_inserter(paths));
        return paths;
    }

    /// What the nodes of one depth lead to.
    struct Leads {
        std::vector<std::string> nodes;
        std::vector<std::string> levels;
    };

    Leads leadsFrom(const std::string& path) const {
        constexpr int lookAhead = 8;
        Leads leads;
        if (const std::optional<int> number = toNumber<int>(path);
            number && ZarrNode(*this, {}).ome().contains("bioformats2raw.layout"))
            for (int step = 1; step <= lookAhead; ++step)
                leads.nodes.push_back(std::to_string(std::int64_t{*number} + step));
        const ZarrNode node(*this, path);
        if (node.isArray()) return leads;
        for (const std::string& name : candidatesIn(path, node))
            leads.nodes.push_back(pathIn(path, trimmed(name, "/")));
        for (const std::string& name : textsInList(node.ome(), "/multiscales/0/datasets"))
            leads.levels.push_back(pathIn(path, name));
        return leads;
    }

    /// Fetches the descriptions of what some nodes hold, and returns the nodes that were found.
    std::vector<std::string> explore(const std::vector<std::string>& nodes) {
        std::vector<Leads> leads(nodes.size());
        forEachAtOnce(nodes.size(), [&](std::size_t index) {
            // A damaged description is reported when its node is read.
            if (const auto failure = failureOf([&] { leads[index] = leadsFrom(nodes[index]); });
                failure && !isA<BadData>(failure) && !isA<nlohmann::json::exception>(failure))
                std::rethrow_exception(failure);
        });
        std::vector<std::string> wanted;
        std::vector<std::string> found;
        for (const Leads& own : leads) {
            for (const std::string& level : own.levels)
                if (m_tried.insert(level).second)
                    wanted.push_back(pathIn(level, m_isVersion3 ? "zarr.json" : ".zarray"));
            std::ranges::copy_if(own.nodes, std::back_inserter(found), [&](const std::string& node) {
                return std::ranges::count(node, '/') <= maxNesting && m_tried.insert(node).second;
            });
        }
        if (m_tried.size() > mostNodes)
            throw BadData(fmt::format(
                "it has more than the limit of {} arrays and groups. Open one of its groups.", mostNodes));
        for (const std::string& node : found)
            for (const char* const name :
                 m_isVersion3 ? std::vector{"zarr.json"} : std::vector{".zarray", ".zgroup", ".zattrs"})
                wanted.push_back(pathIn(node, name));
        fetch(wanted);
        std::erase_if(found, [this](const std::string& node) { return !exists(node); });
        for (const std::string& node : found)
            for (std::filesystem::path path = node; path.has_filename(); path = path.parent_path())
                m_children[path.parent_path()].insert(path.filename());
        return found;
    }

    static constexpr std::size_t mostNodes = 100'000;

    std::shared_ptr<const RemoteObjects> m_objects;
    bool m_isVersion3 = false;
    std::map<std::string, std::string> m_texts;
    std::map<std::string, std::set<std::string>> m_children;
    std::set<std::string> m_tried{""};
    /// The last refusal of a description, and whether the server has said of any that it does not exist.
    std::exception_ptr m_denial;
    bool m_admitsAbsence = false;
};

}  // namespace

std::unique_ptr<ZarrFiles> remoteZarr(const std::string& url) {
    return std::make_unique<RemoteZarr>(url);
}

}  // namespace texelscope
