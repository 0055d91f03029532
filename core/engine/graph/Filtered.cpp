#include "core/engine/graph/Filtered.h"
#include "core/base/HostBudget.h"
#include "core/engine/graph/Plan.h"
#include "core/engine/streaming/Streamer.h"
#include "core/engine/textures/Compression.h"
#include <mutex>

namespace texelscope {
namespace {

class FilteredSource final : public Source {
public:
    FilteredSource(Engine& engine, SharedNode node, Task task, Wanted wanted)
        : m_engine(&engine), m_task(std::move(task)), m_node(std::move(node)),
          m_isKeptWhole(
              wanted == Wanted::Everything &&
              engine.call([this](DeviceContext& context, const Task&) { return canKeep(context, {m_node}); },
                          m_task)) {
        if (SharedNode blocks = blocksOf(*m_node))
            m_blocks = std::make_unique<FilteredSource>(engine, std::move(blocks), m_task, wanted);
    }

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        const ImageRequest request{m_node, subresource};
        std::unique_lock lock(m_mutex);
        if (m_last != subresource) {
            m_last.reset();
            m_texels = {};
            m_engine->call(
                [&](DeviceContext& context, const Task& task) {
                    m_brickBytes = context.budget().brickBytes();
                    if (m_isKeptWhole && canKeep(context, request))
                        m_texels = compute(context.residency(), request, task);
                },
                m_task);
            m_last = subresource;
        }
        const HostBuffer texels = m_texels;
        Streamer streamer(*m_engine, m_brickBytes, m_task);
        lock.unlock();

        if (texels) {
            copyRegion(request.shape(), texels.bytes(), region, out);
            return;
        }
        streamer.read(request, region, out);
        lock.lock();
        for (const auto& [key, milliseconds] : streamer.milliseconds()) m_milliseconds[key] += milliseconds;
    }

    void prepare(const Task& task) const override {
        for (const std::shared_ptr<const Dataset>& dataset : m_node->sources())
            dataset->source->prepare(task);
    }
    HostBuffer blocks(const Subresource& subresource) const override {
        if (!m_blocks) return {};
        const ImageShape shape = ImageRequest(m_blocks->m_node, subresource).shape();
        const HostBuffer all(shape.bytes());
        m_blocks->read(subresource, shape.region(), all.bytes());
        return all;
    }
    bool isSequential() const override { return m_isKeptWhole; }
    Index3 chunkSize() const override { return m_isKeptWhole ? Source::chunkSize() : chunkSizeOf({m_node}); }

    double millisecondsOf(const SharedNode& node) const {
        const std::scoped_lock lock(m_mutex);
        return m_milliseconds[node->key()] + (m_blocks ? m_blocks->millisecondsOf(node) : 0);
    }

private:
    static bool canKeep(DeviceContext& context, const ImageRequest& request) {
        return context.budget().fits(request) && request.shape().bytes() <= hostBudget() / 4 * 3;
    }

    HostBuffer compute(Residency& residency, const ImageRequest& request, const Task& task) const {
        // Writing a long series must not push out what is on screen, so each image's stages are freed
        // afterwards. Stages that other images read too stay, and so do the single texels that hold levels.
        const std::vector<PlanStage> stages = planFor(request, request.shape().region());
        std::vector<ImageRequest> passing;
        for (const PlanStage& stage : stages) {
            const Layout& own = stage.image.node->layout();
            const Layout& all = m_node->layout();
            if (own.frames == all.frames && own.layers == all.layers && own.faces == all.faces &&
                own.image.size.product() > 1)
                passing.push_back(stage.image);
        }
        if (std::ranges::any_of(passing, [&](const ImageRequest& image) { return residency.holds(image); }))
            passing.clear();

        HostBuffer texels = residency.whole(request, task).image->onHost(task);
        addTimes(residency, stages);
        residency.forget([&](const ImageRequest& held) { return std::ranges::count(passing, held) > 0; });
        return texels;
    }

    /// Counts each image once, however many results have read it.
    void addTimes(const Residency& residency, std::span<const PlanStage> stages) const {
        for (const PlanStage& stage : stages) {
            const Node& node = *stage.image.node;
            if (node.isSource() || !m_timed.emplace(node.key(), stage.image.subresource).second) continue;
            m_milliseconds[node.key()] += residency.millisecondsOf(stage.image);
            for (std::int64_t frame = 0; node.footprintKind() == Footprint::Kind::Frames &&
                                         frame < node.inputs().front()->layout().frames;
                 ++frame)
                addTimes(residency, planFor(frameOfInput(stage.image, frame), stage.region));
        }
    }

    Engine* m_engine;
    Task m_task;
    SharedNode m_node;
    /// Whether each image is computed at once, and read from the host's copy. Otherwise regions are streamed.
    bool m_isKeptWhole;
    /// The source of the compressed blocks, if the last step has made any.
    std::unique_ptr<FilteredSource> m_blocks;

    mutable std::mutex m_mutex;
    /// The compute time of each node, by its key.
    mutable std::map<std::string, double> m_milliseconds;
    mutable std::set<std::pair<std::string, Subresource>> m_timed;
    /// The image that was read last.
    mutable std::optional<Subresource> m_last;
    mutable HostBuffer m_texels;
    mutable std::int64_t m_brickBytes = 0;
};

}  // namespace

Filtered filtered(Engine& engine, const Graph& graph, const Task& task, Wanted wanted) {
    const SharedNode& node = graph.result();
    if (node->isSource())
        return {*node->source(), [steps = graph.stepCount()] { return std::vector<double>(steps); }};
    const auto source = std::make_shared<FilteredSource>(engine, node, task, wanted);
    Filtered result{node->description(), [graph, source] {
                        return graph.millisecondsOfSteps(
                            std::bind_front(&FilteredSource::millisecondsOf, source));
                    }};
    result.dataset.source = source;
    return result;
}

}  // namespace texelscope
