#include "core/view/movies/Movie.h"
#include "core/io/store/Staged.h"
#include "core/scene/items/Scene.h"
#include "core/view/movies/MovieEncoder.h"
#include <QPainter>
#include <deque>
#include <future>
#include <tbb/info.h>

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

void drawMovie(const Movie& movie, const std::vector<Shot>& shots, const Photographer& draw, const Task& task,
               const std::function<void(const QImage&)>& take) {
    // The coming pictures get their lines and letters on other cores while one is encoded.
    const std::size_t mostUnderWay = std::clamp(tbb::info::default_concurrency() / 2, 2, 6);
    const std::int64_t length = movie.lengthFor(shots.front().item);
    std::deque<std::future<QImage>> underWay;
    std::optional<QSize> size;
    for (std::int64_t started = 0, taken = 0; taken < length;) {
        for (; started < length && underWay.size() < mostUnderWay; ++started)
            underWay.push_back(std::async(std::launch::async, [&, started] {
                return draw(movie.shotsAt(shots, started), task.quietly());
            }));
        QImage picture = underWay.front().get();
        underWay.pop_front();
        if (!size) size = picture.size();
        take(flattened(std::move(picture), *size, shots.front().background));
        task.report(++taken, length);
    }
}

QSize saveMovie(const Movie& movie, const std::vector<Shot>& shots, const Photographer& draw,
                const std::filesystem::path& path, const Task& task) {
    requireEncoderFor(path);
    return namingFile(path.string(), [&] {
        const Staged staged(path);
        std::unique_ptr<MovieEncoder> encoder;
        QSize size;
        drawMovie(movie, shots, draw, task, [&](const QImage& picture) {
            size = picture.size();
            if (!encoder) encoder = encoderFor(path, staged.path(), size, movie.rate, task);
            encoder->add(picture);
        });
        encoder->finish();
        task.throwIfCancelled();
        staged.commit();
        return size;
    });
}

}  // namespace texelscope
