#include "tests/support/Driver.h"

namespace texelscope::test {

class WatchingTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 30'000;

private Q_SLOTS:
    void initTestCase() {
        python(R"(
from PIL import Image
for value in 10, 20, 30: Image.new('L', (40, 30), value).save(f'{value}.png')
)");
    }

    void aFileThatIsRewrittenOrReplacedReloadsInTheSameView() {
        Driver driver;
        writeFile("live.png", readFile("10.png"));
        driver.drop({"live.png"});
        driver.turnWheel(driver.pointOf({5, 5, 0}), 3);
        const Framing framing = driver.item().view.framing;
        writeFile("live.png", readFile("20.png"));
        QTRY_COMPARE_WITH_TIMEOUT(driver.label("Value"), "20", patience);
        for (const std::string value : {"30", "10"}) {
            writeFile("next.tmp", readFile(value + ".png"));
            std::filesystem::rename("next.tmp", "live.png");
            QTRY_COMPARE_WITH_TIMEOUT(driver.label("Value").toStdString(), value, patience);
        }
        QVERIFY(driver.item().view.framing == framing);
        QCOMPARE(driver.messages(), "");
    }

    void aHalfWrittenFileLeavesTheOldPictureUntilItIsWhole() {
        Driver driver;
        writeFile("slow.png", readFile("10.png"));
        driver.drop({"slow.png"});
        writeFile("slow.png", readFile("20.png").substr(0, 50));
        QTRY_VERIFY_WITH_TIMEOUT(driver.messages().contains("from before the file changed"), patience);
        driver.settle();
        QCOMPARE(driver.colourOf({3, 3, 0}).red(), 10);
        writeFile("slow.png", readFile("20.png"));
        QTRY_COMPARE_WITH_TIMEOUT(driver.label("Value"), "20", patience);
        QCOMPARE(driver.messages(), "");
    }

    void theDataFileOfAnItemOutOfSightIsWatchedToo() {
        Driver driver;
        writeFile("data.bin", "\7");
        writeFile("head.mhd",
                  "NDims = 2\nDimSize = 1 1\nElementType = MET_UCHAR\nElementDataFile = data.bin\n");
        driver.drop({"head.mhd"});
        const auto before = driver.item().dataset;
        driver.drop({"10.png"});
        writeFile("data.bin", "\11");
        QTRY_VERIFY_WITH_TIMEOUT(driver.bench.document.items().front().dataset != before, patience);
        QCOMPARE(driver.item().dataset->name, "10.png");
        driver.press(Qt::Key_1);
        QCOMPARE(driver.label("Value"), "9");
    }
};

const bool watchingTestRegistered = registerTest<WatchingTest>(Runs::Once);

}  // namespace texelscope::test

#include "WatchingTest.moc"
