#include "core/view/pictures/Picture.h"

#include "core/engine/streaming/BrickIterator.h"
#include "core/io/store/Output.h"
#include "core/scene/looks/Shading.h"
#include "core/scene/rasters/RasterDrawing.h"
#include "core/view/looks/ColourImages.h"
#include "core/view/looks/PathLook.h"
#include "core/view/pictures/Annotations.h"
#include "core/view/pictures/TexelLabels.h"
#include "core/view/pictures/VolumeAnnotations.h"

#include <QBuffer>

namespace texelscope {
namespace {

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

void drawPanorama(const RasterTarget& target, const Item& item, const PaneRequest& request,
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
        const Region pixels = Region::whole({part.clip.width(), part.clip.height(), 1})
                                  .shifted({part.clip.x(), part.clip.y(), 0});
        target.fill(pixels, [&](int x, int y) {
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

/// Traces paths into strokes, at the pixels where paths.vert puts them in the window.
void addStrokes(std::vector<Picture::Stroke>& strokes, const RasterTarget& target, const Item& item,
                const PathRequest& request, const PathLook& look, const DepthMap* depths) {
    const ReadyPaths ready(request, *target.context, target.task);
    const std::span<const PathVertex> vertices = target.context->backend().drawing().trace(ready.tracing);
    const PathShading shading = pathShadingOf(item, request.paths, look.inVolume);
    const auto seenOf = [&](const PathVertex& vertex) {
        return look.toPixels.map(QVector4D(vertex.position.x, vertex.position.y, vertex.position.z, 1));
    };
    for (std::size_t index = 0; index < vertices.size(); index += 2) {
        if (vertices[index].weight < 0) continue;
        const QVector4D from = seenOf(vertices[index]);
        const QPointF start = from.toVector3DAffine().toPointF();
        Rgba colour = shading(from.z(), vertices[index].weight);
        if (depths != nullptr) {
            const Rgba& pixel = depths->at(start.x() / look.clip.width(), start.y() / look.clip.height());
            colour.alpha *= static_cast<float>(1 - hiddenAt(pixel, from.z() * volumeRadius));
        }
        if (colour.alpha > 0)
            strokes.push_back(
                {{start, seenOf(vertices[index + 1]).toVector3DAffine().toPointF()}, qtColour(colour)});
    }
}

}  // namespace

Picture::Picture(Shot shot, DeviceContext& context, const Task& task)
    : m_shot(std::move(shot)), m_raster(m_shot.size.width(), m_shot.size.height(), m_shot.background.rgba()) {
    const Item& item = m_shot.item;
    const double ratio = m_shot.pixelRatio;
    const RasterTarget target{&context, task, m_raster, m_shot.clearsNan};
    std::optional<PathLook> look;
    if (m_shot.pane == volumePane) {
        const DrawablePicture drawable(VolumeLayout(item, m_shot.size).picture(), context, task, untilDone);
        m_reduction = drawable.reduction;
        drawRays(target, drawable.picture, m_shot.background.rgba());
        if (drawable.picture.hasPaths || (drawable.picture.hasMeasurements && m_shot.isAnnotated))
            m_depths = std::make_shared<const DepthMap>(depthsOf(context, drawable.picture, 2048, task));
        look.emplace(item, VolumeLayout(item, m_shot.size), m_shot.size);
    } else {
        const Scene scene(item);
        const PaneRequest request(scene, m_shot.layout(),
                                  m_shot.isAnnotated ? roomForLabels(scene.base) : QSizeF(1e9, 1e9), ratio);
        if (request.isPanorama()) drawPanorama(target, scene.base, request, m_shot.layout());
        drawSlices(target, scene, request, ratio);
        if (!request.tiles.empty()) look.emplace(item, request.tiles.front());
        m_frame = annotatedFrameOf(request, context, task);
    }
    if (!look || !item.field) return;
    m_strokeClip = look->clip;
    const auto grid = std::make_shared<const FieldGrid>(*item.field, item.size());
    for (const std::optional<PathRequest>& request :
         {streamlinesOf(item, grid),
          particlesOf(item, grid, context.backend().identity().device.has_value())})
        if (request) addStrokes(m_strokes, target, item, *request, *look, m_depths.get());
}

QImage Picture::finished(const NonFiniteKinds& present) const& {
    return paintedOver(imageOf(m_raster).copy(), present);
}

QImage Picture::finished(const NonFiniteKinds& present) && {
    return paintedOver(imageOf(m_raster), present);
}

QImage Picture::paintedOver(QImage image, const NonFiniteKinds& present) const {
    if (!m_strokes.empty()) {
        QPainter painter(&image);
        painter.setClipRect(m_strokeClip);
        painter.setRenderHint(QPainter::Antialiasing);
        for (const auto& [line, colour] : m_strokes) {
            painter.setPen(QPen(colour, m_shot.pixelRatio, Qt::SolidLine, Qt::FlatCap));
            painter.drawLine(line);
        }
    }
    if (!m_shot.isAnnotated) return image;
    image.setDevicePixelRatio(m_shot.pixelRatio);
    PanePainter painter(image, image.deviceIndependentSize());
    painter.hidesCrosshair = m_shot.hidesCrosshair;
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

QImage pictureInIndexOrder(const Item& item, int axis, bool castsRays, DeviceContext& context,
                           const Task& task) {
    return imageOf(rasterInIndexOrder(item, axis, castsRays, context, task));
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
