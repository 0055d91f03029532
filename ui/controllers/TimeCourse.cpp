#include "ui/controllers/TimeCourse.h"

#include "core/engine/analysis/Description.h"
#include "core/engine/sampling/ExactTexels.h"

namespace texelscope {
namespace {

constexpr std::string_view courseKey = "time course";

/// `valuesOf` gives those of the question's channels in one frame.
TimeCourse::Course courseFor(const TimeCourse::Question& question, const Task& task,
                             const std::function<std::vector<Number>(const ImageRequest&)>& valuesOf) {
    TimeCourse::Course course{question, std::vector<std::vector<Number>>(question.channels.size())};
    const std::int64_t frames = question.image.node->layout().frames;
    for (ImageRequest image = question.image; image.subresource.frame < frames; ++image.subresource.frame) {
        task.checkpoint(image.subresource.frame, frames);
        for (std::size_t index = 0; const Number& value : valuesOf(image))
            course.values[index++].push_back(value);
    }
    return course;
}

/// One texel of each frame, straight from the file.
TimeCourse::Course readCourse(const TimeCourse::Question& question, const Task& task) {
    return courseFor(question, task, [&](const ImageRequest& image) {
        const std::vector<Number> all = image.node->source()->valuesAt(image.subresource, question.texel);
        std::vector<Number> values(question.channels.size());
        std::ranges::transform(question.channels, values.begin(),
                               [&](int channel) { return all.at(channel); });
        return values;
    });
}

TimeCourse::Course computeCourse(const TimeCourse::Question& question, DeviceContext& context,
                                 const Task& task) {
    return courseFor(question, task, [&](const ImageRequest& image) {
        std::vector<Number> values(question.channels.size());
        std::ranges::transform(question.channels, values.begin(), [&](int channel) {
            return valuesAt(context, image, channel, std::array{question.texel.as<int>()}, task).front();
        });
        return values;
    });
}

}  // namespace

CsvTable TimeCourse::Course::table() const {
    const Dataset dataset = question.image.described();
    const bool hasTimes = !dataset.frameTimes.empty();
    CsvTable rows{{"frame"}};
    if (hasTimes)
        rows.front().insert(rows.front().end(),
                            {dataset.timeUnit.empty() ? "time" : "time (" + dataset.timeUnit + ')', "label"});
    for (const int channel : question.channels) rows.front().emplace_back(dataset.channelNames.at(channel));
    for (std::int64_t frame = 0; frame < dataset.layout.frames; ++frame) {
        std::vector<CsvCell>& row = rows.emplace_back(1, frame);
        if (hasTimes) row.insert(row.end(), {dataset.frameTimes.at(frame), timeOf(dataset, frame)});
        for (const std::vector<Number>& channel : values) row.emplace_back(channel.at(frame));
    }
    return rows;
}

TimeCourse::TimeCourse(Document& document, Jobs& jobs) : m_document(&document), m_jobs(&jobs) {
    connect(&document, &Document::changed, this, &TimeCourse::follow);
}

void TimeCourse::setWanted(bool wanted) {
    m_wanted = wanted;
    follow();
}

std::optional<TimeCourse::Question> TimeCourse::question() const {
    const Item* const item = m_document->current();
    if (item == nullptr || item->dataset->layout.frames == 1) return std::nullopt;
    Question asked{item->field ? item->fieldImage() : item->image(), item->view.framing.crosshair,
                   item->shownChannels()};
    if (item->field) asked.channels = item->components();
    asked.image.subresource.frame = 0;
    return asked;
}

void TimeCourse::read(const std::function<void(Course)>& take, const std::string& key) {
    const Question asked = question().value();
    const Jobs::Order order{tr("Reading every frame"), {.key = key}};
    if (asked.image.node->isSource())
        m_jobs->read(order, std::bind_front(readCourse, asked), take);
    else
        m_jobs->compute(order, std::bind_front(computeCourse, asked), take);
}

void TimeCourse::follow() {
    const std::optional<Question> asked = m_wanted ? question() : std::nullopt;
    if (std::exchange(m_asked, asked) == asked) return;
    m_jobs->abandon(courseKey);
    if (!asked || (m_course && m_course->question.image != asked->image)) m_course.reset();
    Q_EMIT changed();
    if (!asked) return;
    read(
        [this](Course course) {
            m_course = std::move(course);
            Q_EMIT changed();
        },
        std::string(courseKey));
}

}  // namespace texelscope
