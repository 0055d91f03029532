#include "tests/support/Commands.h"
#include "tests/support/Driver.h"

namespace texelscope::test {

/// Runs the commands of docs/walkthroughs.md as they are written. If TEXELSCOPE_PICTURES names a folder, the
/// page's pictures are copied there.
class WalkthroughTest : public QObject {
    Q_OBJECT

    static QString prefix() { return QCoreApplication::applicationDirPath() + "/.."; }

    /// The shell commands under a heading.
    static QString commandsUnder(const QString& heading) {
        const QString page = QString::fromStdString(
            readFile((prefix() + "/share/doc/texelscope/docs/walkthroughs.md").toStdString()));
        const QString section = page.section("# " + heading + '\n', 1).section("\n## ", 0, 0);
        QString commands;
        for (const QRegularExpressionMatch& block :
             QRegularExpression("(?s)```sh\n(.*?)```").globalMatch(section))
            commands += block.captured(1);
        return commands;
    }

    /// Runs a section's commands, and returns what they print. A line that opens the window saves window.png
    /// instead.
    static QString follow(const QString& heading) {
        const QString prelude = QString(R"(
export PREFIX='%1' PATH='%1/bin':$PATH PYTHONPATH='%1/share/texelscope/python'
python3() { "${TEXELSCOPE_PYTHON:-%2}" "$@"; }
texelscope() {
    if [ -e "$1" ]; then set -- "$@" --size 1366x768 --force --screenshot window.png; fi
    command texelscope "$@" --backend %3
}
)")
                                    .arg(prefix(), TEXELSCOPE_PYTHON, onGpu() ? "cuda" : "cpu") +
                                commandsUnder("Walk-throughs").section('\n', 0, 0) + '\n';
        QProcess shell;
        shell.setProcessChannelMode(QProcess::MergedChannels);
        shell.start("bash", {"-ec", prelude + commandsUnder(heading)});
        while (shell.state() != QProcess::NotRunning) QTest::qWait(20);
        const QString said = shell.readAll();
        if (shell.exitCode() != 0) throw std::runtime_error(said.toStdString());
        return said;
    }

    static void publish(const QString& picture, const QString& name) {
        if (const QString folder = qEnvironmentVariable("TEXELSCOPE_PICTURES"); !folder.isEmpty())
            QVERIFY(QImage(picture).save(folder + '/' + name + ".png"));
    }

private Q_SLOTS:
    void initTestCase() { follow("Walk-throughs"); }

    void nucleiAreCountedInEveryStack() {
        follow("Count nuclei");
        QCOMPARE(std::ranges::count(readFile("a1.csv"), '\n'), 1 + 120);
        QCOMPARE(std::ranges::count(readFile("nuclei.csv"), '\n'), 1 + 240);
        QVERIFY(opened("nuclei.webp").layout.frames > 10 && readFile("nuclei.pdf").starts_with("%PDF"));
        publish("window.png", "count-nuclei");

        Driver driver;
        for (const char* const stack : {"stacks/a1.tif", "stacks/a2.tif"}) {
            driver.drop({stack});
            driver.press(QKeySequence("Ctrl+Shift+N"));
            const auto isCount = [](const QLabel* label) { return label->text().startsWith("120 objects"); };
            QVERIFY2(std::ranges::any_of(driver.window.findChildren<QLabel*>(), isCount), stack);
        }
    }

    void aLesionIsMeasuredAndSeenToGrow() {
        follow("Measure a lesion");
        QCOMPARE(python(R"(
import csv, nibabel
scan, mask = (nibabel.load(name + '.nii.gz').get_fdata() for name in ('scan', 'lesion'))
row, = csv.DictReader(open('lesion.csv', encoding='utf-8-sig'))
print(int(row['count']) == mask.sum(), np.isclose(float(next(row[key] for key in row if key.startswith('mean'))), scan[mask > 0].mean()))
)"),
                 "True True");
        QVERIFY(std::abs(toDouble(opened("change.nii.gz").valuesAt({}, {154, 128, 96}).front()) - 60) < 20);
        publish("window.png", "measure-a-lesion");
    }

    void thePorosityIsThatOfTheMadeUpRock() {
        follow("Find a porosity");
        const double porosity = jsonFrom("stats pores.nrrd").value("channels")[0]["mean"].toDouble();
        QVERIFY(std::abs(porosity - 0.2) < 0.01);
        publish("window.png", "find-a-porosity");
    }

    void theAnomalyIsNumPys() {
        follow("Plot an anomaly");
        QCOMPARE(python(R"(
import netCDF4
tas, anomaly = (max(netCDF4.Dataset(name).variables.values(), key=np.size)[:] for name in ('tas.nc', 'anomaly.nc'))
print(np.allclose(anomaly, tas - tas.mean(0)))
)"),
                 "True");
        QCOMPARE(opened("anomaly.nc").valueUnit, "K");
        publish("anomaly.png", "plot-an-anomaly");
    }

    void texturesAreAuditedAndCompressed() {
        VERIFY_CONTAINS(follow("Audit textures"), "There are findings.");
        QCOMPARE(opened("wall.ktx2").layout.levels, 10);
        publish("window.png", "audit-textures");
    }

    void theGatePassesTheRenderAndFailsADarkOne() {
        VERIFY_CONTAINS(follow("Gate a render"), "There are fireflies.");
        QCOMPARE(texelscope("filter render.exr dark.exr scale:gain=0.5").status, 0);
        QCOMPARE(texelscope("diff dark.exr reference.exr --max-flip 0.05").status, 1);
        publish("errors.png", "gate-a-render");
    }

    void theFirstNanIsFoundFromPythonAndGdb() {
        Driver driver;
        driver.bench.live.listen();
        follow("Find a NaN");
        driver.settle();
        for (const QString key : {"2", "1"}) {
            driver.press(key);
            driver.find<QAbstractButton>("First NaN").click();
            driver.settle();
            QVERIFY(driver.window.grab().save("window.png"));
            QVERIFY(driver.label("Summary").contains("NaN"));
            driver.find<QAbstractButton>("Previous update").click();
            driver.settle();
            QVERIFY(!driver.label("Summary").contains("NaN"));
        }
        publish("window.png", "find-a-nan");
    }
};

const bool walkthroughTestRegistered = registerTest<WalkthroughTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "WalkthroughTest.moc"
