#include "tests/support/Dicom.h"
#include "tests/support/Reading.h"

namespace texelscope::test {
namespace {

/// The first value of each slice of each frame.
Values slicesOf(const Dataset& dataset) {
    const Values all = allValuesOf(dataset);
    Values firsts;
    for (std::size_t at = 0; at < all.size(); at += dataset.layout.image.size.x * dataset.layout.image.size.y)
        firsts.push_back(all[at]);
    return firsts;
}

}  // namespace

class DicomTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void slicesAreSortedAlongTheirNormalWhateverTheirNamesAndNumbers() {
        withPydicom(R"(
for n in range(4): dicom(f'série/IM{n}', flat(n), InstanceNumber=n, ImagePositionPatient=[3 * n, 1, 2], ImageOrientationPatient=[0, 1, 0, 0, 0, -1],
                         syntax='1.2.840.10008.1.2')
)");
        const Dataset series = opened("série");
        QCOMPARE(slicesOf(series), (Values{3, 2, 1, 0}));
        QCOMPARE(series.geometry.spacing, (Real3{0.25, 0.5, 3}));
        QCOMPARE(series.geometry.worldPosition({1, 1, 1}), (Real3{6, 1.25, 1.5}));
        QVERIFY(series.geometry.oriented && series.warnings.empty());
    }

    void eachSliceHasItsOwnRescale() {
        withPydicom("for n in range(3): dicom(f'pet/{n}.dcm', flat(-100), n, RescaleSlope=0.25 * (n + 1), "
                    "RescaleIntercept=n)");
        QCOMPARE(slicesOf(opened("pet")), (Values{-25, -49, -73}));
        QCOMPARE(opened("pet/1.dcm").layout.image.type, ScalarType::Int16);
    }

    void bitsAboveThoseStoredAreDroppedAndTheSignIsKept() {
        withPydicom("dicom('signed.dcm', flat(0x4ffe), BitsStored=12, HighBit=11); dicom('overlay.dcm', "
                    "flat(0x8005, 'u2'), BitsStored=12, HighBit=11)");
        QCOMPARE(valuesOf(opened("signed.dcm")).front(), -2);
        QCOMPARE(valuesOf(opened("overlay.dcm")).front(), 5);
    }

    void aTiltedGantryKeepsItsShear() {
        withPydicom("for n in range(3): dicom(f'tilt/{n}', flat(n), 2 * n, ImageOrientationPatient=[1, 0, 0, "
                    "0, 0.8, -0.6], SliceThickness=9)");
        const Geometry geometry = opened("tilt").geometry;
        QVERIFY(geometry.isSheared());
        const Real3 error = geometry.worldPosition({0, 2, 2}) - Real3{10, 20.8, 3.4};
        QVERIFY(error.dot(error) < 1e-20);
    }

    void aMissingSliceIsNamedAndPositionsStayTrue() {
        withPydicom("for n in 0, 1, 2, 4, 5: dicom(f'gap/{n}', flat(n), 2.5 * n)");
        const Dataset series = opened("gap");
        VERIFY_CONTAINS(warningsOf(series), "5 mm between slices 2 and 3");
        QCOMPARE(series.geometry.spacing.z, 2.5);
        QCOMPARE(series.worldPositionOf({0, 0, 3}).z, 10);
    }

    void aFolderIsSplitIntoSeriesEchoesAndTimes() {
        withPydicom(R"(
import shutil
for z in range(2):
    for t in range(3): dicom(f'all/a{z}{2 - t}', flat(10 * t + z), z, AcquisitionTime=f'1259{58 + t:02}' if t < 2 else '130000', SeriesDescription='Übung', SpecificCharacterSet='ISO_IR 100')
    for echo in 1, 2: dicom(f'all/b{z}{echo}', flat(echo), z, SeriesInstanceUID='1.2.4', SeriesNumber=2, Modality='MR', EchoNumbers=echo, EchoTime=10 * echo)
shutil.copy('all/a00', 'all/copy of a00'); open('all/notes.txt', 'w').write('stray'); open('all/empty', 'w'); np.save('all/mask', flat(0))
shutil.copytree('all', 'disc/patient/study')
)");
        for (const char* folder : {"all", "disc"}) QCOMPARE(openPath(folder).datasets.size(), 3);
        const Dataset timed = opened("all", "CT 1 Übung", {});
        QCOMPARE(slicesOf(timed), (Values{0, 1, 10, 11, 20, 21}));
        QCOMPARE(timed.frameTimes, (Values{0, 1, 2}));
        QCOMPARE(slicesOf(opened("all", "MR 2, TE 20 ms", {})), (Values{2, 2}));
        QCOMPARE(openPath("all", {.seriesOf = "all/b01"}).datasets.size(), 2);
    }

    void anIncompleteTimeIsListedApart() {
        withPydicom("for t, z in (0, 0), (0, 1), (1, 1), (2, 0), (2, 1): dicom(f'short/{t}{z}', flat(10 * t "
                    "+ z), z, TemporalPositionIdentifier=t + 1)");
        QCOMPARE(slicesOf(opened("short")), (Values{0, 1, 20, 21}));
        VERIFY_CONTAINS(warningsOf(opened("short")), "2 parts");
    }

    void framesFollowTheirFunctionalGroups() {
        withPydicom(R"(
places = [(1, 1), (0, 0), (0, 1), (1, 0)]
dicom('enhanced.dcm', np.array([flat(10 * t + z) for t, z in places]), NumberOfFrames=4, ImagePositionPatient=None, ImageOrientationPatient=None, PixelSpacing=None,
      SharedFunctionalGroupsSequence=item(PlaneOrientationSequence=item(ImageOrientationPatient=[1, 0, 0, 0, 1, 0]), PixelMeasuresSequence=item(PixelSpacing=[2, 3]),
                                          PixelValueTransformationSequence=item(RescaleSlope=2, RescaleIntercept=0)),
      PerFrameFunctionalGroupsSequence=[item(PlanePositionSequence=item(ImagePositionPatient=[0, 0, 4 * z]), FrameContentSequence=item(TemporalPositionIndex=t + 1))[0] for t, z in places])
dicom('film.dcm', np.array([flat(n) for n in range(3)]), NumberOfFrames=3, FrameTime=40)
)");
        QCOMPARE(slicesOf(opened("enhanced.dcm")), (Values{0, 2, 20, 22}));
        QCOMPARE(opened("enhanced.dcm").geometry.spacing, (Real3{3, 2, 4}));
        QCOMPARE(opened("film.dcm").frameTimes, (Values{0, 0.04, 0.08}));
    }

    void everyLosslessSyntaxGivesTheSameValues() {
        withPydicom(R"(
import io, subprocess
from PIL import Image
from pydicom.encaps import encapsulate
random = np.random.default_rng(2)
for name, texels, tags in ('grey', random.integers(0, 4000, (3, 33, 35), 'u2'), {}), ('rgb', random.integers(0, 256, (3, 33, 35, 3), 'u1'), dict(SamplesPerPixel=3, PhotometricInterpretation='RGB', PlanarConfiguration=0)):
    np.save(name, texels.ravel()); dicom(name + '.dcm', texels, NumberOfFrames=3, **tags)
    for kind, command in dict(rle=['dcmcrle'], jpeg=['dcmcjpeg', '+fs', '1'], ls=['dcmcjpls'], big=['dcmconv', '+tb'], zip=['dcmconv', '+td'], bare=['dcmconv', '-F', '+ti']).items():
        subprocess.run([*command, name + '.dcm', f'{name}-{kind}.dcm'], check=True)
    streams = [io.BytesIO() for _ in texels]
    for frame, stream in zip(texels, streams): Image.fromarray(frame).save(stream, 'JPEG2000', no_jp2=True)
    dicom(name + '-2000.dcm', texels, syntax='1.2.840.10008.1.2.4.90', NumberOfFrames=3, PixelData=encapsulate([s.getvalue() for s in streams], fragments_per_frame=len(name) - 2), **tags)
)");
        for (const std::string name : {"grey", "rgb"})
            for (const char* kind : {"", "-rle", "-jpeg", "-ls", "-2000", "-big", "-zip", "-bare"}) {
                const std::string path = name + kind + ".dcm";
                QVERIFY2(valuesOf(opened(path)) == valuesOf(opened(name + ".npy")), path.c_str());
                QVERIFY2(silentCutOf(path) == 0, path.c_str());
            }
    }

    void runsThatStartBeyondTheirFrameAreRefused() {
        withPydicom(R"(
import struct, subprocess
dicom('plain.dcm', np.arange(64, dtype='u2').reshape(8, 8)); subprocess.run(['dcmcrle', 'plain.dcm', 'runs.dcm'], check=True)
content = bytearray(open('runs.dcm', 'rb').read())
struct.pack_into('<I', content, content.rindex(struct.pack('<2I', 2, 64)) + 8, 0x7f000000)
open('runs.dcm', 'wb').write(content)
)");
        VERIFY_CONTAINS(errorFromReading("runs.dcm"), "run-length data is truncated or damaged");
    }

    void texelsOfAnotherRepresentationAreRefused() {
        withPydicom(R"(
dicom('plain.dcm', np.arange(64, dtype='u2').reshape(8, 8))
open('floats.dcm', 'wb').write(open('plain.dcm', 'rb').read().replace(b'\xe0\x7f\x10\x00OW', b'\xe0\x7f\x10\x00OF'))
)");
        VERIFY_CONTAINS(errorFromReading("floats.dcm"), "not stored as bytes or words");
    }

    void everyKindOfColourBecomesRgb() {
        withPydicom(R"(
import subprocess
rgb = np.full((16, 16, 3), (200, 100, 50), 'u1'); colour = dict(SamplesPerPixel=3, PlanarConfiguration=0)
dicom('planar.dcm', rgb, PixelData=rgb.transpose(2, 0, 1).tobytes(), SamplesPerPixel=3, PlanarConfiguration=1, PhotometricInterpretation='RGB')
dicom('ybr.dcm', rgb, PixelData=bytes([124, 86, 182] * 256), PhotometricInterpretation='YBR_FULL', **colour)
dicom('422.dcm', rgb, PixelData=bytes([124, 124, 86, 182] * 128), PhotometricInterpretation='YBR_FULL_422', **colour)
subprocess.run(['dcmcjpeg', '+eb', 'planar.dcm', 'lossy.dcm'], check=True)
tables = {f'{name}PaletteColorLookupTable{part}': value for name, level in zip(['Red', 'Green', 'Blue'], rgb[0, 0].tolist())
          for part, value in (('Descriptor', [2, 7, 16]), ('Data', np.array([0, 257 * level], 'u2').tobytes()))}
dicom('palette.dcm', flat(8, 'u1'), PhotometricInterpretation='PALETTE COLOR', **tables)
)");
        for (const char* name : {"planar.dcm", "ybr.dcm", "422.dcm", "lossy.dcm", "palette.dcm"}) {
            const Values values = valuesOf(opened(name));
            QVERIFY2(largestDifference({values.end() - 3, values.end()}, {200, 100, 50}) <= 2, name);
        }
    }

    void aCutSliceFailsItsSeriesByName() {
        withPydicom("for n in range(3): dicom(f'cut/{n}', np.ones((80, 80), 'i2'), n)");
        writeFile("cut/1", readFile("cut/1").substr(0, 9000));
        VERIFY_CONTAINS(errorFromReading("cut"), "cut/1: the file is truncated");
    }
};

const bool dicomTestRegistered = registerTest<DicomTest>(Runs::Once);

}  // namespace texelscope::test

#include "DicomTest.moc"
