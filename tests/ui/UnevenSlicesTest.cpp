#include "core/view/layout/VolumeLayout.h"
#include "tests/support/Budgets.h"
#include "tests/support/Commands.h"
#include "tests/support/Dicom.h"
#include "tests/support/Driver.h"
#include "ui/controls/Plot.h"

#include <QTest>

namespace texelscope::test {

/// The series has slices at 0, 1, 2, 3, 7, 11 and 15 mm, of 16 × 16 texels of 1 mm. Slice n holds 30 (n + 1).
/// Its box reaches from -0.5 to 17 mm.
class UnevenSlicesTest : public QObject {
    Q_OBJECT

    static constexpr int coronal = 1;

    /// Where a height is in the coronal pane, from the image's edges alone.
    static QPoint pointAt(const Driver& driver, double millimetres, double across = 0.3) {
        const QRectF image = driver.canvas(coronal).layoutOf(driver.item()).currentTile().image;
        return QPointF(image.left() + (across * image.width()),
                       image.bottom() - ((millimetres + 0.5) / 17.5 * image.height()))
            .toPoint();
    }

    /// Heights, and the slices that are nearest to them.
    static std::vector<std::pair<double, int>> nearestSlices() {
        return {{0.2, 0}, {1.3, 1}, {2.3, 2}, {4.7, 3}, {5.3, 4}, {8.7, 4}, {9.3, 5}, {13.3, 6}};
    }

    static void verifyGreys(const Driver& driver) {
        for (const auto& [height, slice] : nearestSlices())
            QCOMPARE(driver.colourAt(pointAt(driver, height), coronal).red(), 30 * (slice + 1));
    }

private Q_SLOTS:
    void initTestCase() {
        withPydicom(R"(
import nibabel as nb
for n, z in enumerate([0, 1, 2, 3, 7, 11, 15]):
    dicom(f'series/{n}', np.full((16, 16), 30 * (n + 1), 'i2'), z, PixelSpacing=[1, 1], ImagePositionPatient=[0, 0, z], WindowCenter=128, WindowWidth=256)
    dicom(f'large/{n}', np.full((1400, 1400), 30 * (n + 1), 'i2'), z, PixelSpacing=[0.01, 0.01], ImagePositionPatient=[0, 0, z], WindowCenter=128, WindowWidth=256)
heights = np.broadcast_to(np.arange(36, dtype='f4') / 2, (16, 16, 36))
image = nb.Nifti1Image(heights, np.diag([-1, -1, 0.5, 1])); image.header.set_xyzt_units('mm'); image.to_filename('heights.nii')
)");
    }

    void slicesAreDrawnProbedAndPickedAtTheirPositions() {
        Driver driver;
        driver.drop({"series"});
        const QRectF image = driver.canvas(coronal).layoutOf(driver.item()).currentTile().image;
        QVERIFY(std::abs((image.height() / image.width()) - (17.5 / 16)) < 1e-9);
        verifyGreys(driver);
        for (const auto& [height, slice] : nearestSlices()) {
            const QPoint point = pointAt(driver, height);
            driver.drag(driver.canvas(coronal), Qt::LeftButton, point, point);
            QCOMPARE(driver.item().view.framing.crosshair.z, slice);
            QCOMPARE(driver.label("Value").toInt(), 30 * (slice + 1));
            QCOMPARE(driver.colourOf({3, 3, slice}).red(), 30 * (slice + 1));
        }
        QVERIFY(std::abs(driver.pointOf({3, 3, 4}, coronal).y() - pointAt(driver, 7).y()) <= 1);
    }

    void aSeriesBeyondTheBudgetIsDrawnAtItsPositions() {
        const TightBudget tight(20 << 20);
        Driver driver(tight.options);
        driver.drop({"large"});
        QVERIFY(!driver.canvas(coronal).frame()->progressiveSlices.empty());
        verifyGreys(driver);
    }

    void anObliqueSliceIsFlatInTheWorld() {
        Driver driver;
        driver.drop({"series"});
        driver.closePanel("objects");
        driver.bench.document.editItem([](Item& item) {
            item.pin(imagePointOf(Subresource(), {8, 8, 4}));
            rotateCrosshair(item, 0, {8.5, 12.5, 4.5}, {8.5, 12.5, 5.5});
        });
        driver.settle();
        // The axial slice now rises by 45° through 7 mm, so it is at 2 mm where y is 5 mm less.
        // An oblique slice is interpolated, and a pixel is only nearly at a texel's centre.
        QCOMPARE_LE(std::abs(driver.colourOf({3, 3, 2}).red() - 90), 1);
        QCOMPARE_LE(std::abs(driver.colourOf({3, 12, 5}).red() - 180), 1);
    }

    void aSlabTakesTheSlicesWithinItsThickness() {
        Driver driver;
        driver.drop({"series"});
        for (const auto& [mode, grey] :
             {std::pair(RenderMode::Minimum, 30), {RenderMode::Maximum, 150}, {RenderMode::Mean, 90}}) {
            driver.bench.document.edit([mode = mode](ViewState& view) { view.slab = {mode, 9}; });
            driver.settle();
            QCOMPARE(driver.colourOf({3, 3, 3}).red(), grey);
        }
    }

    void aRulerAndItsProfileAreStraightInTheWorld() {
        Driver driver;
        driver.drop({"series"});
        driver.press(Qt::Key_I);
        driver.press(Qt::Key_U);
        driver.drag(driver.canvas(coronal), Qt::LeftButton, pointAt(driver, 1), pointAt(driver, 13));
        QVERIFY(std::abs(lengthOf(driver.item(), *driver.bench.measurer.selected()) - 12) < 0.15);
        const Values profile = driver.find<Plot>("Plot").series().at(0).values;
        // The profile's middle is at 7 mm, in the fifth slice.
        QVERIFY(std::abs(std::midpoint(profile[(profile.size() - 1) / 2], profile[profile.size() / 2]) -
                         150) < 1);
    }

    void anEllipsoidIsOneInTheWorld() {
        Driver driver;
        driver.drop({"series"});
        driver.bench.measurer.add(Measurement::Kind::Ellipsoid, {{}, {1, 1, 1}});
        driver.settle();
        const QStringList expected = python(R"(
n, y, x = np.mgrid[:7, :16, :16]; z = np.array([0, 1, 2, 3, 7, 11, 15])[n]
inside = ((x - 7.5) / 8) ** 2 + ((y - 7.5) / 8) ** 2 + ((z - 8.25) / 8.75) ** 2 <= 1
print(inside.sum(), np.array([1, 1, 1, 2.5, 4, 4, 4])[n][inside].sum())
)")
                                         .split(' ');
        const Measurement& region = *driver.bench.measurer.selected();
        const std::int64_t count = driver.bench.measurer.readingOf(region)->statistics.front().texels();
        QCOMPARE(count, expected[0].toInt());
        QVERIFY(std::abs(volumeOf(driver.item(), region, count) - expected[1].toDouble()) < 0.01);
    }

    void theSliderCountsSlices() {
        Driver driver;
        driver.drop({"series"});
        auto& slider = driver.find<QSlider>("Slice along z");
        for (const int slice : {5, 1, 4, 2, 6, 0}) {
            slider.setValue(slice);
            driver.settle();
            QCOMPARE(driver.item().view.framing.crosshair.z, slice);
            QCOMPARE(slider.value(), slice);
        }
    }

    void overlaysMeetUnevenSlicesInTheWorld() {
        Driver driver;
        driver.drop({"heights.nii"});
        driver.drop({"series"});
        const QString series = QString::fromStdString(driver.item().dataset->name);
        driver.raise("compare");
        driver.overlay("heights.nii");
        driver.hover(pointAt(driver, 9.5), coronal);
        QCOMPARE(driver.bench.probe.values().simplified(), "180 heights.nii 9.5");

        driver.bench.loader.show(driver.bench.document.items().front().id);
        driver.settle();
        driver.overlay(series);
        driver.bench.document.edit([](ViewState& view) {
            view.layers.front().style = Layer::Style::Values;
            view.layers.front().opacity = 1;
            view.layers.front().tone = {{0, 255}};
        });
        driver.settle();
        for (const auto& [plane, grey] : {std::pair(2, 60), {9, 120}, {11, 150}, {19, 180}}) {
            QCOMPARE(driver.colourOf({3, 8, plane}, coronal).red(), grey);
            driver.hover(driver.pointOf({3, 8, plane}, coronal), coronal);
            QVERIFY(driver.bench.probe.values().endsWith(QString::number(grey)));
        }
    }

    void the3dViewHasTheSlicesAtTheirPositions() {
        Driver driver;
        driver.drop({"series"});
        driver.closePanel("objects");
        driver.bench.document.edit([](ViewState& view) {
            view.framing.orbit = {.yaw = 0, .pitch = 0, .isPerspective = false};
            view.rendering.mode = RenderMode::Maximum;
            view.transfer = {};
        });
        driver.settle();
        ShaderCanvas& canvas = driver.window.views().canvas(volumePane);
        const VolumeLayout layout(driver.item(), canvas.viewport());
        const QImage picture = canvas.grabFramebuffer();
        const auto pixelAt = [&](double millimetres) {
            return layout.pixelOf({0.3, 0.5, (millimetres + 0.5) / 17.5}).toPoint();
        };
        for (const auto& [height, grey] : {std::pair(2, 90), {5, 135}, {7, 150}, {13, 195}})
            QVERIFY(std::abs(picture.pixelColor(pixelAt(height)).red() - grey) <= 3);
        driver.drag(canvas, Qt::LeftButton, pixelAt(7), pixelAt(7));
        QCOMPARE(driver.item().view.framing.crosshair.z, 4);
    }

    void aRenderedPictureHasTrueProportionsOnlyWithASize() {
        QCOMPARE(texelscope("render series true.png --view y --size 160x175 --range 0:255").status, 0);
        const QImage picture("true.png");
        for (const auto& [height, slice] : nearestSlices())
            QCOMPARE(picture.pixelColor(80, 174 - static_cast<int>(10 * (height + 0.5))).red(),
                     30 * (slice + 1));
        QCOMPARE(texelscope("render series rows.png --view y --range 0:255").status, 0);
        for (int slice = 0; slice < 7; ++slice)
            QCOMPARE(QImage("rows.png").pixelColor(8, slice).red(), 30 * (slice + 1));
    }
};

const bool unevenSlicesTestRegistered = registerTest<UnevenSlicesTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "UnevenSlicesTest.moc"
