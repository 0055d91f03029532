#include "core/view/looks/Theme.h"
#include "tests/support/Driver.h"
#include "ui/panels/display/HistogramView.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QInputDialog>
#include <QSlider>

namespace texelscope::test {
namespace {

QColor grey(int level) {
    return {level, level, level};
}

void openRamp(Driver& driver) {
    driver.drop({"ramp.npy"});
    driver.type("Low end of the range", "0");
    driver.type("High end of the range", "255");
}

}  // namespace

class ViewingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import nibabel as nb
from PIL import Image
np.save('ramp', np.arange(5 * 6 * 8, dtype='u1').reshape(5, 6, 8))
np.save('odd', np.array([[0.1, np.nan, np.inf, -np.inf, 1 / 3]]).repeat(2, 0))
spike = np.zeros((21, 21, 21), 'f4'); spike[10, 10, 10] = 1000; np.save('spike', spike)
Image.fromarray(np.array([[[200, 100, 50, 255], [9, 8, 7, 0]]] * 2, 'u1')).save('colour.png')
nb.Nifti1Image(np.zeros((10, 10, 10), 'u1'), np.diag([1, 1, 2.5, 1])).to_filename('tall.nii')
)");
    }

    void everyPaneShowsTheTexelsOfItsSlice() {
        Driver driver;
        openRamp(driver);
        for (const auto& [texel, axis] :
             {std::pair(Index3{0, 0, 2}, 2), {{7, 5, 2}, 2}, {{1, 3, 4}, 1}, {{4, 5, 0}, 0}})
            QCOMPARE(driver.colourOf(texel, axis),
                     grey(static_cast<int>(texel.x + (8 * texel.y) + (48 * texel.z))));
    }

    void slicesHaveTrueProportions() {
        Driver driver;
        driver.drop({"tall.nii"});
        const QRect coronal = driver.canvas(1).frame()->request.tiles.front().covered();
        QVERIFY(std::abs(coronal.height() - (2.5 * coronal.width())) < 3);
        QCOMPARE(driver.label("Position"), "(5, 5, 5)   (-5.0, -5.0, 12.5) mm");
    }

    void clickWheelAndArrowsMoveAllThreeSlices() {
        Driver driver;
        openRamp(driver);
        driver.drag(driver.canvas(2), Qt::LeftButton, driver.pointOf({3, 3, 2}), driver.pointOf({1, 4, 2}));
        driver.turnWheel(driver.pointOf({1, 4, 2}), 1);
        QTest::keyClick(&driver.canvas(2), Qt::Key_Right);
        driver.settle();
        QCOMPARE(driver.item().view.framing.crosshair, (Index3{2, 4, 3}));
        QCOMPARE(driver.colourOf({2, 0, 0}, 0), grey(2));
        QCOMPARE(driver.colourOf({0, 4, 0}, 1), grey(32));
        QCOMPARE(driver.colourOf({0, 0, 3}, 2), grey(144));

        driver.press({"Ctrl+G"});
        auto* const dialog = driver.window.findChild<QInputDialog*>();
        dialog->setTextValue("7, 0, 1");
        dialog->accept();
        driver.settle();
        QCOMPARE(driver.label("Value"), "55");
    }

    void zoomHoldsTheCursorsTexelAndPanFollowsTheHand() {
        Driver driver;
        openRamp(driver);
        const QPoint fitted = driver.pointOf({2, 2, 2});
        const int step = (driver.pointOf({3, 2, 2}) - fitted).x();
        driver.turnWheel(fitted, 3, Qt::ControlModifier);
        QVERIFY((driver.pointOf({2, 2, 2}) - fitted).manhattanLength() <=
                4);  // Rounding grows with the zoom.
        QVERIFY(std::abs((driver.pointOf({3, 2, 2}) - fitted).x() - (step * std::pow(1.25, 3))) < 4);
        const QPoint zoomed = driver.pointOf({2, 2, 2});
        driver.drag(driver.canvas(2), Qt::MiddleButton, {100, 100}, {130, 80});
        QCOMPARE(driver.pointOf({2, 2, 2}), zoomed + QPoint(30, -20));
        QCOMPARE(driver.colourOf({2, 2, 2}), grey(114));
        driver.press({"Ctrl+0"});
        QCOMPARE(driver.canvas(2).frame()->request.tiles.front().covered().size(), QSize(8, 6));
        driver.press(Qt::Key_F);
        QCOMPARE(driver.pointOf({2, 2, 2}), fitted);
    }

    void aDoubleClickFillsTheWindowAndLeavesTheCrosshair() {
        Driver driver;
        openRamp(driver);
        for (const bool others : {false, true}) {
            QTest::mouseDClick(driver.window.windowHandle(), Qt::LeftButton, {},
                               driver.canvas(1).mapTo(&driver.window, driver.pointOf({0, 3, 0}, 1)));
            driver.settle();
            QCOMPARE(driver.canvas(2).isVisible(), others);
            QCOMPARE(driver.item().view.framing.crosshair, (Index3{4, 3, 2}));
        }
    }

    void theValueUnderTheCursorHasAllItsDigits() {
        Driver driver;
        driver.drop({"odd.npy"});
        driver.hover(driver.pointOf({4, 0, 0}));
        QCOMPARE(driver.label("Position") + driver.label("Value"), "(4, 0)0.3333333333333333");
        driver.press({"Ctrl+C"});
        QCOMPARE(QApplication::clipboard()->text(), "0.3333333333333333");
        QCOMPARE(driver.colourOf({1, 0, 0}), nanColour);
        QCOMPARE(driver.colourOf({2, 0, 0}), plusInfinityColour);
        QCOMPARE(driver.colourOf({3, 0, 0}), minusInfinityColour);
    }

    void theRangeFollowsFieldsHandlesAndTheRightButton() {
        Driver driver;
        openRamp(driver);
        driver.type("High end of the range", "199.5");
        QCOMPARE(driver.bench.analysis.clipping().value_or(Analysis::Clipping()).above, 40);
        driver.type("High end of the range", "1,5");
        VERIFY_CONTAINS(driver.messages(), "decimal comma");
        QCOMPARE(driver.item().view.tone().range.high, 199.5);

        auto& histogram = driver.find<HistogramView>("Histogram");
        driver.drag(histogram, Qt::LeftButton, {qRound(histogram.xOf(0)), 20},
                    {qRound(histogram.xOf(100)), 20});
        QVERIFY(std::abs(driver.item().view.tone().range.low - 100) < 2);
        QCOMPARE(driver.colourOf({0, 0, 2}), grey(0));

        const ValueRange before = driver.item().view.tone().range;
        driver.drag(driver.canvas(2), Qt::RightButton, {100, 100}, {150, 100});
        QVERIFY(driver.item().view.tone().range.low < before.low &&
                driver.item().view.tone().range.high > before.high);
        driver.press({"Shift+W"});
        QCOMPARE(driver.item().view.tone().range, (ValueRange{0, 239}));
    }

    void colourMapsAreMatplotlibs() {
        Driver driver;
        openRamp(driver);
        auto& maps = driver.find<QComboBox>("Colour map");
        QTest::keyClicks(&maps, "magma");
        QCOMPARE(driver.colourOf({4, 0, 2}).name(),
                 python("import matplotlib as m\nprint(m.colors.to_hex(m.colormaps['magma'](100 / 255)))"));
    }

    void aColourPictureShowsItsChannelsTogetherOrAlone() {
        Driver driver;
        driver.drop({"colour.png"});
        QCOMPARE(driver.colourOf({0, 0, 0}), QColor(200, 100, 50));
        QCOMPARE(driver.label("Value"), "R: 9  G: 8  B: 7  A: 0");
        driver.press(Qt::Key_G);
        QCOMPARE(driver.colourOf({1, 0, 0}), grey(8));
        driver.press(Qt::Key_G);
        QCOMPARE(driver.colourOf({0, 0, 0}), QColor(200, 100, 50));
    }

    void theGaussianFollowsItsSliderAndEndsOnTheLastValue() {
        Driver driver;
        driver.drop({"spike.npy"});
        driver.choose("Gaussian");
        auto& slider = driver.find<QSlider>("Sigma slider");
        for (int position = 60; position >= 20; --position) {
            slider.setValue(position);
            QApplication::processEvents();
        }
        driver.settle();
        const double peak = 1000 / std::pow(2 * std::numbers::pi, 1.5);
        QVERIFY(std::abs(driver.label("Value").toDouble() - peak) < 1e-3);
        VERIFY_CONTAINS(driver.table("Facts"), "Maximum\t" + driver.label("Value"));
        QCOMPARE(driver.colourOf({10, 10, 10}), grey(static_cast<int>(256 * peak / 1000)));

        QTest::keyPress(driver.window.windowHandle(), Qt::Key_O);
        driver.settle();
        QCOMPARE(driver.label("Value"), "1000");
        QTest::keyRelease(driver.window.windowHandle(), Qt::Key_O);
        driver.type("Sigma", "500");
        VERIFY_CONTAINS(driver.messages(), "from 0 to 128");
        QVERIFY(driver.label("Value") != "1000");
        driver.find<QCheckBox>("Gaussian").click();
        driver.settle();
        QCOMPARE(driver.colourOf({10, 10, 10}), grey(255));
    }
};

const bool viewingTestRegistered = registerTest<ViewingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "ViewingTest.moc"
