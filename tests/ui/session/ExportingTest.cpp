#include "tests/support/Commands.h"
#include "tests/support/Questions.h"

namespace texelscope::test {

class ExportingTest : public QObject {
    Q_OBJECT

    static void exportTo(Driver& driver, const QString& name) {
        driver.press(Qt::Key_Escape);
        driver.press({"Ctrl+E"});
        driver.answerDialog(name);
    }

    static void exportPictureTo(Driver& driver, const QString& name) {
        driver.press({"Ctrl+Shift+E"});
        driver.find<QPushButton>("Save the picture").click();
        driver.answerDialog(name);
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import os
from PIL import Image
np.save('ramp', np.arange(80, dtype='u1').reshape(8, 10))
np.full((4, 8, 10), 7, 'u1').tofile('head.raw')
os.mkdir('mixed')
for value, name in enumerate(['rock_01', 'rock_02', 'rock_03', 'grass', 'sky']):
    Image.new('L', (10, 8), value + 1).save(f'mixed/{name}.png')
)");
    }

    void aDataFileIsAskedAboutWithItsHeader() {
        writeFile("pair.raw", "precious");
        Driver driver;
        driver.drop({"ramp.npy"});
        exportTo(driver, "pair.mhd");
        VERIFY_CONTAINS(questionOf(driver), "pair.raw");
        answer(driver, "Cancel");
        QCOMPARE(readFile("pair.raw"), "precious");
        QVERIFY(!QFile::exists("pair.mhd"));
        exportTo(driver, "pair.mhd");
        answer(driver, "Replace");
        QCOMPARE(valuesOf(opened("pair.mhd")), ramp(80));
        exportTo(driver, "pair.mhd");
        VERIFY_CONTAINS(questionOf(driver), "/pair.mhd\n");
        VERIFY_CONTAINS(questionOf(driver), "/pair.raw");
    }

    void noFileOfAnOpenItemIsReplaced() {
        QCOMPARE(texelscope("convert ramp.npy store.zarr").status, 0);
        std::filesystem::create_symlink("ramp.npy", "link.npy");
        const std::string head = readFile("head.raw");
        const std::string own = readFile("ramp.npy");
        const std::string slice = readFile("mixed/rock_02.png");
        Driver driver;
        driver.bench.loader.open({"head.raw"},
                                 {.options = {.raw = RawLayout{{{10, 8, 4}, 1, ScalarType::UInt8}}}});
        driver.settle();
        driver.choose("Gaussian");
        exportTo(driver, "head.mhd");
        VERIFY_CONTAINS(driver.messages(), "would destroy head.raw");
        for (const char* path : {"mixed", "store.zarr", "ramp.npy"}) driver.drop({path});
        driver.choose("Gaussian");
        for (const char* name : {"head.mhd", "ramp.npy", "link.npy", "mixed/rock_02.png"}) {
            exportTo(driver, name);
            VERIFY_CONTAINS(driver.messages(), "would destroy");
            QCOMPARE(questionOf(driver), "");
        }
        driver.press(Qt::Key_Escape);
        driver.exportCurrent("store.zarr");
        driver.settle();
        VERIFY_CONTAINS(driver.messages(), "would destroy store.zarr");
        exportPictureTo(driver, "mixed/rock_02");
        VERIFY_CONTAINS(driver.messages(), "would destroy rock_02.png");
        QCOMPARE(readFile("head.raw"), head);
        QCOMPARE(readFile("ramp.npy"), own);
        QCOMPARE(readFile("mixed/rock_02.png"), slice);
    }

    void everyKindOfSaveAsksAboutTheNameThatItCompletes() {
        const std::vector<std::pair<std::string, std::function<void(Driver&, const QString&)>>> kinds{
            {".png", exportPictureTo},
            {".csv",
             [](Driver& driver, const QString& name) {
                 driver.choose("Export Measurements…");
                 driver.answerDialog(name);
             }},
            {".texelscope", [](Driver& driver, const QString& name) {
                 driver.press({"Ctrl+Shift+S"});
                 driver.answerDialog(name);
             }}};
        Driver driver;
        driver.drop({"ramp.npy"});
        drawRuler(driver);
        for (const auto& [extension, saveAs] : kinds)
            for (const std::string name : {"old", "old 1.5"}) {
                writeFile(name + extension, "precious");
                saveAs(driver, QString::fromStdString(name));
                VERIFY_CONTAINS(questionOf(driver), QString::fromStdString(name + extension));
                QCOMPARE(readFile(name + extension), "precious");
                answer(driver, "Replace");
                QVERIFY(readFile(name + extension) != "precious");
            }
    }
};

const bool exportingTestRegistered = registerTest<ExportingTest>(Runs::Once);

}  // namespace texelscope::test

#include "ExportingTest.moc"
