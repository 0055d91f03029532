#include "tests/support/Driver.h"

#include <QAbstractButton>
#include <QComboBox>

namespace texelscope::test {
namespace {

/// All three panes of the filtered phantom, and then a colour picture.
std::vector<QImage> picturesBy(Driver& driver) {
    std::vector<QImage> pictures;
    driver.choose("CT head phantom");
    driver.choose("Gaussian");
    driver.press(Qt::Key_I);
    for (const int axis : {0, 1, 2}) pictures.push_back(driver.canvas(axis).grabFramebuffer());
    driver.drop({"colour.npy"});
    pictures.push_back(driver.canvas(2).grabFramebuffer());
    return pictures;
}

int largestColourDifference(const QImage& one, const QImage& other) {
    int largest = one.size() == other.size() ? 0 : 255;
    for (qsizetype index = 0; index < one.sizeInBytes() && largest < 255; ++index)
        largest = std::max(largest, std::abs(one.constBits()[index] - other.constBits()[index]));
    return largest;
}

}  // namespace

class DisplayPathTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python("np.save('colour', np.random.default_rng(11).integers(0, 256, (70, 90, 4), 'u1'))");
    }

    void interopAndCopyGiveTheSamePictureAndTheCpuNearly() {
        std::vector<QImage> byInterop;
        {
            Driver driver;
            byInterop = picturesBy(driver);
            driver.canvas(2).makeCurrent();
            const bool sameGpu =
                QByteArray(reinterpret_cast<const char*>(glGetString(GL_VENDOR))).contains("NVIDIA");
            VERIFY_CONTAINS(driver.label("Device and display path"),
                            sameGpu ? "CUDA · interop" : "CUDA · copy");
        }
        {
            Driver driver(engineOptions(), DisplayPath::Copy);
            QVERIFY(picturesBy(driver) == byInterop);
            VERIFY_CONTAINS(driver.label("Device and display path"), "CUDA · copy");
        }
        Driver driver({.backend = {BackendKind::Cpu}});
        const std::vector<QImage> byCpu = picturesBy(driver);
        for (std::size_t index = 0; index < 3; ++index)
            QVERIFY(largestColourDifference(byCpu[index], byInterop[index]) <= 1);
    }

    void theDeviceCanBeChangedWithDataOpen() {
        Driver driver;
        driver.drop({"colour.npy"});
        const QColor colour = driver.colourOf({5, 5, 0});
        auto& choice = driver.find<QComboBox>("Device");
        for (const auto& [key, shown] : {std::pair(Qt::Key_Down, "CPU"), {Qt::Key_Up, "CUDA"}}) {
            QTest::keyClick(&choice, key);
            driver.settle();
            VERIFY_CONTAINS(driver.label("Device and display path"), shown);
            QCOMPARE(
                std::ranges::count(driver.bench.hardware.allocations(), MemoryKind::Array, &Allocation::kind),
                key == Qt::Key_Up ? 1 : 0);
            QCOMPARE(driver.colourOf({5, 5, 0}), colour);
        }
        VERIFY_CONTAINS(driver.table("Device properties"), "Warp size\t32");
    }

    void dataBeyondTheGpusLimitsIsStreamed() {
        python("np.save('long', np.full(200000, 7, 'u1'))");
        Driver driver;
        driver.drop({"long.npy"});
        QCOMPARE(driver.messages(), "");
        QCOMPARE(driver.label("Value"), "7");
    }
};

const bool displayPathTestRegistered = registerTest<DisplayPathTest>(Runs::OnGpu);

}  // namespace texelscope::test

#include "DisplayPathTest.moc"
