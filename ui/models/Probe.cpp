#include "ui/models/Probe.h"

#include "core/engine/Sampling.h"
#include "ui/style/Wording.h"

#include <fmt/format.h>

#include <numeric>

namespace texelscope {
namespace {

QString placeText(const Dataset& dataset, const Index3& texel) {
    const Geometry& geometry = dataset.geometry;
    const int axes = dataset.layout.image.size.z > 1 ? 3 : 2;
    const std::array indices{texel.x, texel.y, texel.z};
    QString text = qt(fmt::format("({})", fmt::join(std::span(indices).first(axes), ", ")));
    if (geometry.spacingAssumed) return text;

    const Real3 world = geometry.worldPosition(texel.as<double>());
    const double finest = std::min({geometry.spacing.x, geometry.spacing.y, geometry.spacing.z});
    const int decimals = std::clamp(1 - static_cast<int>(std::floor(std::log10(finest))), 0, 12);
    QStringList coordinates;
    for (int axis = 0; axis < (geometry.oriented ? 3 : axes); ++axis)
        coordinates << QString::number(world[axis], 'f', decimals);
    return (text + "   (" + coordinates.join(", ") + ") " + qt(geometry.unit)).trimmed();
}

std::vector<int> probedChannels(const Item& item) {
    constexpr std::int64_t most = 6;
    if (item.dataset->layout.image.channels > most) return item.shownChannels();
    std::vector<int> all(item.dataset->layout.image.channels);
    std::iota(all.begin(), all.end(), 0);
    return all;
}

}  // namespace

Probe::Probe(Document& document, Jobs& jobs) : m_document(&document), m_jobs(&jobs) {
    connect(&document, &Document::changed, this, &Probe::follow);
}

void Probe::hover(const std::optional<Index3>& texel) {
    m_hovered = texel;
    follow();
}

void Probe::follow() {
    const Item* const item = m_document->current();
    if (item == nullptr) {
        m_jobs->abandon("probe");
        m_asked.reset();
        answer({}, {});
        return;
    }
    const bool hovering = m_hovered && Region::whole(item->size()).contains(Region::texel(*m_hovered));
    const Question question{item->image(), hovering ? *m_hovered : item->view.framing.crosshair,
                            probedChannels(*item)};
    const std::optional<Question> before = std::exchange(m_asked, question);
    if (before == question) return;

    const auto read = [question](Pipeline& pipeline, const Task& task) {
        const Dataset& dataset = *question.image.dataset;
        QStringList values;
        for (const int channel : question.channels) {
            const QString value = qt(
                toText(valuesAt(pipeline, question.image, channel, std::array{question.texel.as<int>()}, task)
                           .front()));
            values << (dataset.layout.image.channels > 1 ? qt(dataset.channelNames.at(channel)) + ": " + value
                                                         : value);
        }
        return std::pair(placeText(dataset, question.texel), values.join("  "));
    };
    m_jobs->compute({.terms = {Priority::View, "probe", before && before->image == question.image}}, read,
                    [this](std::pair<QString, QString> texts) {
                        answer(std::move(texts.first), std::move(texts.second));
                    });
}

void Probe::answer(QString place, QString values) {
    m_place = std::move(place);
    m_values = std::move(values);
    Q_EMIT changed();
}

}  // namespace texelscope
