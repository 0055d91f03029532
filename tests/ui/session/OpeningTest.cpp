#include "tests/support/Driver.h"
#include "ui/dialogs/RawDialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QPushButton>
#include <QSpinBox>

namespace texelscope::test {

class OpeningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        python(R"(
import os
from PIL import Image
a = np.arange(6 * 8 * 10, dtype='u2').reshape(6, 8, 10)
np.save('ramp', a); np.save('twin', a + 1); np.save('mask', (a % 2).astype('u1')); np.save('<b>R&D [*]', a[0])
np.savez('several', small=a[0], large=a)
a.byteswap().tofile('scan_10x8x6_uint16.raw')
os.mkdir('stack')
for z in range(3): Image.new('L', (4, 4), z).save(f'stack/{z}.png')
open('cut.npy', 'wb').write(open('ramp.npy', 'rb').read()[:300])
Image.fromarray(np.random.default_rng(1).integers(0, 255, (50, 50), 'u1')).save('whole.png')
open('cut.png', 'wb').write(open('whole.png', 'rb').read()[:900])
)");
    }

    void aDroppedVolumeShowsItsMiddleInThreePanes() {
        Driver driver;
        driver.drop({"ramp.npy"});
        for (int axis = 0; axis < 3; ++axis) QVERIFY(driver.canvas(axis).isVisible());
        QCOMPARE(driver.label("Position") + driver.label("Value"), "(5, 4, 3)285");
        VERIFY_CONTAINS(driver.table("Facts"), "Spacing\t1 × 1 × 1 (assumed)");
        VERIFY_CONTAINS(driver.table("Facts"), "Mean\t239.5");
        VERIFY_CONTAINS(driver.label("Device and display path"), onGpu() ? "CUDA" : "CPU");
    }

    void aPictureGetsOnePaneAndItsNameStaysText() {
        Driver driver;
        driver.drop({"<b>R&D [*].npy"});
        QVERIFY(driver.canvas(2).isVisible() && !driver.canvas(0).isVisible());
        QCOMPARE(driver.window.windowHandle()->title(), "<b>R&D [*].npy – Texelscope");
        VERIFY_CONTAINS(driver.bench.document.index(0).data(Qt::ToolTipRole).toString(), "&lt;b&gt;R&amp;D");
    }

    void foldersAndArchivesListTheirDatasets() {
        Driver driver;
        driver.drop({"stack", "several.npz"});
        QCOMPARE(driver.bench.document.rowCount(), 3);
        QCOMPARE(driver.item().size(), (Index3{4, 4, 3}));

        auto& list = driver.find<QListView>("Open items");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                          list.visualRect(list.model()->index(1, 0)).center());
        driver.settle();
        QCOMPARE(driver.item().dataset->name, "small");
        driver.press(Qt::Key_3);
        QCOMPARE(driver.item().dataset->name, "large");
        driver.press({"Ctrl+Tab"});
        QCOMPARE(driver.item().dataset->name, "stack");
    }

    void badFilesAreNamedAndLeaveWhatIsOpen() {
        Driver driver;
        driver.drop({"ramp.npy"});
        for (const auto& [name, cause] : {std::pair("cut.npy", "cut.npy: the file is truncated"),
                                          {"cut.png", "cut.png: the file is truncated"},
                                          {"absent.nii", "no such file"},
                                          {"https://example.org/a.png", "not on this machine"}}) {
            driver.drop({name});
            VERIFY_CONTAINS(driver.messages(), cause);
            QCOMPARE(driver.bench.document.rowCount(), 1);
            QCOMPARE(driver.label("Value"), "285");
        }
        driver.press(Qt::Key_Escape);
        QCOMPARE(driver.messages(), "");
    }

    void fileOpenOpensAndCloseGivesTheMemoryBack() {
        Driver driver;
        driver.press({"Ctrl+O"});
        driver.answerDialog("ramp.npy");
        driver.bench.hardware.sampleMemory();
        driver.settle();
        VERIFY_CONTAINS(driver.table("Allocations"),
                        onGpu() ? "ramp.npy\tArray\t960 B" : "ramp.npy\tHost\t960 B");
        driver.press({"Ctrl+W"});
        QCOMPARE(std::ranges::count(driver.bench.hardware.allocations(), "ramp.npy", &Allocation::owner), 0);
        QVERIFY(driver.find<QPushButton>("Open").isVisible());
        QTest::mouseClick(&driver.find<QPushButton>("ramp.npy"), Qt::LeftButton);
        driver.settle();
        QCOMPARE(driver.label("Value"), "285");
    }

    void aRawFileIsPreviewedAsItsLayoutChanges() {
        Driver driver;
        driver.drop({"scan_10x8x6_uint16.raw"});
        QPushButton* const open =
            driver.window.findChild<RawDialog*>()->findChild<QDialogButtonBox*>()->button(
                QDialogButtonBox::Open);
        QCOMPARE(driver.label("Remark"), "This accounts for the whole file.");
        const QImage swapped = driver.find<QLabel>("Preview").pixmap().toImage();

        driver.find<QSpinBox>("Depth").setValue(7);
        driver.settle();
        VERIFY_CONTAINS(driver.label("Remark"), "only 960");
        QVERIFY(!open->isEnabled());

        driver.find<QSpinBox>("Depth").setValue(6);
        driver.find<QComboBox>("Byte order").setCurrentIndex(1);
        driver.settle();
        QVERIFY(driver.find<QLabel>("Preview").pixmap().toImage() != swapped);
        QTest::mouseClick(open, Qt::LeftButton);
        driver.settle();
        QCOMPARE(driver.label("Value"), "285");
    }

    void reloadingKeepsTheViewAndADamagedFileKeepsThePicture() {
        Driver driver;
        std::filesystem::copy_file("ramp.npy", "live.npy");
        driver.drop({"live.npy"});
        driver.press(Qt::Key_PageUp);
        writeFile("live.npy", readFile("twin.npy"));
        driver.press(Qt::Key_F5);
        QCOMPARE(driver.label("Position") + driver.label("Value"), "(5, 4, 4)366");
        writeFile("live.npy", readFile("cut.npy"));
        driver.press(Qt::Key_F5);
        VERIFY_CONTAINS(driver.messages(), "truncated");
        driver.press(Qt::Key_PageDown);
        QCOMPARE(driver.label("Value"), "286");
    }

    void guessedAxesCanBeCorrected() {
        Driver driver;
        driver.drop({"ramp.npy"});
        driver.type("Axes", "tyx");
        QCOMPARE(driver.item().dataset->layout.frames, 6);
        driver.press(Qt::Key_Period);
        QCOMPARE(driver.label("Value"), "125");
    }

    void itemsOfOneSizeShareTheirPlaceAndAComparableRange() {
        Driver driver;
        for (const char* name : {"mask.npy", "ramp.npy", "twin.npy"}) driver.drop({name});
        driver.press(Qt::Key_PageUp);
        driver.type("High end of the range", "400");
        driver.press(Qt::Key_2);
        QCOMPARE(driver.item().view.tone().range.high, 400);
        driver.press(Qt::Key_1);
        QCOMPARE(driver.item().view.tone().range, (ValueRange{0, 1}));
        QCOMPARE(driver.label("Position"), "(5, 4, 4)");

        driver.choose("Link Items of One Size");
        driver.press(Qt::Key_PageUp);
        driver.press(Qt::Key_2);
        QCOMPARE(driver.label("Position"), "(5, 4, 4)");
    }

    void exportWritesTheFilteredData() {
        Driver driver;
        driver.drop({"mask.npy"});
        driver.choose("Gaussian");
        driver.press({"Ctrl+E"});
        driver.answerDialog("smooth.npy");
        VERIFY_CONTAINS(driver.messages(), "Exported");
        QCOMPARE(
            python("from scipy.ndimage import gaussian_filter as g\nprint(np.allclose(np.load('smooth.npy'), "
                   "g(np.load('mask.npy') * 1.0, 2, mode='nearest')))"),
            "True");
    }
};

const bool openingTestRegistered = registerTest<OpeningTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "OpeningTest.moc"
