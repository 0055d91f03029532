#include "core/engine/memory/Residency.h"

namespace texelscope {
namespace {

/// Whether an image is worth keeping after the stages that read it: it took all of its input to make, or
/// other frames will read it too.
bool outlastsItsReaders(const Node& node, const Node& result) {
    const auto imagesOf = [](const Layout& layout) { return layout.frames * layout.layers * layout.faces; };
    return node.isSource() || node.layout().image.size.product() == 1 ||
           node.footprintKind() == Footprint::Kind::Axis ||
           imagesOf(node.layout()) < imagesOf(result.layout()) ||
           node.footprintKind() == Footprint::Kind::Frames;
}

}  // namespace

std::pair<std::vector<PlanStage>, std::vector<Resident>>
Residency::plan(const ImageRequest& request, const Region& region, const Task& task) {
    // What is at hand is held from the start, so that no earlier stage takes its memory.
    std::vector<Resident> atHand;
    std::vector<PlanStage> stages = planFor(
        request, region, [&](const ImageRequest& image, const Region& needed) -> std::optional<Region> {
            if (const Entry* const entry = entryOf(image)) {
                const Resident resident = entry->resident;
                if (resident.image->isCurrent(needed) ||
                    withEviction([&] { return resident.image->synchroniseDevice(task); })) {
                    atHand.push_back(resident);
                    return std::nullopt;
                }
            }
            // A single slab is quicker than several parts.
            const ImageShape shape = image.shape();
            const bool isQuickerWhole =
                2 * needed.texels() > shape.size.product() ||
                image.node->footprintKind() == Footprint::Kind::Frames ||
                slabsFor(*m_backend, image.node->operation(image.subresource), shape.region(), shape.channels)
                        .size() == 1;
            return isQuickerWhole ? shape.region() : needed;
        });
    noteEdit(stages);

    std::vector<Resident> residents(stages.size());
    for (std::size_t index = 0; index < stages.size(); ++index)
        if (!stages[index].isComputed && !stages[index].image.node->isSource())
            residents[index] = find(stages[index].image);

    return {std::move(stages), std::move(residents)};
}

void Residency::compute(const ImageRequest& request, const Region& region, const Task& task) {
    auto [stages, residents] = plan(request, region, task);
    for (std::size_t index = 0; index < stages.size(); ++index) {
        const PlanStage& stage = stages[index];
        if (stage.image.node->isSource()) residents[index] = covering(stage.image, stage.region, task);
        if (!stage.isComputed) continue;
        Image& image = *(residents[index] = find(stage.image)).image;
        if (!image.isAllocated()) recycleSpent(std::span(stages).subspan(index), image);
        std::vector<Resident> inputs;
        inputs.reserve(stage.inputs.size());
        for (const std::size_t input : stage.inputs) inputs.push_back(residents[input]);
        computeStage(stage, inputs, image, task);

        for (const std::size_t input : stage.inputs) {
            if (stages[input].lastReader != index) continue;
            residents[input] = {};
            if (Entry* const entry = entryOf(stages[input].image))
                entry->isSpent = !outlastsItsReaders(*entry->request.node, *request.node);
        }
    }
}

void Residency::computeStage(const PlanStage& stage, std::span<const Resident> inputs, Image& image,
                             const Task& task) {
    if (stage.image.node->footprintKind() == Footprint::Kind::Frames) {
        addFrames(stage, image, task);
        return;
    }
    const double milliseconds = Evaluation(stage.image, stage.region).run(*this, inputs, image, 0, task);
    double& time = timeOf(stage.image);
    if (stage.region == image.shape().region() && milliseconds > 0) time = milliseconds;
}

void Residency::addFrames(const PlanStage& stage, Image& image, const Task& task) {
    const Evaluation evaluation(stage.image, stage.region);
    if (image.passesDone == 0) timeOf(stage.image) = 0;
    while (image.passesDone < evaluation.passes()) {
        task.checkpoint(image.passesDone, evaluation.passes());
        const std::int64_t pass = std::min(image.passesDone, evaluation.passes() - 1);
        const ImageRequest frame = evaluation.inputsOf(pass).front();
        // A long series must not push out all else, so a frame's images are freed afterwards unless they were
        // held before.
        std::vector<ImageRequest> passing;
        for (const PlanStage& part : planFor(frame, frame.shape().region()))
            if (part.image.node->layout().frames > 1 && !holds(part.image)) passing.push_back(part.image);
        const double milliseconds =
            evaluation.run(*this, std::array{whole(frame, task.quietly())}, image, pass, task);
        timeOf(stage.image) += milliseconds;
        std::erase_if(m_entries, [&](const Entry& entry) {
            return entry.isIdle() && std::ranges::count(passing, entry.request) > 0;
        });
    }
}

/// Dragging a slider asks for a new result at every move. Each takes the memory of the last, and starts from
/// the edited step's inputs.
void Residency::noteEdit(std::span<const PlanStage> stages) {
    const auto isNew = [this](const PlanStage& stage) {
        return stage.isComputed && std::ranges::none_of(m_computed, [&](const Computed& known) {
                   return known.key == stage.image.node->key();
               });
    };
    if (const auto edited = std::ranges::find_if(stages, isNew); edited != stages.end()) {
        m_editedInputs.clear();
        for (const SharedNode& input : edited->image.node->inputs()) m_editedInputs.push_back(input->key());
    }

    const ImageRequest& result = stages.back().image;
    const std::vector<SharedNode> nodes = topologicalOrder(result.node);
    for (Entry& entry : m_entries) {
        const Node& other = *entry.request.node;
        const auto edit = std::ranges::find(nodes, other.lineage(), &Node::lineage);
        if (other.isSource() || edit == nodes.end() ||
            result.imageOf(*edit).subresource != entry.request.subresource ||
            std::ranges::count(nodes, other.key(), &Node::key) > 0)
            continue;
        // Two results that are asked for alternately are both wanted.
        if (entry.predecessor == result.node->key()) continue;
        entry.isSpent = true;
        if (Entry* const own = entryOf(result); own != nullptr && *edit == result.node)
            own->predecessor = other.key();
    }
}

/// Gives the image of the first of the remaining stages the memory of a spent one. If none fits, the spent
/// images are freed, but for those that a later stage may take.
void Residency::recycleSpent(std::span<const PlanStage> remaining, Image& image) {
    const ImageRequest& request = remaining.front().image;
    const auto isFree = [&](const Entry& entry) {
        return entry.isSpent && entry.isIdle() && entry.request.subresource == request.subresource &&
               std::ranges::count(m_editedInputs, entry.request.node->key()) == 0;
    };
    const auto isEditOfAny = [](const Entry& entry, std::span<const PlanStage> stages) {
        return std::ranges::any_of(stages, [&](const PlanStage& stage) {
            return stage.image.node->lineage() == entry.request.node->lineage();
        });
    };
    for (const bool needsOwnEdit : {true, false})
        for (auto entry = m_entries.begin(); entry != m_entries.end(); ++entry) {
            if (!isFree(*entry) || (needsOwnEdit && !isEditOfAny(*entry, remaining.first(1))) ||
                !image.recycle(*entry->resident.image))
                continue;
            m_entries.erase(entry);
            return;
        }
    std::erase_if(m_entries, [&](const Entry& entry) {
        return isFree(entry) && !isEditOfAny(entry, remaining.subspan(1));
    });
}

double& Residency::timeOf(const ImageRequest& request) {
    constexpr std::size_t remembered = 2048;
    const auto found = std::ranges::find_if(m_computed, [&](const Computed& known) {
        return known.subresource == request.subresource && known.key == request.node->key();
    });
    if (found != m_computed.end()) return found->milliseconds;
    if (m_computed.size() == remembered) m_computed.pop_front();
    return m_computed.emplace_back(Computed{request.node->key(), request.subresource}).milliseconds;
}

double Residency::millisecondsOf(const ImageRequest& request) const {
    for (const Computed& known : m_computed)
        if (known.subresource == request.subresource && known.key == request.node->key())
            return known.milliseconds;
    return 0;
}

}  // namespace texelscope
