#include "tests/support/Layers.h"
#include "core/view/pictures/Picture.h"
#include "tests/support/Commands.h"

namespace texelscope::test {

/// The scan is grey 100 on the left and 200 on the right. The two masks overlap in the columns 6 and 7.
class LayersTest : public QObject {
    Q_OBJECT

    static bool isNear(const QColor& one, const QColor& other) {
        return std::max({std::abs(one.red() - other.red()), std::abs(one.green() - other.green()),
                         std::abs(one.blue() - other.blue())}) <= 1;
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
from PIL import Image
x = np.indices((12, 16))[1]
scan = np.where(x < 8, 100, 200).astype('u1')
Image.fromarray(np.dstack([scan] * 3)).save('scan.png')
Image.fromarray(np.dstack([0 * x + 40, 0 * x + 160, 0 * x + 240]).astype('u1')).save('blue.png')
np.save('one', ((x > 1) & (x < 8)).astype('u1')); np.save('two', ((x > 5) & (x < 12)).astype('u1') * 255)
np.save('noise', np.random.default_rng(1).integers(0, 999, (12, 16), 'i2'))
np.save('fine', np.indices((6, 24, 32))[2].astype('f4')); np.savez('pair', u=x * 1.5, v=x * 2.5))");
    }

    void masksAreOfferedDifferInColourAndKeepTheirOrder() {
        Driver driver;
        const QAbstractItemModelTester tester(&layerListOf(driver));
        driver.drop({"one.npy", "scan.png", "two.npy"});
        QCOMPARE(driver.messages(), "one.npy and 1 more look like labels of scan.png.");
        driver.find<QPushButton>("Lay them together").click();
        driver.settle();
        QCOMPARE(rowsOf(driver), (QStringList{"scan.png", " one.npy", " two.npy"}));
        driver.type("Opacity", "1");
        clickRow(driver, " one.npy");
        driver.type("Opacity", "1");
        const QColor one = driver.colourOf({3, 5, 0});
        const QColor two = driver.colourOf({10, 5, 0});
        QVERIFY(one != two && driver.colourOf({6, 5, 0}) == two);

        dropRow(driver, " two.npy", " one.npy", true);
        QCOMPARE(driver.colourOf({6, 5, 0}), one);
        clickRow(driver, " one.npy", true);
        QCOMPARE(driver.colourOf({6, 5, 0}), two);
        clickRow(driver, "scan.png", true);
        QCOMPARE(driver.colourOf({3, 5, 0}), QColor(Qt::black));
        // Undoing takes back the order and then the addition, and leaves the looks.
        driver.press({"Ctrl+Z"});
        QCOMPARE(rowsOf(driver), (QStringList{"scan.png", " one.npy", " two.npy"}));
        driver.press({"Ctrl+Z"});
        QCOMPARE(rowsOf(driver), (QStringList{"scan.png", " one.npy", "two.npy"}));
        driver.press({"Ctrl+Shift+Z"});
        QCOMPARE(driver.colourOf({10, 5, 0}), two);
    }

    void eachBlendingGivesItsColourInTheWindowAndInPictures() {
        Driver driver;
        driver.drop({"noise.npy", "scan.png", "blue.png"});
        QCOMPARE(driver.messages(), "");
        dropRow(driver, "blue.png", "scan.png");
        for (const auto& [blending, colour] : {std::pair("Cover", QColor(70, 130, 170)),
                                               {"Add", {120, 180, 220}},
                                               {"Multiply", {58, 81, 97}},
                                               {"Lighten", {100, 100, 120}}}) {
            driver.pick("Blending of the layer", blending);
            QVERIFY2(isNear(driver.colourOf({3, 5, 0}), colour), blending);
            const QImage picture =
                driver.engine.call(std::bind_front(pictureInIndexOrder, driver.item(), 2, false));
            QVERIFY2(isNear(picture.pixelColor(3, 5), colour), blending);
        }
    }

    void renderLaysFilesOverItsFirst() {
        jsonFrom("render scan.png laid.png --overlay one.npy --overlay two.npy");
        const QImage picture("laid.png");
        QCOMPARE(picture.pixelColor(0, 5), QColor(100, 100, 100));
        QVERIFY(isNear(picture.pixelColor(3, 5), {178, 69, 69}) &&
                isNear(picture.pixelColor(10, 5), {124, 207, 154}));
        VERIFY_CONTAINS(refusalOf("render scan.png blue.png --force --overlay blue.png"),
                        "which is being read");
        VERIFY_CONTAINS(refusalOf("render scan.png none.png --overlay pair.npz#w"), "pair.npz");
    }

    void itemsOfAnySizeAreSideBySideAndLinked() {
        Driver driver;
        driver.drop({"noise.npy", "fine.npy", "blue.png"});
        clickRow(driver, "fine.npy", true);
        const std::vector<int> ids = driver.bench.document.onScreen();
        QCOMPARE(ids.size(), 2U);
        QTest::mouseClick(&driver.canvas(2), Qt::LeftButton, {}, driver.pointOf({12, 3, 0}));
        driver.turnWheel(driver.pointOf({12, 3, 0}), 3);
        const Item& fine = *driver.bench.document.find(ids.back());
        QCOMPARE(fine.view.framing.crosshair, (Index3{25, 7, 3}));
        QCOMPARE(*fine.view.framing.cameras.z.zoom * 2, *driver.item().view.framing.cameras.z.zoom);
        driver.hover(driver.pointOf({12, 3, 0}) + QPoint(8, 0));
        QCOMPARE(driver.label("Overlaid values"), "fine.npy  25");
        QVERIFY(driver.bench.renderer.frame(fine.id, 2) != nullptr);

        driver.press({"Ctrl+S"});
        driver.answerDialog("grid");
        Driver later;
        later.drop({"grid.texelscope"});
        QCOMPARE(later.bench.document.onScreen().size(), 2U);
        later.press({"Ctrl+1"});
        QCOMPARE(later.bench.document.onScreen().size(), 1U);
        later.press({"Ctrl+2"});
        QCOMPARE(later.bench.document.onScreen().size(), 3U);
    }

    void rowsAreToldApartSearchedMovedAndPictured() {
        Driver driver;
        driver.drop({"pair.npz", "noise.npy", "fine.npy", "blue.png"});
        const LayerList& list = layerListOf(driver);
        VERIFY_CONTAINS(list.index(1).data(LayerList::detailRole).toString(), "pair.npz");
        dropRow(driver, "blue.png", "u", true);
        QCOMPARE(rowsOf(driver), (QStringList{"blue.png", "u", "v", "noise.npy", "fine.npy"}));
        QTRY_VERIFY_WITH_TIMEOUT(!list.index(0).data(LayerList::thumbnailRole).value<QImage>().isNull(),
                                 30'000);
        QCOMPARE(list.index(0).data(LayerList::thumbnailRole).value<QImage>().pixelColor(48, 48),
                 QColor(40, 160, 240));
        driver.type("Search the layers", "PAIR");
        QCOMPARE(rowsOf(driver), (QStringList{"u", "v"}));
    }

    void oneUndoStackGoesThroughAllItemsAndClosings() {
        Driver driver;
        driver.drop({"noise.npy", "fine.npy", "blue.png"});
        driver.choose("Gaussian");
        driver.press(Qt::Key_2);
        driver.choose("Sobel");
        driver.bench.closed.close({driver.item().id});
        driver.find<QAbstractButton>("Discard").click();
        driver.settle();
        // The second undo waits until the item is back.
        for (int count = 0; count < 2; ++count) driver.bench.history.undo();
        driver.settle();
        QVERIFY(driver.item().dataset->name == "fine.npy" && driver.item().work.stack.empty());
        driver.press({"Ctrl+Z"});
        QVERIFY(driver.item().dataset->name == "noise.npy" && driver.item().work.stack.empty());
        QVERIFY(!driver.bench.history.canUndo() && !driver.window.isWindowModified());
    }
};

const bool layersTestRegistered = registerTest<LayersTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "LayersTest.moc"
