#include "tests/support/Commands.h"

#include <QTest>

namespace texelscope::test {

/// What the surroundings of a start of the program must not change.
class LaunchTest : public QObject {
    Q_OBJECT

    static QString program() { return QCoreApplication::applicationDirPath() + "/texelscope"; }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import tifffile
cells = np.random.default_rng(1).integers(0, 255, (6, 20, 40), 'u1')
tifffile.imwrite('cells.ome.tif', cells, metadata={'axes': 'ZYX', 'PhysicalSizeX': 0.65, 'PhysicalSizeY': 0.65, 'PhysicalSizeZ': 2.6})
)");
    }

    void theWindowReadsDecimalPointsInAGermanLocale() {
        QProcess window;
        window.setProcessEnvironment(withDecimalCommas());
        window.start(program(), {"cells.ome.tif", "--backend", "cpu", "--filter", "resample:spacing=1.3"});
        QCOMPARE(withPackage(R"(
import time
shape = (6, 20, 40)
for _ in range(6000):
    try: shape = texelscope.fetch('cells.ome.tif').shape
    except texelscope.TexelscopeError: pass
    if shape != (6, 20, 40): break
    time.sleep(0.01)
print(shape))"),
                 "(12, 10, 20)");
        window.kill();
        window.waitForFinished();
    }

    void aRenderedPictureIsTheSameInAGermanLocale() {
        QCOMPARE(texelscope("render cells.ome.tif german.png --view y --size 300x300 --annotate").errors, "");
        QCOMPARE(
            runProgram(
                program(),
                QString("render cells.ome.tif plain.png --view y --size 300x300 --annotate --backend cpu")
                    .split(" "))
                .status,
            0);
        QCOMPARE(QImage("german.png"), QImage("plain.png"));
    }

    void theTimeToTheFirstSliceLeavesOutWhatRanBeforeAnExec() {
        QElapsedTimer whole;
        whole.start();
        const Outcome outcome = runProgram(
            "/bin/sh",
            {"-c", R"(sleep 3; exec "$0" cells.ome.tif --backend cpu --screenshot first.png --json)",
             program()});
        const double first = QJsonDocument::fromJson(outcome.out.toUtf8())["first_slice_ms"].toDouble();
        QVERIFY2(first > 0 && first < static_cast<double>(whole.elapsed()) - 3000, qPrintable(outcome.out));
    }
};

const bool launchTestRegistered = registerTest<LaunchTest>(Runs::Once);

}  // namespace texelscope::test

#include "LaunchTest.moc"
