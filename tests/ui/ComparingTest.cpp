#include "core/scene/looks/ColourMaps.h"
#include "core/view/looks/ColourImages.h"
#include "core/view/looks/Theme.h"
#include "tests/support/Driver.h"

#include <QTreeWidget>

namespace texelscope::test {

class ComparingTest : public QObject {
    Q_OBJECT

    static void openPair(Driver& driver, const QString& reference, const QString& item) {
        driver.drop({reference});
        driver.drop({item});
        driver.raise("compare");
        driver.pick("Reference", reference);
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
from PIL import Image
Image.new('RGBA', (8, 8), (100, 100, 100, 255)).save('old.png')
new = np.full((8, 8, 4), (120, 100, 100, 255), 'u1'); new[6, 1, 3] = 175; Image.fromarray(new).save('new.png')
a = np.arange(9 * 8 * 7, dtype='f4').reshape(9, 8, 7); np.save('before', a.astype('i2'))
a[7, 2, 3] *= 2; np.save('after', a); a[4, 4, 3] = np.nan; np.save('broken', a)
np.save('far', a * 1.234567e20); np.save('near', a * 1.1e20)
)");
    }

    void oneOutlierLeavesTheOtherErrorsVisible() {
        python("a = np.zeros((40, 50), 'f4'); np.save('level', a); a[:20] = 15; a[30, 30] = 80; "
               "np.save('raised', a)");
        Driver driver;
        openPair(driver, "level.npy", "raised.npy");
        driver.pick("Comparison", "Signed error");
        QCOMPARE(driver.item().view.errorTone.range, (ValueRange{-15, 15}));
    }

    void toggleWipeAndSideBySideShowBoth() {
        Driver driver;
        openPair(driver, "old.png", "new.png");
        QTest::keyPress(driver.window.windowHandle(), Qt::Key_X);
        driver.settle();
        QCOMPARE(driver.colourOf({1, 1, 0}).red(), 100);
        QTest::keyRelease(driver.window.windowHandle(), Qt::Key_X);

        driver.pick("Comparison", "Wipe");
        QCOMPARE((std::array{driver.colourOf({1, 1, 0}).red(), driver.colourOf({6, 1, 0}).red()}),
                 (std::array{120, 100}));
        driver.drag(driver.canvas(2), Qt::LeftButton, driver.canvas(2).rect().center(),
                    driver.pointOf({7, 1, 0}));
        QCOMPARE(driver.colourOf({6, 1, 0}).red(), 120);

        driver.pick("Comparison", "Side by side");
        driver.turnWheel(driver.pointOf({4, 4, 0}), 2);
        const QPoint left = driver.pointOf({4, 4, 0});
        const QPoint right = left + QPoint(driver.canvas(2).width() / 2, 0);
        QCOMPARE((std::array{driver.colourAt(left).red(), driver.colourAt(right).red()}),
                 (std::array{120, 100}));
        driver.hover(right);
        QCOMPARE(driver.label("Position"), "(4, 4)");
        VERIFY_CONTAINS(driver.label("Value"), "reference  R: 100");
    }

    void anErrorMapShowsTheLargestErrorOfAnyChannel() {
        Driver driver;
        openPair(driver, "old.png", "new.png");
        driver.pick("Comparison", "Signed error");
        QCOMPARE(driver.item().view.tone().range, (ValueRange{-80, 80}));
        QCOMPARE(driver.colourOf({1, 6, 0}), colourMapImage(divergingColourMap).pixelColor(0, 0));
        QCOMPARE(driver.colourOf({1, 1, 0}), colourMapImage(divergingColourMap).pixelColor(160, 0));
        driver.pick("Comparison", "Toggle");
        QCOMPARE(driver.item().view.tone().range, (ValueRange{0, 255}));
    }

    void volumesOfDifferentTypesAreMeasuredAndTheWorstIsAJumpAway() {
        Driver driver;
        openPair(driver, "before.npy", "after.npy");
        VERIFY_CONTAINS(driver.table("Differences"),
                        "Differing\t1 of 504 texels\nLargest error\t409\nAt\t(3, 2, 7)");
        driver.find<QPushButton>("Go to the largest error").click();
        for (const auto& [mode, value] : {std::pair("Signed error", "409"), {"Relative error", "0.5"}}) {
            driver.pick("Comparison", mode);
            QCOMPARE(driver.label("Value"), value);
        }
        driver.choose("Gaussian");
        QVERIFY(!driver.table("Differences").contains("Differing\t1 of"));
    }

    void theFiguresKeepTheirPlaceWhileAStepIsEdited() {
        Driver driver;
        openPair(driver, "before.npy", "after.npy");
        const auto& table = driver.find<QTreeWidget>("Differences");
        const QString before = driver.table("Differences");
        driver.bench.stacks.add(Step::parse("scale:gain=2"));
        QVERIFY(table.isVisible() && !table.isEnabled());
        QCOMPARE(driver.table("Differences"), before);
        driver.settle();
        QVERIFY(table.isEnabled());
        VERIFY_CONTAINS(driver.table("Differences"), "Differing\t503 of 504 texels\nLargest error\t1227");
    }

    void measuresThatWrapAreNotCutOff() {
        Driver driver;
        openPair(driver, "far.npy", "near.npy");
        const auto& table = driver.find<QTreeWidget>("Differences");

        QVERIFY(table.sizeHintForRow(5) > table.sizeHintForRow(0));
        QCOMPARE(table.visualItemRect(table.topLevelItem(table.topLevelItemCount() - 1)).bottom(),
                 table.rect().bottom());
    }

    void aNanOnOneSideIsMarkedAndCounted() {
        Driver driver;
        openPair(driver, "after.npy", "broken.npy");
        driver.pick("Comparison", "Absolute error");
        QCOMPARE(driver.colourOf({3, 4, 4}), nanColour);
        VERIFY_CONTAINS(driver.table("Differences"), "Differing\t1 of");
    }

    void anotherShapeIsNamedAndAClosedReferenceIsLetGo() {
        Driver driver;
        openPair(driver, "after.npy", "new.png");
        VERIFY_CONTAINS(driver.label("Remark on the comparison"),
                        "new.png is 8 × 8 texels and after.npy is 7 × 8 × 9");
        openPair(driver, "old.png", "new.png");
        driver.pick("Comparison", "Absolute error");
        driver.bench.loader.close(driver.item().view.comparing.referenceId);
        driver.settle();
        QCOMPARE(driver.colourOf({1, 1, 0}).red(), 120);
        for (const Allocation& allocation : driver.bench.hardware.allocations())
            QVERIFY(!allocation.owner.starts_with("old.png") && !allocation.owner.ends_with("Error"));
    }
};

const bool comparingTestRegistered = registerTest<ComparingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "ComparingTest.moc"
