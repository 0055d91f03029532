#include "ui/controllers/Measurer.h"

#include "core/scene/items/Space.h"
#include "core/view/Wording.h"
#include "ui/controllers/drawing/Renderer.h"

namespace texelscope {
namespace {

/// Two samples for each texel, up to more than any screen can show.
Slice lineOf(const Item& item, const Measurement& ruler) {
    constexpr double mostSteps = 1 << 16;
    const std::vector<Real3> ends = fractionsOf(item, ruler);
    const Real3 from = ends.front() * item.size().as<double>();
    const Real3 reach = (ends.back() * item.size().as<double>()) - from;
    const double texels = lengthOf(reach * item.grid.crowding());
    const double steps = std::clamp(std::ceil((2 * texels) - 1e-6), 1.0, mostSteps);
    const auto isBeyond = [](const Real3& fraction) {
        return std::min({fraction.x, fraction.y, fraction.z}) < -1e-6 ||
               std::max({fraction.x, fraction.y, fraction.z}) > 1 + 1e-6;
    };
    const Real3 corner = from - (reach / (2 * steps));
    return {.corner = {corner.as<int>(), (corner - corner.as<int>().as<double>()).as<float>()},
            .right = (reach / steps).as<float>(),
            .width = static_cast<int>(steps) + 1,
            .height = 1,
            .sampler = {item.view.sampling.sampler.interpolation},
            .marksOutside = std::ranges::any_of(ends, isBeyond),
            .isPointSampled = true,
            .uneven = item.grid.axesAt(item.size())};
}

Measurer::Reading readingFor(const Measurer::Question& question, DeviceContext& context, const Task& task) {
    const auto& [image, channels, place, grid] = question;
    Measurer::Reading reading{question};
    for (const int channel : channels) {
        if (const auto* const area = std::get_if<Area>(&place)) {
            const ChannelStatistics& found =
                reading.statistics.emplace_back(statistics(context, image, channel, task, *area));
            const ValueRange extremes{toDouble(found.minimum), toDouble(found.maximum)};
            const auto [range, bins] =
                evenBins(image.described(), found.finite > 0 ? extremes : ValueRange(), 64);
            reading.histograms.push_back(
                histogram(context, image, std::array{channel}, range, bins, task, *area));
        } else {
            Patch line{image, std::get<Slice>(place)};
            line.slice.channels = {channel};
            reading.profiles.push_back(valuesOf(line, context, task));
        }
    }
    return reading;
}

/// As indices, in which a texel's centre is whole.
std::string pointsText(const Item& item, const Measurement& measurement) {
    QStringList points;
    for (const Real3& fraction : fractionsOf(item, measurement)) {
        const Real3 index = item.positionOf(fraction) - Real3{0.5, 0.5, 0.5};
        points
            << QString("(%1 %2 %3)").arg(index.x, 0, 'f', 2).arg(index.y, 0, 'f', 2).arg(index.z, 0, 'f', 2);
    }
    return points.join(' ').toStdString();
}

void addRows(CsvTable& table, const Item& item, const Measurement& measurement,
             const Measurer::Reading* reading) {
    std::vector<CsvCell> row{measurement.name,
                             std::string(measurementKindNames.at(static_cast<std::size_t>(measurement.kind))),
                             pointsText(item, measurement), Metric(item).unit()};
    row.resize(6);
    if (measurement.kind == Measurement::Kind::Ruler) row[4] = lengthOf(item, measurement);
    if (measurement.kind == Measurement::Kind::Angle) row[5] = degreesOf(item, measurement);
    if (reading == nullptr) {
        row.resize(table.front().size());
        table.push_back(row);
        return;
    }
    for (std::size_t index = 0; const ChannelStatistics& found : reading->statistics) {
        std::vector<CsvCell>& full = table.emplace_back(row);
        full.insert(full.end(),
                    {found.texels(), volumeOf(item, measurement, found.texels()),
                     item.dataset->channelNames.at(reading->question.channels[index++]), found.minimum,
                     found.maximum, found.mean, found.deviation, found.nan, found.infinite});
    }
}

}  // namespace

Measurer::Measurer(Document& document, History& history, Jobs& jobs)
    : m_document(&document), m_history(&history), m_jobs(&jobs) {
    connect(&document, &Document::changed, this, &Measurer::follow);
}

void Measurer::setTool(std::optional<Measurement::Kind> tool) {
    m_tool = tool;
    Q_EMIT toolChanged();
    Q_EMIT changed();
}

const Measurement* Measurer::selected() const {
    const Item* const item = m_document->current();
    if (item == nullptr) return nullptr;
    const auto found = std::ranges::find(item->work.measurements, m_selected, &Measurement::id);
    return found != item->work.measurements.end() ? &*found : nullptr;
}

void Measurer::select(int id) {
    if (std::exchange(m_selected, id) != id) Q_EMIT changed();
}

void Measurer::add(Measurement::Kind kind, const std::vector<Real3>& fractions, const QString& purpose) {
    const QString noun = !purpose.isEmpty()
                             ? purpose
                             : capitalised(qt(measurementKindNames.at(static_cast<std::size_t>(kind))));
    for (const Measurement& other : m_document->current()->work.measurements)
        m_lastId = std::max(m_lastId, other.id);
    m_selected = ++m_lastId;
    m_history->edit(
        [&](Work& work) {
            std::string name;
            for (int number = 1;
                 name.empty() || std::ranges::count(work.measurements, name, &Measurement::name) > 0;
                 ++number)
                name = QString("%1 %2").arg(noun).arg(number).toStdString();
            work.measurements.push_back(
                {m_selected, kind, name, pointsAt(*m_document->current(), fractions)});
        },
        false);
    if (purpose.isEmpty()) Q_EMIT added();
}

void Measurer::edit(const std::function<void(Measurement&)>& change, bool continues) {
    m_history->edit(
        [&](Work& work) {
            for (Measurement& measurement : work.measurements)
                if (measurement.id == m_selected) change(measurement);
        },
        continues);
}

void Measurer::removeSelected() {
    m_history->edit(
        [this](Work& work) {
            std::erase_if(work.measurements,
                          [this](const Measurement& each) { return each.id == m_selected; });
        },
        false);
}

const Measurer::Reading* Measurer::readingOf(const Measurement& measurement) const {
    const auto found = m_readings.find(measurement.id);
    return found != m_readings.end() ? &found->second : nullptr;
}

Measurer::Questions Measurer::questionsOf(const Item& item) {
    Questions questions;
    for (const Measurement& measurement : item.work.measurements) {
        if (measurement.kind == Measurement::Kind::Angle ||
            (measurement.isRegion() && liesOutside(item, measurement)))
            continue;
        Question& question = questions[measurement.id] = {item.image(), item.shownChannels(), {}, item.grid};
        if (measurement.isRegion())
            question.place = areaOf(item, measurement);
        else
            question.place = lineOf(item, measurement);
    }
    return questions;
}

Measurer::Readings Measurer::readAll(const Questions& questions, DeviceContext& context, const Task& task) {
    Readings readings;
    for (const auto& [id, question] : questions) readings[id] = readingFor(question, context, task);
    return readings;
}

void Measurer::follow() {
    const Item* const item = m_document->current();
    Questions questions = item != nullptr ? questionsOf(*item) : Questions();
    const auto isAbout = [&](int id, const Question& old) {
        const auto now = questions.find(id);
        // Another frame's reading can stand in, or else none would be seen while they play.
        return now != questions.end() && now->second.image.node->key() == old.image.node->key() &&
               now->second.channels == old.channels;
    };
    if (!std::ranges::all_of(m_asked, [&](const auto& entry) { return isAbout(entry.first, entry.second); }))
        m_jobs->abandon("measurements");
    std::erase_if(m_readings,
                  [&](const auto& entry) { return !isAbout(entry.first, entry.second.question); });
    Q_EMIT changed();
    if (std::exchange(m_asked, questions) == questions) return;
    // A job that is under way may yet replace a reading that is current now.
    if (!m_jobs->isRunning("measurements"))
        std::erase_if(questions, [this](const auto& entry) {
            const auto known = m_readings.find(entry.first);
            return known != m_readings.end() && known->second.question == entry.second;
        });
    if (questions.empty()) return;
    m_jobs->compute({tr("Measuring"), {Priority::Statistics, "measurements", true}},
                    std::bind_front(readAll, questions), [this](Readings readings) {
                        for (auto& [id, reading] : readings) m_readings[id] = std::move(reading);
                        Q_EMIT changed();
                    });
}

void Measurer::tabulateAll(const std::function<void(const CsvTable&)>& take) {
    const Item& item = *m_document->current();
    m_jobs->compute({tr("Measuring")}, std::bind_front(readAll, questionsOf(item)),
                    [=](const Readings& readings) {
                        CsvTable table{{"name", "kind", "points", "unit", "length", "degrees", "count",
                                        item.isVolume() ? "volume" : "area", "channel", "min", "max", "mean",
                                        "std", "nan", "inf"}};
                        for (const Measurement& measurement : item.work.measurements)
                            addRows(table, item, measurement,
                                    measurement.isRegion() && readings.contains(measurement.id)
                                        ? &readings.at(measurement.id)
                                        : nullptr);
                        take(table);
                    });
}

void Measurer::tabulateProfile(const std::function<void(const CsvTable&)>& take) {
    const Item& item = *m_document->current();
    const Measurement& ruler = *selected();
    m_jobs->compute(
        {tr("Measuring")}, std::bind_front(readingFor, questionsOf(item).at(ruler.id)),
        [=](const Reading& reading) {
            const Metric metric(item);
            CsvTable table{{metric.unit().empty() ? "distance" : "distance (" + metric.unit() + ')'}};
            for (const int channel : reading.question.channels)
                table.front().emplace_back(item.dataset->channelNames.at(channel));
            const std::size_t count = reading.profiles.front().size();
            const Real3 from = item.fractionAt(ruler.points.front());
            const Real3 to = item.fractionAt(ruler.points.back());
            for (std::size_t index = 0; index < count; ++index) {
                const Real3 at =
                    from + ((to - from) * (static_cast<double>(index) / static_cast<double>(count - 1)));
                std::vector<CsvCell>& row =
                    table.emplace_back(1, lengthOf(metric.placeOf(at) - metric.placeOf(from)));
                for (const std::vector<float>& profile : reading.profiles) row.emplace_back(profile[index]);
            }
            take(table);
        });
}

}  // namespace texelscope
