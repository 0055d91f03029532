#include "tests/support/Driver.h"
#include "ui/dialogs/PictureDialog.h"
#include "ui/panels/display/TransferEditor.h"

namespace texelscope::test {
namespace {

ShaderCanvas& volumeOf(const Driver& driver) {
    return driver.window.views().canvas(volumePane);
}

QPoint pointIn3d(const Driver& driver, const Real3& position) {
    return VolumeLayout(driver.item(), volumeOf(driver).viewport())
        .pixelOf(driver.item().fractionOf(position))
        .toPoint();
}

QColor colourIn3d(const Driver& driver, const Real3& position) {
    return volumeOf(driver).grabFramebuffer().pixelColor(pointIn3d(driver, position));
}

bool isMatter(const QColor& colour) {
    return colour.red() > 60;
}

void clickIn3d(Driver& driver, const QPoint& point) {
    driver.drag(volumeOf(driver), Qt::LeftButton, point, point);
}

/// The fraction of the pixels that differ by more than a rounding.
double fractionThatDiffers(const QImage& one, const QImage& other) {
    int count = 0;
    for (int y = 0; y < one.height(); ++y)
        for (int x = 0; x < one.width(); ++x) {
            const QRgb a = one.pixel(x, y);
            const QRgb b = other.pixel(x, y);
            count += std::max({std::abs(qRed(a) - qRed(b)), std::abs(qGreen(a) - qGreen(b)),
                               std::abs(qBlue(a) - qBlue(b))}) > 2
                         ? 1
                         : 0;
        }
    return count / static_cast<double>(one.width() * one.height());
}

}  // namespace

class VolumeViewingTest : public QObject {
    Q_OBJECT

    static constexpr Real3 ballCentre{14.5, 30.5, 20.5};

private Q_SLOTS:
    void initTestCase() {
        python(R"(
z, y, x = np.mgrid[:40, :44, :48]
np.save('ball', np.clip(100 * (9 - np.sqrt((x - 14) ** 2 + (y - 30) ** 2 + (z - 20) ** 2)), 0, 200).astype('f4'))
random = np.random.default_rng(1)
np.save('labels', ((x // 12 + y // 15 * 4) * (z > 9)).astype('u2')); np.save('heat', (x * y).astype('f4'))
holes = random.normal(size=(30, 40)); holes[3, 4:7] = np.nan, np.inf, -np.inf; np.save('holes', holes)
np.save('rgb', random.integers(0, 256, (30, 40, 3), 'u1')); np.save('five', random.random((30, 40, 5)))
)");
    }

    void theFirstSightIsRefinedAndAClickOnItMovesTheCrosshair() {
        Driver driver;
        driver.drop({"ball.npy"});
        QCOMPARE(driver.bench.volumeRenderer.frame()->size, volumeOf(driver).viewport());
        QVERIFY(isMatter(colourIn3d(driver, ballCentre)));
        QVERIFY(!isMatter(colourIn3d(driver, {40, 10, 20})));
        driver.pick("3D mode", "Isosurface");
        driver.type("Level", "100");
        clickIn3d(driver, pointIn3d(driver, ballCentre) + QPoint(5, -5));
        const Real3 hit = driver.item().pinned().position;
        QVERIFY(std::abs(lengthOf(hit - ballCentre) - 8) < 0.1);
        clickIn3d(driver, pointIn3d(driver, {40, 10, 20}));
        QCOMPARE(driver.item().pinned().position, hit);
    }

    void foundObjectsAreSurfacesAndAClickSelectsOne() {
        Driver driver;
        driver.drop({"ball.npy"});
        driver.choose("Threshold");
        driver.choose("Label");
        const auto isWhite = [](const QColor& colour) { return colour.blue() > 0.7 * colour.red(); };
        QVERIFY(isMatter(colourIn3d(driver, ballCentre)) && !isWhite(colourIn3d(driver, ballCentre)));
        clickIn3d(driver, pointIn3d(driver, ballCentre));
        QVERIFY(driver.item().view.objects.selected);
        QVERIFY(isWhite(colourIn3d(driver, ballCentre + Real3{3, 0, 0})));
    }

    void theRestingViewGainsShadowsAndTheClippingPlaneCutsItOpen() {
        Driver driver;
        driver.drop({"ball.npy"});
        driver.choose("Above");
        driver.choose("Shadows");
        QCOMPARE(driver.bench.volumeRenderer.frame()->shadowRays, 48);
        driver.choose("Shadows");
        driver.choose("Clipping Plane");
        QVERIFY(isMatter(colourIn3d(driver, ballCentre)));
        driver.raise("volume");
        driver.find<QSlider>("Depth of the clipping plane").setValue(800);
        driver.settle();
        QVERIFY(!isMatter(colourIn3d(driver, ballCentre)));
    }

    void aSignedDistanceHasItsZeroLineOnTheSlices() {
        python("np.save('distance', (np.hypot(*np.mgrid[-10:11, -10:11]) - 6).astype('f4'))");
        Driver driver;
        driver.drop({"distance.npy"});
        const auto darkestAround = [&](const QPoint& point) {
            return std::min({driver.colourAt(point - QPoint(1, 0)).lightness(),
                             driver.colourAt(point).lightness(),
                             driver.colourAt(point + QPoint(1, 0)).lightness()});
        };
        QVERIFY(darkestAround(driver.pointOf({14, 14, 0})) > 200);
        QVERIFY(darkestAround(driver.pointOf({15, 13, 0})) > 200);
        QVERIFY(darkestAround(driver.pointOf({4, 10, 0})) < 30);
        driver.choose("Zero Lines");
        QVERIFY(darkestAround(driver.pointOf({4, 10, 0})) > 200);
    }

    void itFollowsTheFiltersTheTransferFunctionAndTheCrop() {
        Driver driver;
        driver.drop({"ball.npy"});
        driver.raise("volume");
        driver.choose("Above");
        driver.pick("Camera", "Orthographic");
        const Real3 beside = ballCentre + Real3{10, 0, 0};
        QVERIFY(!isMatter(colourIn3d(driver, beside)));
        driver.bench.stacks.add(Step::parse("dilate:size=7"));
        driver.settle();
        QVERIFY(isMatter(colourIn3d(driver, beside)));
        driver.raise("volume");
        driver.type("Cropped to", "0:20,:,:");
        QVERIFY(!isMatter(colourIn3d(driver, beside)) && isMatter(colourIn3d(driver, ballCentre)));
        driver.choose("Crop Box");
        driver.drag(volumeOf(driver), Qt::LeftButton, pointIn3d(driver, {20, 22, 20}),
                    pointIn3d(driver, {30, 25, 20}));
        QCOMPARE(driver.find<QLineEdit>("Cropped to").text(), "0:30,0:44,0:40");

        auto& editor = driver.find<TransferEditor>("Transfer function");
        for (const TransferFunction::Point& point : std::vector(driver.item().view.transfer.points)) {
            const QPoint at = editor.pointOf(200 * point.place, point.opacity).toPoint();
            driver.drag(editor, Qt::LeftButton, at, {at.x(), editor.height()});
        }
        QVERIFY(!isMatter(colourIn3d(driver, ballCentre)));
        QCOMPARE(driver.find<QComboBox>("Preset").currentIndex(), -1);
        driver.pick("Preset", "Automatic");
        QVERIFY(isMatter(colourIn3d(driver, ballCentre)));
    }

    void theMouseOrbitsPansAndZooms() {
        Driver driver;
        driver.drop({"ball.npy"});
        driver.choose("The Front");
        const Real3 nearSide{24, 44, 20};
        const QPoint before = pointIn3d(driver, nearSide);
        driver.drag(volumeOf(driver), Qt::LeftButton, before, before + QPoint(40, 30));
        const QPoint moved = pointIn3d(driver, nearSide) - before;
        QVERIFY(moved.x() > 10 && moved.y() > 10);
        const QPoint middle = pointIn3d(driver, {24, 22, 20});
        driver.drag(volumeOf(driver), Qt::MiddleButton, middle, middle + QPoint(25, -15));
        QCOMPARE(pointIn3d(driver, {24, 22, 20}), middle + QPoint(25, -15));
        QWheelEvent wheel(middle + QPoint(25, -15), {}, {}, {0, 360}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&volumeOf(driver), &wheel);
        QVERIFY(driver.item().view.framing.orbit.zoom > 1.7);
        QVERIFY((pointIn3d(driver, {24, 22, 20}) - middle - QPoint(25, -15)).manhattanLength() <= 1);

        const AxisEnd knob = markerKnobs(VolumeLayout(driver.item(), volumeOf(driver).viewport()),
                                         volumeOf(driver).viewport(), 1)
                                 .at(4);
        clickIn3d(driver, knob.pixel.toPoint());
        QVERIFY(VolumeLayout(driver.item(), {9, 9}).directionOf(knob.axis).z * (knob.high ? 1 : -1) <
                -0.9999);
    }

    void aPatientsLeftIsOnTheRightFromTheFrontInAnyStorageOrder() {
        python(R"(
for name, directions, a in (('lps', '(1,0,0) (0,1,0) (0,0,3)', np.s_[7:, :, 20:]), ('ipr', '(0,0,-1) (0,1,0) (-3,0,0)', np.s_[:3, :, :10])):
    volume = np.zeros((10, 30, 30), 'u1'); volume[a] = 200
    open(name + '.nrrd', 'wb').write(f'NRRD0004\ntype: uint8\ndimension: 3\nspace: LPS\nsizes: 30 30 10\nspace directions: {directions}\nencoding: raw\n\n'.encode() + volume.tobytes())
)");
        for (const char* name : {"lps.nrrd", "ipr.nrrd"}) {
            Driver driver;
            driver.drop({name});
            driver.choose("The Front");
            const QImage picture = volumeOf(driver).grabFramebuffer();
            const int step = picture.height() / 5;
            for (const QPoint& corner : {QPoint(1, -1), QPoint(1, 1), QPoint(-1, 1), QPoint(-1, -1)})
                QCOMPARE(isMatter(picture.pixelColor(picture.rect().center() + (corner * step))),
                         corner == QPoint(1, -1));
        }
    }

    void anExportedViewIsWhatThePaneShows() {
        Driver driver;
        const auto gapOf = [&](int pane) {
            ShaderCanvas& canvas = driver.window.views().canvas(pane);
            copyPicture(driver.bench, *std::ranges::find(static_cast<const std::vector<Shot>&>(
                                                             driver.window.views().shots()),
                                                         pane, &Shot::pane));
            driver.settle();
            driver.bench.messages.clear();
            driver.settle();
            return fractionThatDiffers(QApplication::clipboard()->image(), canvas.grab().toImage());
        };
        // Letters are smoothed differently on screen.
        constexpr double letters = 0.012;
        driver.drop({"ball.npy", "labels.npy", "heat.npy"});
        driver.overlay("heat.npy");
        driver.overlay("labels.npy");
        driver.choose("Slices in 3D");
        for (const int pane : {0, 2, volumePane}) QVERIFY(gapOf(pane) < letters);
        for (const char* name : {"holes.npy", "rgb.npy", "five.npy"}) {
            driver.drop({name});
            driver.bench.document.editItem([](Item& item) {
                item.view.blended = !item.view.looks.empty();
                item.view.valueTone.gamma = 1.7;
                item.view.marks.clipped = true;
            });
            driver.settle();
            QVERIFY2(gapOf(2) < letters / 2, name);
        }
        driver.choose("HDR cube map");
        QVERIFY(gapOf(2) < letters);
        driver.pick("Arrangement", "Panorama");
        QVERIFY(gapOf(2) < letters);
    }
};

const bool volumeViewingTestRegistered = registerTest<VolumeViewingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "VolumeViewingTest.moc"
