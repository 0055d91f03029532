#include "tests/support/Dicom.h"
#include "tests/support/Questions.h"
#include "ui/panels/MetadataTree.h"

namespace texelscope::test {

class SeriesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        withPydicom(R"(
from PIL import Image
for n in range(3):
    dicom(f'scan/a{n}', flat(100 * n), n, PatientName='<b>Phantom', ReferencedStudySequence=item(ReferencedSOPInstanceUID='1.2.99'))
    dicom(f'scan/b{n}', flat(7), n, SeriesInstanceUID='1.2.4')
dicom('xray.dcm', np.array([[0, 255]], 'u1'), PhotometricInterpretation='MONOCHROME1')
for n in 1, 2, 10: Image.new('L', (4, 4), n).save(f'slice{n}.png')
)");
    }

    void aDroppedSliceOffersItsOwnSeries() {
        Driver driver;
        driver.drop({"scan/a0"});
        QCOMPARE(driver.item().size().z, 1);
        driver.find<QAbstractButton>("Open the series").click();
        driver.settle();
        QCOMPARE(driver.bench.document.rowCount(), 1);
        QCOMPARE(driver.label("Value") + driver.label("Unit"), "100HU");
        driver.choose("Lung (level -600, width 1500)");
        QCOMPARE(driver.item().view.tone().range, (ValueRange{-1350, 150}));
    }

    void aSliceAloneOffersNothingAndMonochrome1IsShownInverted() {
        Driver driver;
        driver.drop({"xray.dcm"});
        QCOMPARE(driver.messages(), "");
        QCOMPARE(driver.label("Value"), "255");
        QCOMPARE(driver.colourOf({1, 0, 0}), QColor(Qt::black));
    }

    void numberedFilesDroppedTogetherAreOneStackUntilPartedAgain() {
        Driver driver;
        driver.drop({"slice10.png", "slice1.png", "slice2.png"});
        QCOMPARE(driver.label("Position") + driver.label("Value"), "(2, 2, 1)2");
        driver.find<QAbstractButton>("Open them separately").click();
        driver.settle();
        QCOMPARE(driver.bench.document.rowCount(), 3);
        driver.drop({"scan/a2", "scan/a0"});
        QCOMPARE(driver.item().dataset->geometry.spacing.z, 2);
    }

    void aStackAndThePicturesBesideItAreAllListed() {
        python(R"(
import os
from PIL import Image
os.mkdir('mixed')
for name in 'rock_01', 'rock_02', 'rock_03', 'grass': Image.new('L', (10, 8), 1).save(f'mixed/{name}.png')
Image.new('L', (100, 80), 2).save('mixed/sky.png')
)");
        Driver driver;
        driver.drop({"mixed"});
        QCOMPARE(itemNamesOf(driver), (QStringList{"mixed", "grass.png", "sky.png"}));
        driver.choose("Close All");
        driver.drop({"mixed/sky.png", "mixed/rock_02.png", "mixed/rock_01.png", "mixed/grass.png",
                     "mixed/rock_03.png"});
        QCOMPARE(itemNamesOf(driver), (QStringList{"rock_01.png … rock_03.png", "sky.png", "grass.png"}));
        QCOMPARE(driver.item().size().z, 3);

        // A workspace that names the folder alone means its stack, though a picture is larger.
        writeWorkspace({{{.id = 1, .path = "mixed"}}}, "mixed.texelscope");
        driver.drop({"mixed.texelscope"});
        QCOMPARE(itemNamesOf(driver), QStringList{"mixed"});
    }

    void theMetadataTreeIsSearchedAndCopiedAsText() {
        Driver driver;
        driver.drop({"scan/a0"});
        driver.raise("info");
        driver.window.findChild<QTabWidget*>()->setCurrentIndex(1);
        const auto& tree = driver.find<MetadataTree>("Metadata");
        driver.type("Search the metadata", "patientname");
        QCOMPARE(tree.selectedText(), "PatientName\t<b>Phantom\n");
        driver.type("Search the metadata", "study 2.99");
        QCOMPARE(tree.selectedText(), "ReferencedStudySequence/ReferencedSOPInstanceUID\t1.2.99\n");
    }

    void spacingAndAxesCanBeCorrected() {
        Driver driver;
        driver.drop({"slice10.png", "slice1.png", "slice2.png"});
        driver.type("Spacing", "0.5 x 0.5 x 2 um");
        QCOMPARE(driver.label("Position"), "(2, 2, 1)   (1.00, 1.00, 2.00) µm");
        driver.type("Spacing", "0,5");
        VERIFY_CONTAINS(driver.messages(), "decimal comma");
        driver.type("Axes", "tyx");
        QCOMPARE(driver.item().dataset->layout.frames, 3);
        QCOMPARE(driver.item().dataset->geometry.spacing.x, 0.5);
    }
};

const bool seriesTestRegistered = registerTest<SeriesTest>(Runs::Once);

}  // namespace texelscope::test

#include "SeriesTest.moc"
