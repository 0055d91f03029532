#include "core/scene/slices/Planes.h"
#include "core/view/layout/Outlines.h"
#include "core/view/looks/Theme.h"
#include "tests/support/Driver.h"

namespace texelscope::test {

class SlicingTest : public QObject {
    Q_OBJECT

    /// The values that the kernel gives a pane.
    static std::vector<float> valuesIn(Driver& driver, int axis) {
        const Patch& patch = driver.canvas(axis).frame()->request.canvases.front().patches.front();
        return driver.engine.call([&](DeviceContext& context, const Task& task) {
            const auto values = context.backend().drawing().draw(
                context.provider().whole(patch.image, task, "Drawing").operand(), patch.slice);
            return std::vector(values.begin(), values.end());
        });
    }

private Q_SLOTS:
    /// The ramp is 2x + 3y + 5z in millimetres.
    void initTestCase() {
        python(R"(
def nrrd(name, a, spacing, origin=(0, 0, 0), unit='mm'):
    steps = ' '.join(str(tuple(row)).replace(' ', '') for row in np.diag(spacing).tolist()); sizes = ' '.join(map(str, a.shape[::-1]))
    head = f'NRRD0004\ntype: {a.dtype.name.replace("float32", "float")}\ndimension: 3\nspace: LPS\nsizes: {sizes}\nspace directions: {steps}\n'
    head += f'space origin: {str(origin).replace(" ", "")}\nspace units: "{unit}" "{unit}" "{unit}"\nendian: little\nencoding: raw\n\n'
    open(name + '.nrrd', 'wb').write(head.encode() + a.tobytes())
z, y, x = np.mgrid[:20, :30, :60]
nrrd('ramp', (2 * x + 3 * 2 * y + 5 * 3 * z).astype('f4'), (1, 2, 3))
nrrd('black', np.zeros(x.shape, 'u1'), (1, 2, 3))
labels = np.zeros((2, 2, 4), 'u1'); labels[..., :2] = 1; labels[..., 2:] = 200
nrrd('labels', labels, (-0.5, 1, 2), (3.7, 2.4, 2), 'cm')
nrrd('far', labels, (1, 1, 1), (500, 0, 0))
)");
    }

    void anObliqueSliceOfARampIsTheRamp() {
        Driver driver;
        driver.drop({"ramp.nrrd"});
        driver.press(Qt::Key_I);
        const QImage axial = driver.canvas(2).grabFramebuffer();
        const QPointF centre = driver.pointOf({30, 15, 10});
        const QPolygonF handles =
            rotationHandles(driver.item(), driver.canvas(2).layoutOf(driver.item()).currentTile());
        const QPoint handle = std::ranges::max(handles, {}, &QPointF::x).toPoint();
        driver.drag(driver.canvas(2), Qt::LeftButton, handle, (centre + QPointF(80, 60)).toPoint());
        QCOMPARE(driver.canvas(2).grabFramebuffer(), axial);

        // The coronal slice now runs along (0.8, 0.6, 0), and still down along -z.
        const Tile tile = driver.canvas(1).layoutOf(driver.item()).currentTile();
        const QPointF pivot = tile.pixelAt({30.5, 15.5, 10.5});
        const Real3 across = normalised(tile.plane().across * Real3{1, 2, 3});
        QVERIFY(lengthOf(across - Real3{0.8, 0.6, 0}) < 0.015);
        const double pixel = 1 / tile.texelSize().width();
        const std::vector<float> values = valuesIn(driver, 1);
        for (int y = -80; y <= 80; y += 16)
            for (int x = -90; x <= 90; x += 9) {
                const QPoint at = pivot.toPoint() + QPoint(x, y);
                const QPointF offset = (QPointF(at) + QPointF(0.5, 0.5) - pivot) * pixel;
                const Real3 world = Real3{30, 30, 30} + (across * offset.x()) + Real3{0, 0, -offset.y()};
                QVERIFY(std::abs(values.at((at.y() * tile.clip.width()) + at.x()) - world.dot({2, 3, 5})) <
                        1e-3);
            }
        QCOMPARE(driver.colourAt({static_cast<int>(pivot.x()), 3}, 1), theme().canvas);

        // The wheel goes along the normal, by the spacing that the slice had.
        const Real3 before = driver.item().pinned().position;
        QWheelEvent wheel(pivot, {}, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&driver.canvas(1), &wheel);
        const Real3 step = (driver.item().pinned().position - before) * Real3{1, 2, 3};
        QVERIFY(lengthOf(step - (Real3{-across.y, across.x, 0} * 4)) < 1e-9);
        driver.choose("Straighten the Slices");
        QVERIFY(!isTurned(driver.item()));
    }

    void slicesStayAtRightAnglesThroughAnyTurns() {
        Driver driver;
        driver.drop({"ramp.nrrd"});
        Item item = driver.item();
        std::mt19937 random(4);
        std::uniform_real_distribution<double> any(-5, 5);
        for (int round = 0; round < 50; ++round) {
            const int axis = static_cast<int>(random() % 3);
            const Cut cut = planeOf(item, axis);
            rotateCrosshair(item, axis, cut.point + cut.across,
                            cut.point + (cut.across * any(random)) + (cut.down * any(random)));
            const auto normalOf = [&](int pane) {
                return normalised(planeOf(item, pane % 3).through(Transform::scaling({1, 2, 3})).normal());
            };
            for (int pane = 0; pane < 3; ++pane)
                QVERIFY(std::abs(normalOf(pane).dot(normalOf(pane + 1))) < 1e-9);
        }
    }

    void aSlabIsAsThickAsItSaysAndEndsWithTheVolume() {
        Driver driver;
        driver.drop({"ramp.nrrd"});
        driver.pick("Slab", "Maximum slab");
        driver.type("Thickness", "15");
        QCOMPARE(valuesIn(driver, 2).front(), 15 * 12);
        driver.pick("Slab", "Minimum slab");
        QCOMPARE(valuesIn(driver, 2).front(), 15 * 8);
        driver.pick("Slab", "Mean slab");
        driver.bench.document.edit([](ViewState& view) { view.framing.crosshair.z = 0; });
        driver.settle();
        QCOMPARE(valuesIn(driver, 2).front(), 15);
    }

    /// The labels are in centimetres and run backwards: 1 from x = 29.5 to 39.5 mm, and 200 from 19.5
    /// to 29.5.
    void labelsLieAtTheirPlaceInTheWorldAndAreNeverBlended() {
        Driver driver;
        driver.drop({"black.nrrd", "labels.nrrd", "far.nrrd"});
        driver.press(Qt::Key_I);
        driver.overlay("labels.nrrd");
        const QColor one = driver.colourOf({30, 15, 10});
        const QColor other = driver.colourOf({29, 15, 10});
        QVERIFY(one != other && one.value() == other.value() && std::abs(one.value() - 128) <= 1);
        std::set<QRgb> colours;
        const QImage picture = driver.canvas(2).grabFramebuffer();
        for (int x = driver.pointOf({2, 15, 10}).x(); x < driver.pointOf({57, 15, 10}).x(); ++x)
            colours.insert(picture.pixel(x, driver.pointOf({0, 15, 10}).y()));
        QCOMPARE(colours, (std::set{one.rgb(), other.rgb(), qRgb(0, 0, 0)}));
        for (const auto& [x, colour] :
             {std::pair(19, QColor(Qt::black)), {20, other}, {39, one}, {40, QColor(Qt::black)}})
            QCOMPARE(driver.colourOf({x, 15, 10}), colour);
        driver.hover(driver.pointOf({25, 15, 10}));
        QCOMPARE(driver.label("Value"), "0");
        QCOMPARE(driver.label("Overlaid values"), "labels.nrrd  200");

        driver.pick("Style of the layer", "Outlines");
        QCOMPARE(driver.colourOf({35, 15, 10}), QColor(Qt::black));
        const QPoint edge = (driver.pointOf({39, 15, 10}) + driver.pointOf({40, 15, 10})) / 2;
        QCOMPARE(driver.colourAt(edge - QPoint(2, 0)).value(), 255);
        driver.overlay("far.nrrd");
        VERIFY_CONTAINS(driver.messages(), "far.nrrd lies wholly outside black.nrrd");
        driver.bench.loader.close(driver.item().view.layers.front().itemId);
        QCOMPARE(driver.item().view.layers.size(), 1);
    }

    void anOverlayOfValuesHasItsOwnColoursAndOpacity() {
        Driver driver;
        driver.drop({"black.nrrd", "ramp.nrrd"});
        driver.overlay("ramp.nrrd");
        driver.pick("Colour map of the layer", "gray_r");
        driver.type("Range of the layer", "299.5:555.5");
        driver.type("Opacity", "0.25");
        QCOMPARE(driver.colourOf({40, 20, 10}).red(), qRound((255 - (80 + 120 + 150 - 300)) * 0.25));
        QCOMPARE(driver.colourOf({5, 5, 10}).red(), 0);
        driver.find<QAbstractButton>("Hide low values").click();
        QCOMPARE(driver.colourOf({5, 5, 10}).red(), 64);
    }
};

const bool slicingTestRegistered = registerTest<SlicingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "SlicingTest.moc"
