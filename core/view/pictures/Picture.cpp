#include "core/view/pictures/Picture.h"

#include "core/engine/streaming/BrickIterator.h"
#include "core/io/store/Output.h"
#include "core/view/layout/Planes.h"
#include "core/view/looks/PathLook.h"
#include "core/view/looks/Shading.h"
#include "core/view/pictures/Annotations.h"
#include "core/view/pictures/TexelLabels.h"
#include "core/view/pictures/VolumeAnnotations.h"

#include <QBuffer>
#include <numeric>
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

/// An image that is being drawn, with the device context and the task that supply its values.
struct ImageTarget {
    std::vector<float> valuesOf(const Patch& patch) const {
        return texelscope::valuesOf(patch, *context, task);
    }

    /// Sets the pixels of a rectangle of the image. Where there is no value, the background stays.
    void fill(const QRect& part, const std::function<QRgb(int, int)>& colourAt) {
        auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
        tbb::parallel_for(0, part.height(), [&](int y) {
            QRgb* const row = pixels + (qsizetype{part.y() + y} * image.width()) + part.x();
            for (int x = 0; x < part.width(); ++x)
                if (const QRgb colour = colourAt(x, y); colour != 0) row[x] = colour;
        });
    }

    DeviceContext* context;
    Task task;
    QImage image;
    bool clearsNan = false;
};

ImageTarget imageTargetFor(const QSize& size, const QColor& background, DeviceContext& context,
                           const Task& task) {
    ImageTarget target{&context, task, QImage(size, QImage::Format_ARGB32)};
    if (target.image.isNull()) throw std::bad_alloc();
    target.image.fill(background);
    return target;
}

void drawSlab(ImageTarget& target, const Shading& shading, bool drawsZeros, const PaneRequest& request,
              std::size_t tile, const Region& rows) {
    std::vector<std::vector<float>> planes;
    Patch patch;
    // The line of zeros needs the rows above and below.
    const int above = drawsZeros && rows.begin.y > 0 ? 1 : 0;
    for (const Canvas& canvas : request.canvases) {
        patch = canvas.patches.at(tile);
        const int below = drawsZeros && rows.end.y < patch.slice.height ? 1 : 0;
        patch.slice.corner.offset =
            patch.slice.corner.offset + (patch.slice.down * static_cast<float>(rows.begin.y - above));
        patch.slice.height = static_cast<int>(rows.size().y) + above + below;
        planes.push_back(target.valuesOf(patch));
    }
    const Slice& slice = patch.slice;
    const auto valuesOf = [&](int x, int y) {
        PixelValues values{};
        const std::int64_t row = std::clamp(y + above, 0, slice.height - 1);
        const std::int64_t first = ((row * slice.width) + std::clamp(x, 0, slice.width - 1)) * slice.lanes;
        for (int lane = 0; lane < slice.lanes; ++lane) {
            values.at(lane) = planes.front()[first + lane];
            values.at(lane + 4) = planes.back()[first + lane];
            if (request.blend > 0 && !std::isnan(values.at(lane)))
                values.at(lane) =
                    std::lerp(values.at(lane), values.at(lane + 4), static_cast<float>(request.blend));
        }
        return values;
    };
    const Int3 first = rows.begin.as<int>();
    target.fill({patch.place.x, patch.place.y + first.y, slice.width, static_cast<int>(rows.size().y)},
                [&](int x, int y) -> QRgb {
                    const PixelValues values = valuesOf(x, y);
                    if (target.clearsNan && std::isnan(values[0])) return 0;
                    if (!drawsZeros) return shading(values);
                    return withZeroLine(shading(values), values[0],
                                        {valuesOf(x + 1, y)[0], valuesOf(x - 1, y)[0], valuesOf(x, y + 1)[0],
                                         valuesOf(x, y - 1)[0]});
                });
}

/// The colours of an item's own image, which fades to black under its layers.
Shading baseShadingOf(const Item& item, const PaneRequest& request, bool ofReference) {
    Shading shading = shadingOf(item, request, ofReference);
    const Layer look{.opacity = item.view.shownOpacity()};
    if (look.opacity == 1) return shading;
    return [=](const PixelValues& values) -> QRgb {
        const QRgb colour = shading(values);
        return colour == 0 ? 0 : blended(qRgb(0, 0, 0), colour, look);
    };
}

void drawLayer(ImageTarget& target, const SceneLayer& layer, const Patch& patch, const QRect& part,
               double pixelRatio) {
    const std::vector<float> values = target.valuesOf(patch);
    const bool hasColours = layer.style == Layer::Style::Colours;
    const QImage mapped = hasColours ? QImage() : layerImage(layer, values, part.size(), pixelRatio);
    const Shading shading = hasColours ? shadingOf(*layer.item, channelsOfLayer(layer), false) : Shading();
    const auto colourAt = [&](int x, int y) {
        if (!hasColours) return mapped.pixel(x, y);
        PixelValues lanes{};
        std::copy_n(&values[((std::int64_t{y} * part.width()) + x) * patch.slice.lanes], patch.slice.lanes,
                    lanes.begin());
        return shading(lanes);
    };
    target.fill(part, [&](int x, int y) {
        return blended(target.image.pixel(part.topLeft() + QPoint(x, y)), colourAt(x, y), layer);
    });
}

void drawTiles(ImageTarget& target, const Scene& scene, const PaneRequest& request, double pixelRatio) {
    for (std::size_t index = 0; index < request.tiles.size(); ++index) {
        const Tile& tile = request.tiles[index];
        const Shading shading = baseShadingOf(scene.base, request, tile.ofReference);
        const QRect part = tile.covered();
        const std::int64_t rows =
            std::max((1 << 22) / (std::int64_t{part.width()} * tile.planes.count), std::int64_t{8});
        target.task.forEach(splitAlong(Region::whole({part.width(), part.height(), 1}), 1, rows),
                            [&](const Region& slab) {
                                drawSlab(target, shading, hasZeroLines(scene.base, request, tile.ofReference),
                                         request, index, slab);
                            });
        for (std::size_t layer = 0; const auto& [id, canvas] : request.layers)
            drawLayer(target, scene.layers.at(layer++), canvas.patches.at(index), part, pixelRatio);
    }
}

/// Adds a weighted sample of a cube's face or of a flat map, at fractions of its sides. Samples do not blend
/// across a face's edges.
void addSample(PixelValues& sum, std::span<const float> face, const Slice& grid, const Sampler& sampler,
               const Real3& fraction, double weight) {
    const Int3 size{grid.width, grid.height, 1};
    for (int lane = 0; lane < grid.lanes; ++lane) {
        const auto valueAt = [&](const Int3& texel) {
            return face[(((std::int64_t{texel.y} * grid.width) + texel.x) * grid.lanes) + lane];
        };
        sum.at(lane) +=
            static_cast<float>(weight) *
            sampleAt<2>(valueAt, size, 2, sampler, 0, {.offset = (fraction * size.as<double>()).as<float>()});
    }
}

void drawPanorama(ImageTarget& target, const Item& item, const PaneRequest& request,
                  const PaneLayout& layout) {
    for (std::size_t index = 0; const PaneLayout::Part& part : layout.parts()) {
        const Canvas& cube = request.canvases.at(index++);
        const double level =
            request.isFlatPanorama() ? 0 : std::min<double>(panoramaLevel(item), cube.cubeLevels - 1);
        Sampler sampler{item.view.sampling.sampler.interpolation};
        if (request.isFlatPanorama()) sampler.address.x = Address::Wrap;
        const auto weightOf = [&](const Patch& patch) { return 1 - std::abs(patch.place.level - level); };
        std::array<std::vector<std::pair<const Patch*, std::vector<float>>>, 6> faces;
        for (const Patch& patch : cube.patches)
            if (weightOf(patch) > 0) faces.at(patch.place.face).emplace_back(&patch, target.valuesOf(patch));
        const Shading shading = baseShadingOf(item, request, part.ofReference);
        const Panorama panorama = layout.panoramaIn(part);
        target.fill(part.clip, [&](int x, int y) {
            const Real3 direction = panorama.directionAt(part.clip.topLeft() + QPointF(x + 0.5, y + 0.5));
            const CubePoint point = request.isFlatPanorama() ? CubePoint() : cubePointOf(direction);
            const Real3 fraction =
                request.isFlatPanorama() ? latitudeLongitudeOf(direction) : Real3{point.s, point.t, 0};
            PixelValues values{};
            for (const auto& [patch, face] : faces.at(point.face))
                addSample(values, face, patch->slice, sampler, fraction, weightOf(*patch));
            return shading(values);
        });
    }
}

void drawRays(ImageTarget& target, const VolumePicture& picture, const QColor& background) {
    const std::vector<Rgba> pixels = pixelsOf(*target.context, picture, target.task);
    const Rgba behind =
        Rgba{background.redF(), background.greenF(), background.blueF(), 1} * background.alphaF();
    const auto byteFor = [](float light) { return qRound(255 * std::min(light, 1.0F)); };
    target.fill(target.image.rect(), [&](int x, int y) {
        const Rgba& front = pixels[(std::int64_t{y} * picture.scene.rays.width) + x];
        const Rgba sum = front + (behind * (1 - front.alpha));
        // Light that is added to a clear background covers as much as it shines.
        const float cover = std::clamp(std::max({sum.alpha, sum.red, sum.green, sum.blue}), 1e-6F, 1.0F);
        return qRgba(byteFor(sum.red / cover), byteFor(sum.green / cover), byteFor(sum.blue / cover),
                     byteFor(cover));
    });
}

/// Draws paths with a painter, at the pixels where paths.vert puts them in the window.
void drawLines(ImageTarget& target, const Item& item, const PathRequest& request, const PathLook& look,
               double width, const DepthMap* depths) {
    const ReadyPaths ready(request, *target.context, target.task);
    const std::span<const PathVertex> vertices = target.context->backend().drawing().trace(ready.tracing);
    const PathShading shading = pathShadingOf(item, request.paths, look.inVolume);
    const auto seenOf = [&](const PathVertex& vertex) {
        return look.toPixels.map(QVector4D(vertex.position.x, vertex.position.y, vertex.position.z, 1));
    };
    QPainter painter(&target.image);
    painter.setClipRect(look.clip);
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t index = 0; index < vertices.size(); index += 2) {
        if (vertices[index].weight < 0) continue;
        const QVector4D from = seenOf(vertices[index]);
        const QPointF start = from.toVector3DAffine().toPointF();
        QColor colour = shading(from.z(), vertices[index].weight);
        if (depths != nullptr) {
            const Rgba& pixel = depths->at(start.x() / look.clip.width(), start.y() / look.clip.height());
            colour.setAlphaF(colour.alphaF() *
                             static_cast<float>(1 - hiddenAt(pixel, from.z() * volumeRadius)));
        }
        if (colour.alphaF() == 0) continue;
        painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::FlatCap));
        painter.drawLine(start, seenOf(vertices[index + 1]).toVector3DAffine().toPointF());
    }
}

void drawPaths(ImageTarget& target, const Item& item, const PathLook& look, double width,
               const DepthMap* depths = nullptr) {
    if (!item.field) return;
    const auto grid = std::make_shared<const FieldGrid>(*item.field, item.size());
    for (const std::optional<PathRequest>& request :
         {streamlinesOf(item, grid),
          particlesOf(item, grid, target.context->backend().identity().device.has_value())})
        if (request) drawLines(target, item, *request, look, width, depths);
}

QImage withoutIdleAlpha(QImage image) {
    const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()), image.sizeInBytes() / 4);
    if (qAlpha(std::reduce(pixels.begin(), pixels.end(), ~QRgb{0}, std::bit_and())) == 255)
        image.reinterpretAsFormat(QImage::Format_RGB32);
    return image;
}

}  // namespace

Picture::Picture(Shot shot, DeviceContext& context, const Task& task) : m_shot(std::move(shot)) {
    const Item& item = m_shot.item;
    const double ratio = m_shot.pixelRatio;
    ImageTarget target = imageTargetFor(m_shot.size, m_shot.background, context, task);
    target.clearsNan = m_shot.clearsNan;
    if (m_shot.pane == volumePane) {
        const DrawablePicture drawable(VolumeLayout(item, m_shot.size).picture(), context, task, untilDone);
        m_reduction = drawable.reduction;
        drawRays(target, drawable.picture, m_shot.background);
        if (drawable.picture.hasPaths || (drawable.picture.hasMeasurements && m_shot.isAnnotated))
            m_depths = std::make_shared<const DepthMap>(depthsOf(context, drawable.picture, 2048, task));
        drawPaths(target, item, {item, {item, m_shot.size}, m_shot.size}, ratio, m_depths.get());
    } else {
        const Scene scene(item);
        const PaneRequest request(scene, m_shot.layout(),
                                  m_shot.isAnnotated ? roomForLabels(scene.base) : QSizeF(1e9, 1e9), ratio);
        if (request.isPanorama()) drawPanorama(target, scene.base, request, m_shot.layout());
        drawTiles(target, scene, request, ratio);
        if (!request.tiles.empty()) drawPaths(target, item, {item, request.tiles.front()}, ratio);
        m_frame = annotatedFrameOf(request, context, task);
    }
    m_image = withoutIdleAlpha(std::move(target.image));
}

QImage Picture::finished(const NonFiniteKinds& present) const {
    QImage image = m_image;
    if (!m_shot.isAnnotated) return image;
    image.setDevicePixelRatio(m_shot.pixelRatio);
    PanePainter painter(image, image.deviceIndependentSize());
    if (m_frame)
        annotateSlices(painter, m_shot.item, m_shot.layout(), *m_frame, present, m_shot.namesItem);
    else
        annotateVolume(painter, m_shot.item, m_shot.size, m_reduction, m_depths.get());
    painter.end();
    image.setDevicePixelRatio(1);
    return image;
}

Picture pictureOf(Engine& engine, const Shot& shot, const Task& task) {
    return engine.call(
        [&](DeviceContext& context, const Task& running) { return Picture(shot, context, running); }, task);
}

QImage imageOfPanes(Engine& engine, std::span<const Shot> shots, const Task& task) {
    if (shots.size() == 1) return pictureOf(engine, shots.front(), task).finished({});
    const QSize& pane = shots.front().size;
    const int columns = columnsFor(shots.size());
    QImage image(sizeOfGrid(shots.size(), pane), QImage::Format_RGB32);
    image.fill(shots.front().background);
    QPainter painter(&image);
    for (int place = 0; const Shot& shot : shots) {
        painter.drawImage(place % columns * pane.width(), place / columns * pane.height(),
                          pictureOf(engine, shot, task).finished({}));
        ++place;
    }
    return image;
}

QImage pictureInIndexOrder(Item item, int axis, bool castsRays, DeviceContext& context, const Task& task) {
    const SlabPlanes planes = slabPlanesOf(item, axis);
    const Scene scene(item);
    const Item placed = item;
    Dataset plain = *item.dataset;
    plain.geometry = {.spacing = plain.geometry.spacing};
    plain.coordinates = {};
    item.grid = {};
    item.dataset = std::make_shared<const Dataset>(std::move(plain));
    const PaneAxes axes(item, axis);
    const QRect all(QPoint(), QSize(static_cast<int>(item.size()[axes.across]),
                                    static_cast<int>(item.size()[axes.down])));
    const Tile tile{.axes = axes,
                    .subresource = item.view.subresource,
                    .size = item.size(),
                    .index = item.view.framing.crosshair[axis],
                    .image = all,
                    .clip = all,
                    .projection = item.view.slab.mode,
                    .planes = planes};
    ImageTarget target = imageTargetFor(all.size(), castsRays ? Qt::black : Qt::transparent, context, task);
    if (castsRays)
        drawRays(target, pictureThrough(item, tile, placed), Qt::black);
    else
        drawTiles(target, scene, {scene, axis, {tile}}, 1);
    return withoutIdleAlpha(std::move(target.image));
}

void savePng(const QImage& image, const std::filesystem::path& path) {
    QBuffer png;
    if (!image.save(&png, "PNG")) throw FileError(path.string(), "the picture is too large for PNG.");
    namingFile(path.string(), [&] {
        Output output(path);
        output.write(std::string_view(png.data().data(), png.data().size()));
        output.commit();
    });
}

}  // namespace texelscope
