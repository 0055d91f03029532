#include "ui/browser/TextureBrowser.h"
#include "tests/support/Driver.h"
#include <QAbstractItemModelTester>

namespace texelscope::test {

class TextureBrowserTest : public QObject {
    Q_OBJECT

    static QStringList namesIn(const Driver& driver) {
        QStringList names =
            driver.window.findChild<TextureBrowser*>()->selectedText().split('\n', Qt::SkipEmptyParts);
        return names.replaceInStrings(QRegularExpression("\t.*"), "");
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import os
from PIL import Image
os.makedirs('game/props'); os.mkdir('few'); os.mkdir('stack')
noise = np.random.default_rng(4).integers(0, 256, (16, 16, 3), 'u1')
Image.fromarray(noise).save('game/rock10.png'); Image.fromarray(noise[:8]).save('game/rock2.dds'); Image.fromarray(noise).save('game/props/<b>same.png')
Image.new('RGB', (32, 32), (0, 200, 0)).save('game/props/green.png'); open('game/broken.ktx2', 'w').write('no')
for name in 'ab': Image.fromarray(noise).save(f'few/{name}.png')
for index in range(14): Image.fromarray(noise + index).save(f'stack/t{index}.png')
)");
    }

    void aFolderOfTexturesIsSearchedSortedAndOpenedFrom() {
        Driver driver;
        const QAbstractItemModelTester tester(&driver.bench.textures);
        driver.drop({"game"});
        QCOMPARE(driver.label("Totals of the textures"), "5 textures · 6.5 KiB on a GPU · 5 with findings");
        QCOMPARE(namesIn(driver), QStringList({"broken.ktx2", "rock2.dds", "rock10.png", "props/<b>same.png",
                                               "props/green.png"}));
        driver.pick("Order of the textures", "On a GPU");
        QCOMPARE(namesIn(driver).front(), "props/green.png");
        auto& grid = driver.find<QListView>("Thumbnails of the textures");
        const QPoint first = grid.visualRect(grid.model()->index(0, 0)).center() - QPoint(0, 40);
        QTRY_COMPARE(grid.viewport()->grab().toImage().pixelColor(first), QColor(0, 200, 0));

        QTest::keyClicks(&grid, "d");
        QTest::keyClicks(&driver.find<QLineEdit>("Search the textures"), "uplicate ROCK");
        QCOMPARE(namesIn(driver), QStringList{"rock10.png"});
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, first);
        QTest::keyClick(&grid, Qt::Key_Return);
        driver.settle();
        QCOMPARE(driver.item().dataset->name, "rock10.png");
        QVERIFY(!grid.isVisible() && driver.window.findChild<QDockWidget*>("display")->isVisible());
        driver.press(QKeySequence("Ctrl+B"));
        QVERIFY(grid.isVisible() && !driver.window.findChild<QDockWidget*>("display")->isVisible());
        QTest::keyClick(&grid, Qt::Key_Return);
        driver.settle();
        QVERIFY(!grid.isVisible());
    }

    void aFewPicturesAndAStackOpenAsItems() {
        Driver driver;
        driver.drop({"few"});
        QCOMPARE(driver.bench.document.rowCount(), 2);
        driver.drop({"stack"});
        QCOMPARE(driver.item().fullSize().z, 14);
        driver.find<QAbstractButton>("Browse them as textures").click();
        driver.settle();
        QCOMPARE(namesIn(driver).size(), 14);
    }
};

const bool textureBrowserTestRegistered = registerTest<TextureBrowserTest>(Runs::Once);

}  // namespace texelscope::test

#include "TextureBrowserTest.moc"
