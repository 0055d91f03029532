#include "tests/support/Commands.h"

#include <QDir>

namespace texelscope::test {

class LargeCommandsTest : public QObject {
    Q_OBJECT

    const QString m_tight = onGpu() ? " --gpu-memory 3M --host-memory 64M" : " --host-memory 5M";
    const QString m_program = QCoreApplication::applicationDirPath() + "/texelscope";

private Q_SLOTS:
    void initTestCase() {
        python(R"(
a = np.random.default_rng(1).normal(0, 50, (100, 140, 150)).astype('f4'); np.save('a', a)
a[90, 3, 4] += 1000; np.save('b', a); np.save('small', a[:5, :6, :7]))");
    }

    void everyCommandGivesTheSameOverItsBudget() {
        for (const QString extension : {"nrrd", "nii.gz", "zarr"}) {
            jsonFrom("filter a.npy whole." + extension + " median gaussian:sigma=1,border=wrap");
            jsonFrom("filter a.npy parts." + extension + " median gaussian:sigma=1,border=wrap" + m_tight);
            QCOMPARE(jsonFrom(QString("diff whole.%1 parts.%1").arg(extension))["max_abs"], 0);
        }
        const auto compareNumbers = [](const QJsonObject& one, const QJsonObject& other) {
            for (const QString& key : one.keys()) {
                QCOMPARE(one[key].toDouble(), other[key].toDouble());
                QCOMPARE(one[key].toObject(), other[key].toObject());
            }
        };
        compareNumbers(jsonFrom("stats b.npy" + m_tight)["channels"][0].toObject(),
                       jsonFrom("stats b.npy")["channels"][0].toObject());
        compareNumbers(jsonFrom("diff a.npy b.npy --tolerance 2000" + m_tight),
                       jsonFrom("diff a.npy b.npy --tolerance 2000"));
        const QString sample = "sample a.npy --at 0.2,70.3,99.9 --interpolation linear --address wrap";
        QCOMPARE(jsonFrom(sample + m_tight), jsonFrom(sample));
        for (const QString view : {"x", "z --mode mip"}) {
            jsonFrom("render b.npy whole.png --force --range -90:200 --view " + view);
            jsonFrom("render b.npy parts.png --force --range -90:200 --view " + view + m_tight);
            QCOMPARE(readFile("parts.png"), readFile("whole.png"));
        }
    }

    void blocksTogetherAreTheWholeStore() {
        jsonFrom("filter a.npy one.zarr unsharp");
        const QString line = "blocks a.npy many.zarr unsharp --block 128x128x128";
        QCOMPARE(jsonFrom(line)["blocks"].toArray(), (QJsonArray{4, 1, 1}));
        for (int block = 0; block < 6; ++block)
            QCOMPARE(jsonFrom(line + QString(" --write %1").arg(block))["backend"], onGpu() ? "cuda" : "cpu");
        jsonFrom(line + " --finish");
        QCOMPARE(runProgram("diff", {"-r", "one.zarr", "many.zarr"}).status, 0);
        VERIFY_CONTAINS(refusalOf(line), "many.zarr: it already exists");
    }

    void aFullDiskOrAKillLeavesTheOldFileWhole_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"kept.nrrd", "kept.nii.gz", "kept.mhd", "kept.tif", "kept.zarr"})
            QTest::newRow(name) << name;
    }

    void aFullDiskOrAKillLeavesTheOldFileWhole() {
        QFETCH(const QString, name);
        jsonFrom("convert small.npy " + name);
        // A limit on the size of files fails a write just as a full disk does.
        const Outcome full =
            runProgram("prlimit", {"--fsize=100000", m_program, "convert", "a.npy", name, "--force"});
        QCOMPARE(full.status, 2);
        VERIFY_CONTAINS(full.errors, "cannot be written");
        QCOMPARE(jsonFrom("diff small.npy --level 0 " + name)["max_abs"], 0);

        QProcess slow;
        slow.start(m_program, {"filter", "a.npy", name, "median:size=15", "--force", "--backend", "cpu",
                               "--host-memory", "3M"});
        QVERIFY(!slow.waitForFinished(700));
        slow.kill();
        slow.waitForFinished();
        QCOMPARE(jsonFrom("diff small.npy --level 0 " + name)["max_abs"], 0);
        jsonFrom("convert small.npy --force " + name);
        QCOMPARE(QDir().entryList({".tex*"}, QDir::AllEntries | QDir::Hidden), QStringList());
    }
};

const bool largeCommandsTestRegistered = registerTest<LargeCommandsTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "LargeCommandsTest.moc"
