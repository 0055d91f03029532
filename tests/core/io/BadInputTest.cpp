#include "core/io/Save.h"
#include "tests/support/Fixtures.h"

#include <QDir>
#include <QRandomGenerator>

namespace texelscope::test {

class BadInputTest : public QObject {
    Q_OBJECT

    static void addEveryFormat() {
        QTest::addColumn<QString>("name");
        for (const QString& name : QDir("whole").entryList(QDir::Files))
            QTest::newRow(qPrintable(name)) << name;
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import bz2, gzip, os, zlib, nibabel as nb
from PIL import Image
os.mkdir('whole'); os.chdir('whole')
a = np.random.default_rng(1).integers(1, 256, (5, 6, 7), 'u1')
np.save('a', a); np.savez('plain', a=a); np.savez_compressed('packed', a=a)
for name in ['a.png', 'a.jpg']: Image.fromarray(a.reshape(30, 7)).save(name)
for name in ['a.nii', 'a.nii.gz']: nb.Nifti1Image(a, np.eye(4)).to_filename(name)
for encoding, pack in [('raw', bytes), ('gzip', gzip.compress), ('bzip2', bz2.compress)]:
    open(encoding + '.nrrd', 'wb').write(f'NRRD0005\ntype: uint8\ndimension: 3\nsizes: 7 6 5\nencoding: {encoding}\n\n'.encode() + pack(a.tobytes()))
open('a.mha', 'wb').write(b'NDims = 3\nDimSize = 7 6 5\nElementType = MET_UCHAR\nCompressedData = True\nElementDataFile = LOCAL\n' + zlib.compress(a.tobytes()))
)");
    }

    void missingEmptyAndUnknownFilesAreNamed() {
        writeFile("empty.nrrd", "");
        writeFile("letter.txt", "Dear reader");
        writeFile("letter.png", "Dear reader");
        VERIFY_CONTAINS(errorFromReading("absent.nii"), "absent.nii: there is no such file");
        VERIFY_CONTAINS(errorFromReading("empty.nrrd"), "empty.nrrd: the file is empty");
        VERIFY_CONTAINS(errorFromReading("letter.txt"), "letter.txt: unknown format");
        writeFile("heading.csv", "x,y,value\n");
        VERIFY_CONTAINS(errorFromReading("heading.csv"), "A table needs rows");
        writeFile("remarks.csv", "x;y;z;p\n#0;0;0;1\n");
        VERIFY_CONTAINS(errorFromReading("remarks.csv"), "no rows but those that start with #");
        VERIFY_CONTAINS(errorFromReading("letter.png"), "its name says PNG");
    }

    void aCutFileIsAnErrorAndNeverOtherValues_data() { addEveryFormat(); }
    void aCutFileIsAnErrorAndNeverOtherValues() {
        QFETCH(const QString, name);
        const std::string whole = readFile("whole/" + name.toStdString());
        const Values expected = valuesOf(opened("whole/" + name.toStdString()));
        for (std::size_t length = 1; length < whole.size(); ++length) {
            writeFile(name.toStdString(), whole.substr(0, length));
            const QString error = errorFromReading(name.toStdString());
            if (error.isEmpty())
                QCOMPARE(valuesOf(opened(name.toStdString())), expected);
            else
                QVERIFY2(error.startsWith(name + ": "), qPrintable(error));
            if (length == whole.size() * 4 / 5) VERIFY_CONTAINS(error, "truncated");
        }
    }

    void damageGivesAnErrorThatNamesTheFileOrNone_data() { addEveryFormat(); }
    void damageGivesAnErrorThatNamesTheFileOrNone() {
        QFETCH(const QString, name);
        const std::string whole = readFile("whole/" + name.toStdString());
        QRandomGenerator random(3);
        for (int trial = 0; trial < 300; ++trial) {
            std::string damaged = whole;
            for (int count = 0; count < 2; ++count)
                damaged[random.bounded(static_cast<int>(whole.size()))] =
                    static_cast<char>(random.bounded(256));
            writeFile(name.toStdString(), damaged);
            const QString error = errorFromReading(name.toStdString());
            QVERIFY2(error.isEmpty() || error.startsWith(name + ": "), qPrintable(error));
        }
    }

    void aHeaderThatPromisesTooMuchIsRefusedAtOpening() {
        for (const std::string encoding : {"raw", "gzip", "ascii"}) {
            writeFile(
                "huge.nrrd",
                "NRRD0005\ntype: float\ndimension: 3\nsizes: 9000 9000 9000\nendian: little\nencoding: " +
                    encoding + "\n\n1 2 3");
            VERIFY_CONTAINS(errorFrom([] { openPath("huge.nrrd"); }), "truncated");
        }
    }

    void aFileThatShrinksWhileOpenIsAnError() {
        std::filesystem::copy_file("whole/a.npy", "shrinks.npy");
        const Dataset dataset = opened("shrinks.npy");
        std::filesystem::resize_file("shrinks.npy", 140);
        VERIFY_CONTAINS(errorFrom([&] { valuesOf(dataset); }), "shrinks.npy: the file has become shorter");

        writeFile("kept.nrrd", "the old content");
        QVERIFY(!errorFrom([&] { save(dataset, "kept.nrrd", {.replace = true}); }).isEmpty());
        QCOMPARE(readFile("kept.nrrd"), "the old content");
        QCOMPARE(QDir().entryList({"kept*"}).size(), 1);
    }
};

const bool badInputTestRegistered = registerTest<BadInputTest>(Runs::Once);

}  // namespace texelscope::test

#include "BadInputTest.moc"
