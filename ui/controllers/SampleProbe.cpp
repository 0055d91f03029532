#include "ui/controllers/SampleProbe.h"

#include "core/view/layout/Panorama.h"

namespace texelscope {
namespace {

constexpr std::string_view sampleKey = "sample";

}  // namespace

Lookup lookupAt(const Item& item, const ImagePoint& imagePoint) {
    if (item.dataset->layout.isCube() && item.view.byDirection) return {directionOf(item, imagePoint), true};
    Lookup lookup{imagePoint.position};
    for (int axis = 0; axis < 3 && item.view.sampling.coordinates == Coordinates::Normalised; ++axis)
        lookup.at[axis] /= static_cast<double>(item.sizeAt(imagePoint.subresource.level)[axis]);
    return lookup;
}

ImagePoint imagePointOf(const Item& item, const Lookup& lookup) {
    if (lookup.isDirection) return imagePointTowards(item, lookup.at);
    ImagePoint imagePoint{item.view.subresource, lookup.at};
    for (int axis = 0; axis < 3 && item.view.sampling.coordinates == Coordinates::Normalised; ++axis)
        imagePoint.position[axis] *= static_cast<double>(item.size()[axis]);
    return imagePoint;
}

SampleProbe::SampleProbe(Document& document, Cursor& cursor, Jobs& jobs)
    : m_document(&document), m_cursor(&cursor), m_jobs(&jobs) {
    connect(&cursor, &Cursor::changed, this, &SampleProbe::follow);
}

void SampleProbe::setWanted(bool wanted) {
    m_wanted = wanted;
    follow();
}

void SampleProbe::restart() {
    m_asked.reset();
    follow();
}

void SampleProbe::follow() {
    const Item* const item = m_document->current();
    if (item == nullptr || !m_wanted) {
        if (!std::exchange(m_asked, std::nullopt)) return;
        m_answer.reset();
        const auto release = [](DeviceContext& context, const Task&) {
            context.hardware().release();
            return true;
        };
        m_jobs->compute({.terms = {Priority::Statistics, std::string(sampleKey)}}, release, [](bool) {});
        Q_EMIT changed();
        return;
    }
    const ImagePoint imagePoint = m_cursor->imagePoint();
    Question question{item->imageAt(imagePoint), item->view.sampling, lookupAt(*item, imagePoint),
                      item->listedChannels()};
    if (imagePoint.subresource.level != item->view.subresource.level) question.state.lod = 0;
    const std::optional<Question> before = std::exchange(m_asked, question);
    if (before == question) return;
    m_jobs->compute(
        {tr("Sampling"),
         {Priority::Statistics, std::string(sampleKey), before && before->image == question.image}},
        [question](DeviceContext& context, const Task& task) { return sample(context, question, task); },
        [this](Answer answer) {
            m_answer = std::move(answer);
            Q_EMIT changed();
        });
}

SampleProbe::Answer SampleProbe::sample(DeviceContext& context, const Question& question, const Task& task) {
    const auto& [image, asked, lookup, channels] = question;
    Answer answer{.dataset = std::make_shared<const Dataset>(image.described()),
                  .channels = channels,
                  .hasGpu = context.backend().identity().device.has_value()};
    SamplerState exact = asked;
    try {
        const HardwarePlan plan = planForHardware(image, asked, lookup.isDirection);
        answer.decodedCopy = plan.decodedCopy;
        answer.notes = plan.notes;
        exact.read = plan.state.read;
        if (answer.hasGpu) answer.hardware = context.hardware().sample(image, asked, lookup, task).values;
    } catch (const BeyondDeviceLimits& error) {
        answer.notes.emplace_back(error.what());
    } catch (const OutOfMemory& error) {
        answer.notes.emplace_back(error.what());
    }
    answer.exact = sampleExactly(context, image, exact, lookup, task);
    return answer;
}

}  // namespace texelscope
