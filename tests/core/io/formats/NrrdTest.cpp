#include "core/data/sources/Selection.h"
#include "core/io/Save.h"
#include "tests/support/Reading.h"
#include "tests/support/Textures.h"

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
        QCOMPARE(dataset.geometry, (Geometry{.spacing = {2, 3, 0.5},
                                             .origin = {-1, -2, 3},
                                             .direction = {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
                                             .unit = "mm",
                                             .oriented = true,
                                             .spacingAssumed = false,
                                             .originAssumed = false}));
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
             {QString(clean).replace("\n", "\r\n"), QString(clean).replace("\n", "\r"),
              QString(u'\uFEFF') + clean,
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

    void binaryDataAfterALoneCarriageReturnMayBeginWithALineFeed() {
        writeFile("cr.nrrd", "NRRD0004\rtype: uchar\rdimension: 1\rsizes: 3\rencoding: raw\r\r\n\x0b\x0c");
        QCOMPARE(valuesOf(opened("cr.nrrd")), ramp(3, 10));
    }

    void axisLimitsFollowTheCentringAndTheUnits() {
        const auto geometryOf = [](const std::string& fields) {
            writeFile("limits.nrrd", "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 5 2 2\nencoding: raw\n" +
                                         fields + "\n\n" + std::string(20, 'a'));
            const Geometry geometry = opened("limits.nrrd").geometry;
            return std::pair(geometry.spacing, geometry.origin);
        };
        QCOMPARE(geometryOf("spacings: 2 2 2\naxis mins: 0 0 0\ncenterings: cell node ???"),
                 std::pair(Real3{2, 2, 2}, Real3{1, 0, 1}));
        QCOMPARE(geometryOf("axis mins: 0 1 0\naxis maxs: 10 4 1\ncenters: cell node cell"),
                 std::pair(Real3{2, 3, 0.5}, Real3{1, 1, 0.25}));
        QCOMPARE(geometryOf(R"(spacings: 2 2 3
units: "mm" "mm" "cm")")
                     .first,
                 (Real3{2, 2, 30}));
    }

    void compressedTexelsMayBeTheEndOfTheirStream() {
        python(R"(
import gzip
open('end.nrrd', 'wb').write(b'NRRD0005\ntype: uchar\ndimension: 1\nsizes: 4\nencoding: gzip\nbyte skip: -1\n\n' + gzip.compress(b'before abcd'))
)");
        QCOMPARE(valuesOf(opened("end.nrrd")), ramp(4, 'a'));
    }

    /// ITK's rule is that at most one axis lies outside the space.
    void everyMixOfChannelsFramesAndLayersSuitsItkAndReadsBack() {
        for (int mix = 0; mix < 16; ++mix) {
            const auto lengthIf = [&](int bit, std::int64_t length) { return (mix & bit) != 0 ? length : 1; };
            Dataset dataset = noiseTexture({{{5, 4, lengthIf(8, 3)}, lengthIf(1, 2), ScalarType::Float32},
                                            lengthIf(2, 3),
                                            lengthIf(4, 2)},
                                           {0, 1});
            dataset.geometry = opened("clean.nrrd").geometry;
            if (dataset.layout.frames > 1) {
                dataset.frameTimes = {10, lengthIf(8, 2) == 1 ? 11 : 12.5, 15};
                dataset.timeUnit = "s";
            }
            const QString warnings = warningsOf({.warnings = save(dataset, "mix.nrrd", {.replace = true})});
            QCOMPARE(warnings.contains("orientation"), mix % 8 == 7);
            QCOMPARE(warnings.contains("mean step"), mix < 8 && (mix & 2) != 0 && (mix & 5) != 0);
            unu("save -i mix.nrrd -f nrrd -o teem.nrrd");
            const QString header = unu("head teem.nrrd");
            const QString kinds = header.section("kinds:", 1).section('\n', 0, 0);
            const QString directions = header.section("space directions:", 1).section('\n', 0, 0);
            QCOMPARE(kinds.count("domain") + kinds.count("time"), directions.count('('));
            QCOMPARE(directions.count(','), directions.count('(') * (directions.count('(') - 1));
            QVERIFY(directions.count("none") <= 1);

            const Dataset again = opened("teem.nrrd");
            QCOMPARE(again.layout, dataset.layout);
            QCOMPARE(allValuesOf(again), allValuesOf(dataset));
            QCOMPARE(std::pair(again.frameTimes, again.timeUnit),
                     std::pair(dataset.frameTimes, dataset.timeUnit));
            QCOMPARE(again.geometry.worldPosition({1, 2, 3}), dataset.geometry.worldPosition({1, 2, 3}));
        }
    }

    void aMaskIsCompressedAndKeepsItsKindAndAUnitItsName() {
        Dataset dataset = opened("clean.nrrd");
        dataset.kind = ValueKind::Mask;
        dataset.valueUnit = "m s-1";
        dataset.frameTimes = {12};
        VERIFY_CONTAINS(warningsOf({.warnings = save(dataset, "mask.nrrd", {})}), "the time of the frame");
        VERIFY_CONTAINS(unu("head mask.nrrd"), "encoding: gzip");
        unu("save -i mask.nrrd -f nrrd -e raw -o plain.nrrd");
        verifyLikeTheCleanFile("plain.nrrd");
        QCOMPARE(opened("plain.nrrd").kind, ValueKind::Mask);
        QCOMPARE(opened("mask.nrrd").valueUnit, "m s-1");
    }

    void aSegmentationIsLabelsAndItsExtentsFollowACrop() {
        writeFile("organs.nrrd",
                  QString(cleanNrrd)
                      .replace("encoding", "Segment0_ID:=liver\nSegment0_Extent:=0 2 0 1 1 1\nencoding")
                      .toStdString());
        const Dataset organs = opened("organs.nrrd");
        QCOMPARE(organs.kind, ValueKind::Labels);
        save(selected(organs, {.region = Region{{1, 0, 1}, {3, 2, 2}}}), "part.seg.nrrd", {});
        VERIFY_CONTAINS(unu("head part.seg.nrrd"), "Segment0_Extent:=0 1 0 1 0 0");
    }

    void tensorsKeepTheirKindAndTheirFrameTurnsWithTheSpace() {
        writeFile("tensor.nrrd", "NRRD0005\ntype: float\ndimension: 4\nsizes: 6 1 1 1\nspace: RAS\n"
                                 "kinds: 3D-symmetric-matrix space space space\n"
                                 "space directions: none (1,0,0) (0,1,0) (0,0,1)\n"
                                 "measurement frame: (0,1,0) (1,0,0) (0,0,1)\nencoding: text\n\n1 2 3 4 5 6");
        QVERIFY(save(opened("tensor.nrrd"), "kept.nrrd", {}).empty());
        VERIFY_CONTAINS(unu("head kept.nrrd"), "kinds: 3D-symmetric-matrix");
        VERIFY_CONTAINS(unu("head kept.nrrd"), "measurement frame: (0,-1,0) (-1,0,0) (0,0,1)");
    }

    void depthIsNotWrittenAsAlpha() {
        Dataset dataset = datasetOf({{2, 1, 1}, 4, ScalarType::Float32}, ramp(8));
        dataset.isColour = true;
        dataset.channelNames = {"R", "G", "B", "Z"};
        VERIFY_CONTAINS(warningsOf({.warnings = save(dataset, "depth.nrrd", {})}), "the channels' names");
        VERIFY_CONTAINS(unu("head depth.nrrd"), "kinds: vector");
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
