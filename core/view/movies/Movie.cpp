#include "core/view/movies/Movie.h"
#include "core/io/store/Staged.h"
#include "core/view/movies/MovieEncoder.h"
#include "core/view/scene/Scene.h"
#include <QPainter>
#include <future>

namespace texelscope {
namespace {

void showFrame(Item& item, std::int64_t frame) {
    item.view.subresource.frame = std::min(frame, item.dataset->layout.frames - 1);
    // A column's colours and the selection are those of one frame's table.
    item.view.objects.colours = item.view.objects.selected = std::nullopt;
    const auto layerItems = item.layerItems;
    followLayers(item, [&](int id) { return layerItems.contains(id) ? layerItems.at(id).get() : nullptr; });
}

/// A picture without alpha, in a given size.
QImage flattened(QImage picture, const QSize& size, const QColor& background) {
    if (picture.format() == QImage::Format_RGB32 && picture.size() == size) return picture;
    QImage flat(size, QImage::Format_RGB32);
    flat.fill(background.rgb());
    QPainter(&flat).drawImage(0, 0, picture);
    return flat;
}

}  // namespace

std::string Movie::obstacleFor(const Item& item) const {
    if (kind == Kind::Frames) return item.dataset->layout.frames > 1 ? "" : "has only one frame";
    return item.isVolume() ? "" : "is no volume";
}

std::int64_t Movie::lengthFor(const Item& item) const {
    return std::array<std::int64_t, 3>{orbitLength, item.size()[axis], item.dataset->layout.frames}.at(
        static_cast<std::size_t>(kind));
}

std::vector<Shot> Movie::shotsAt(std::vector<Shot> shots, std::int64_t index) const {
    const double fraction =
        (static_cast<double>(index) + 0.5) / static_cast<double>(lengthFor(shots.front().item));
    for (Shot& shot : shots) {
        Framing& framing = shot.item.view.framing;
        if (kind == Kind::Orbit) framing.orbit.yaw += 360.0 * static_cast<double>(index) / orbitLength;
        // Items that are side by side may have other numbers of slices.
        if (kind == Kind::Slices)
            framing.crosshair[axis] =
                static_cast<std::int64_t>(fraction * static_cast<double>(shot.item.size()[axis]));
        if (kind == Kind::Frames) showFrame(shot.item, index);
    }
    return shots;
}

QSize saveMovie(const Movie& movie, const std::vector<Shot>& shots, const Photographer& draw,
                const std::filesystem::path& path, const Task& task) {
    requireEncoderFor(path);
    const std::int64_t length = movie.lengthFor(shots.front().item);
    const auto startDrawing = [&](std::int64_t index) {
        return std::async(std::launch::async,
                          [&, index] { return draw(movie.shotsAt(shots, index), task.quietly()); });
    };
    return namingFile(path.string(), [&] {
        const Staged staged(path);
        QImage picture = startDrawing(0).get();
        const QSize size = picture.size();
        const std::unique_ptr<MovieEncoder> encoder = encoderFor(path, staged.path(), size, movie.rate, task);
        for (std::int64_t index = 1; index <= length; ++index) {
            // The next picture is drawn while this one is encoded.
            std::future<QImage> next = index < length ? startDrawing(index) : std::future<QImage>();
            encoder->add(flattened(std::exchange(picture, {}), size, shots.front().background));
            task.report(index, length);
            if (next.valid()) picture = next.get();
        }
        encoder->finish();
        task.throwIfCancelled();
        staged.commit();
        return size;
    });
}

}  // namespace texelscope
