#include "ui/controllers/Probe.h"

#include <fmt/ranges.h>

#include <cmath>

#include "core/engine/analysis/Description.h"
#include "core/engine/sampling/ExactTexels.h"
#include "core/scene/items/LabelLayers.h"
#include "core/scene/items/Pairing.h"
#include "core/scene/items/Space.h"
#include "core/view/Wording.h"

namespace texelscope {
namespace {

QString placeText(const Item& item, const Subresource& subresource, const Index3& texel) {
    const Geometry& geometry = item.dataset->geometry;
    const int axes = item.isVolume() ? 3 : 2;
    const std::array indices{texel.x, texel.y, texel.z};
    QString text = qt(fmt::format("({})", fmt::join(std::span(indices).first(axes), ", ")));
    // The frame is never anything but the one that its slider shows.
    Dataset withoutFrames{.layout = item.dataset->layout};
    withoutFrames.layout.frames = 1;
    if (const std::string image = placeOf(subresource, withoutFrames); !image.empty())
        text += ' ' + qt(image);
    if (subresource.level > 0) return text;
    QStringList listed;
    for (int axis = 0; axis < 3 && !geometry.oriented; ++axis)
        if (const SharedCoordinates& along = item.dataset->coordinates.at(axis))
            listed << qt(fmt::format("{} {:.7g}{}", along->name, along->values.at(texel[axis]),
                                     along->unit.starts_with("degree") ? "°" : ' ' + along->unit))
                          .trimmed();
    if (!listed.isEmpty()) return text + "   " + listed.join(", ");
    if (geometry.spacingAssumed) return text;

    const Real3 world = item.dataset->worldPositionOf(texel);
    const double finest = std::min({geometry.spacing.x, geometry.spacing.y, geometry.spacing.z});
    const int decimals = std::clamp(1 - static_cast<int>(std::floor(std::log10(finest))), 0, 12);
    QStringList coordinates;
    for (int axis = 0; axis < (geometry.oriented ? 3 : axes); ++axis)
        coordinates << QString::number(world[axis], 'f', decimals);
    return (text + "   (" + coordinates.join(", ") + ") " + qt(geometry.unit)).trimmed();
}

QString valuesText(DeviceContext& context, const ImageRequest& image, const std::vector<int>& channels,
                   const Index3& texel, const Task& task) {
    const Dataset& dataset = image.described();
    QStringList values;
    for (const int channel : channels) {
        const QString value =
            qt(toText(valuesAt(context, image, channel, std::array{texel.as<int>()}, task).front()));
        values << (dataset.layout.image.channels > 1 ? qt(dataset.channelNames.at(channel)) + ": " + value
                                                     : value);
    }
    return values.join("  ");
}

}  // namespace

Probe::Probe(Document& document, Cursor& cursor, Jobs& jobs)
    : m_document(&document), m_cursor(&cursor), m_jobs(&jobs) {
    connect(&cursor, &Cursor::changed, this, &Probe::follow);
}

std::vector<Probe::Overlaid> Probe::overlaidAt(const Item& item, const ImagePoint& imagePoint) const {
    std::vector<Overlaid> found;
    if (item.field && item.view.field.colour != FieldView::Colour::Components) {
        ImageRequest vectors = item.fieldImage();
        vectors.subresource = imagePoint.subresource;
        found.push_back({{}, vectors, item.components(), *item.texelAt(imagePoint)});
    }
    const Index3 size = item.sizeAt(imagePoint.subresource.level);
    const Real3 fraction = item.grid.even(imagePoint.position, size) / size.as<double>();
    const auto add = [&](const Item& other, const Transform& map, std::vector<int> channels) {
        const std::optional<Index3> texel = texelAtFraction(other.shownImage(), map(fraction));
        if (!texel) channels.clear();
        found.push_back({qt(other.dataset->name).simplified(), other.shownImage(), std::move(channels),
                         texel.value_or(Index3())});
    };
    for (const Layer& layer : item.view.layers) {
        const Item& over = *item.layerItems.at(layer.itemId);
        if (layer.isVisible)
            add(over, fractionsBetween(*item.dataset, *over.dataset),
                layer.style == Layer::Style::Colours ? over.listedChannels()
                                                     : std::vector{over.shownChannels().front()});
    }
    for (const int id : m_document->onScreen())
        if (const Item& other = *m_document->find(id); id != item.id)
            add(other, linkBetween(*item.dataset, *other.dataset), other.listedChannels());
    return found;
}

void Probe::follow() {
    const Item* const item = m_document->current();
    if (item == nullptr) {
        m_jobs->abandon("probe");
        m_asked.reset();
        answer({}, {});
        return;
    }
    ImagePoint imagePoint = m_cursor->pointOnTexel();
    imagePoint.ofReference = false;
    const Comparing& comparing = item->view.comparing;
    Question question{.image = item->imageAt(imagePoint),
                      .texel = *item->texelAt(imagePoint),
                      .channels = item->listedChannels()};
    if (imagePoint.channel && question.channels.size() == 1 &&
        *imagePoint.channel < question.image.shape().channels)
        question.channels = {*imagePoint.channel};
    question.place = placeText(*item, imagePoint.subresource, question.texel);
    question.overlaid = overlaidAt(*item, imagePoint);
    if (comparing.showsError()) question.place += tr("   error");
    if (comparing.showsError() && comparing.mode == CompareMode::FlipError) question.channels.resize(1);
    question.referenceName = item->comparesWithOriginal() ? tr("original") : tr("reference");
    if (comparing.reference && comparing.showsReference) question.place += "   " + question.referenceName;
    if (comparing.isSplit())
        question.reference = item->imageAt({.subresource = imagePoint.subresource, .ofReference = true});
    const std::optional<Question> before = std::exchange(m_asked, question);
    if (before == question) return;

    const auto read = [question](DeviceContext& context, const Task& task) {
        QString text = valuesText(context, question.image, question.channels, question.texel, task);
        if (question.reference)
            text += "    " + question.referenceName + "  " +
                    valuesText(context, *question.reference, question.channels, question.texel, task);
        for (const auto& [name, image, channels, texel] : question.overlaid)
            text += (name.isEmpty() ? "    " : '\n' + name + "  ") +
                    (channels.empty() ? tr("outside") : valuesText(context, image, channels, texel, task));
        return text;
    };
    m_jobs->compute(
        {tr("Reading the value"),
         {Priority::View, "probe", before && before->image.node->key() == question.image.node->key()}},
        read, [this, place = question.place](QString values) { answer(place, std::move(values)); });
}

void Probe::answer(QString place, QString values) {
    m_place = std::move(place);
    m_values = std::move(values);
    Q_EMIT changed();
}

}  // namespace texelscope
