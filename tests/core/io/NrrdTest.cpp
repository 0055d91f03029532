#include "core/io/Save.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {
namespace {

constexpr const char* cleanNrrd =
    "NRRD0005\ntype: short\ndimension: 3\nsizes: 3 2 2\nspace: right-anterior-superior\n"
    "space directions: (0,2,0) (-3,0,0) (0,0,0.5)\nspace origin: (1,2,3)\nencoding: ascii\n\n0 1 2\n3 4 5\n6 "
    "7 8\n9 10 11\n";

/// Runs Teem, the format's reference implementation.
QString unu(const QString& arguments) {
    const Outcome outcome = runProgram("teem-unu", arguments.split(' '));
    if (outcome.status != 0) throw std::runtime_error("unu failed: " + outcome.errors.toStdString());
    return outcome.out;
}

}  // namespace

class NrrdTest : public QObject {
    Q_OBJECT

    static void verifyLikeTheCleanFile(const std::filesystem::path& path) {
        const Dataset dataset = opened(path);
        QCOMPARE(dataset.layout.image, (ImageShape{{3, 2, 2}, 1, ScalarType::Int16}));
        QCOMPARE(valuesOf(dataset), ramp(12));
        QCOMPARE(dataset.geometry,
                 (Geometry{{2, 3, 0.5}, {-1, -2, 3}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, "mm", true, false}));
    }

private Q_SLOTS:
    void initTestCase() { writeFile("clean.nrrd", cleanNrrd); }

    void everyEncodingThatTeemWritesReadsTheSame() {
        for (const QString encoding : {"raw", "gzip", "bzip2", "hex"})
            for (const QString variant : {"little.nrrd", "big.nrrd", "big.nhdr"}) {
                unu(QString("save -i clean.nrrd -f nrrd -e %1 -en %2 -o %1-%3")
                        .arg(encoding, variant.section('.', 0, 0), variant));
                verifyLikeTheCleanFile((encoding + '-' + variant).toStdString());
            }
        verifyLikeTheCleanFile("raw-big.raw");
    }

    void aHeaderAsPeopleTypeItReadsTheSame() {
        const QString clean = cleanNrrd;
        for (const QString& text :
             {QString(clean).replace("\n", "\r\n"), QString(u'\uFEFF') + clean,
              QString(clean)
                  .replace("space directions: ", "Space Directions:   ")
                  .replace("type: short", "TYPE:\tSigned Short "),
              QString(clean).replace("(0,2,0)", "( 0, +2.0e0, 0 )").replace("sizes", "# a comment\nsizes"),
              clean.trimmed()}) {
            writeFile("typed.nrrd", text.toStdString());
            verifyLikeTheCleanFile("typed.nrrd");
        }
    }

    void decimalCommasAreNamed() {
        writeFile("commas.nrrd", QString(cleanNrrd).replace("0.5", "0,5").toStdString());
        VERIFY_CONTAINS(errorFromReading("commas.nrrd"), "decimal commas");
    }

    void aVectorAxisMayComeFirstOrLast() {
        writeFile("first.nrrd", "NRRD0004\ntype: float\ndimension: 3\nsizes: 2 3 1\nkinds: vector domain "
                                "domain\nencoding: text\n\n0 1 2 3 4 5");
        unu("permute -i first.nrrd -p 1 2 0 -o last.nrrd");
        for (const char* name : {"first.nrrd", "last.nrrd"}) {
            QCOMPARE(opened(name).layout.image, (ImageShape{{3, 1, 1}, 2, ScalarType::Float32}));
            QCOMPARE(valuesOf(opened(name)), ramp(6));
        }
    }

    void dataMayBeSpreadOverNumberedFiles() {
        writeFile("s01.raw", "--ab");
        writeFile("s02.raw", "--cd");
        writeFile("many.nhdr", "NRRD0005\ntype: uchar\ndimension: 3\nsizes: 2 1 2\nencoding: raw\nbyte skip: "
                               "-1\ndata file: s%02d.raw 1 2 1\n");
        QCOMPARE(valuesOf(opened("many.nhdr")), ramp(4, 'a'));
    }

    void teemReadsBackWhatIsWritten() {
        save(opened("clean.nrrd"), "out.nrrd", {});
        const QString text = unu("save -i out.nrrd -f nrrd -e ascii");
        VERIFY_CONTAINS(text, "space: left-posterior-superior");
        VERIFY_CONTAINS(text, "space directions: (0,-2,0) (3,0,0) (0,0,0.5)");
        VERIFY_CONTAINS(text, "space origin: (-1,-2,3)");
        QCOMPARE(text.section("\n\n", 1).simplified(), "0 1 2 3 4 5 6 7 8 9 10 11");
    }

    void framesAndChannelsSurviveWriting() {
        python("np.save('series', np.arange(2 * 5 * 6 * 7 * 3, dtype='u2').reshape(2, 5, 6, 7, 3))");
        Dataset series = opened("series.npy", {.spacing = Real3{1, 2, 3}});
        series.frameTimes = {10, 12.5};
        save(series, "series.nrrd", {});
        unu("save -i series.nrrd -f nrrd -e gzip -o again.nrrd");
        const Dataset again = opened("again.nrrd");
        QCOMPARE(again.layout, series.layout);
        QCOMPARE(again.frameTimes, series.frameTimes);
        QCOMPARE(valuesOf(again, {.frame = 1}), ramp(630, 630));
    }

    void metadataCannotBecomeAField() {
        Dataset dataset = opened("clean.nrrd");
        dataset.metadata = {{"note", "one\nencoding: gzip\n\nmore", true}, {"data file: x", "y", true}};
        save(dataset, "noted.nrrd", {});
        unu("save -i noted.nrrd -f nrrd -o through.nrrd");
        verifyLikeTheCleanFile("through.nrrd");
        QCOMPARE(std::ranges::count(opened("through.nrrd").metadata, "one\nencoding: gzip\n\nmore",
                                    &MetadataEntry::value),
                 1);
    }
};

const bool nrrdTestRegistered = registerTest<NrrdTest>(Runs::Once);

}  // namespace texelscope::test

#include "NrrdTest.moc"
