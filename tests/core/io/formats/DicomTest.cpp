#include "tests/support/Dicom.h"

namespace texelscope::test {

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

    void framesAreOrderedByTheirDimensionIndices() {
        withPydicom(R"(
order = [divmod(n, 3) for n in np.random.default_rng(1).permutation(12).tolist()]
pointers = [item(DimensionIndexPointer=tag)[0] for tag in (0x00209056, 0x00189087, 0x00209057)]
for name, placed in ('placed', True), ('unplaced', False):
    groups = [item(PlanePositionSequence=item(ImagePositionPatient=[0, 0, 2 * z]) if placed else None,
                   FrameContentSequence=item(InStackPositionNumber=z + 1, DimensionIndexValues=[1, b + 1, z + 1]))[0] for b, z in order]
    dicom(name, np.array([flat(3 * b + z) for b, z in order]), NumberOfFrames=12, ImagePositionPatient=None,
          DimensionIndexSequence=pointers, PerFrameFunctionalGroupsSequence=groups)
)");
        for (const char* name : {"placed", "unplaced"}) {
            QCOMPARE(opened(name).layout.frames, 4);
            QCOMPARE(slicesOf(opened(name)), ramp(12));
        }
    }

    void timesGoOnPastMidnightAndFollowAFilmsVector() {
        withPydicom(R"(
for t, (date, time) in enumerate([('20240131', '235959.5'), ('20240201', '000001')]):
    dicom(f'night/{t}', flat(t), AcquisitionDate=date, AcquisitionTime=time, TriggerTime=9 - t)
dicom('uneven.dcm', np.array([flat(n) for n in range(3)]), NumberOfFrames=3, FrameTimeVector=[0, 250, 500])
)");
        QCOMPARE(slicesOf(opened("night")), (Values{0, 1}));
        QCOMPARE(opened("night").frameTimes, (Values{0, 1.5}));
        QCOMPARE(opened("uneven.dcm").frameTimes, (Values{0, 0.25, 0.75}));
    }

    void anImageTypeSplitsASeriesOnlyWhereSlicesSharePositions() {
        withPydicom(R"(
for z in range(4):
    for part, base in ('M', 0), ('P', 10):
        dicom(f'types/{(z + base // 5) % 4}{part}', flat(base + z), z, ImageType=['ORIGINAL', 'PRIMARY', part] + ['ADD'] * (z > 1))
)");
        const Contents contents = openPath("types");
        QCOMPARE(contents.datasets.size(), 2);
        QCOMPARE(slicesOf(contents.datasets[0]), ramp(4));
        QCOMPARE(slicesOf(contents.datasets[1]), ramp(4, 10));
    }

    void slicesOfSeveralDepthsAreWidenedToOne() {
        withPydicom("for z, texels in enumerate([flat(200, 'u1'), flat(-5), flat(60000, 'u2')]): "
                    "dicom(f'depths/{z}', texels, z)");
        QCOMPARE(opened("depths").layout.image.type, ScalarType::Int32);
        QCOMPARE(slicesOf(opened("depths")), (Values{200, -5, 60000}));
    }

    void slicesThatAreNotOnOneGridAreNotOneVolume() {
        withPydicom(R"(
for z in range(5):
    dicom(f'zoomed/{z}', flat(z), z, PixelSpacing=[1 + z // 3] * 2)
    dicom(f'shifted/{z}', flat(z), ImagePositionPatient=[9 * (z // 3), 0, z])
for z in range(3):
    for scan in 0, 1: dicom(f'again/{scan}{z}', flat(3 * scan + z), 2 * z + 0.3 * scan, AcquisitionNumber=scan)
)");
        for (const char* folder : {"zoomed", "shifted", "again"}) {
            const Contents contents = openPath(folder);
            QCOMPARE(contents.datasets.size(), 2);
            QCOMPARE(slicesOf(contents.datasets[0]), ramp(3));
            QCOMPARE(slicesOf(contents.datasets[1]).front(), 3);
        }
    }

    void stepsOfMicrometresAndStepsThatDriftAreKept() {
        withPydicom(R"(
for z in range(3): dicom(f'micro/{z}', flat(z), 0.004 * z, PixelSpacing=[0.004] * 2)
for z in range(21): dicom(f'drift/{z}', flat(z), round(z + 0.015 * max(z - 10, 0), 3))
)");
        QCOMPARE(opened("micro").layout.image.size.z, 3);
        QCOMPARE(opened("drift").worldPositionOf({0, 0, 10}).z, 10.0);
        QCOMPARE(opened("drift").worldPositionOf({0, 0, 20}).z, 20.15);
    }

    void nuclearMedicineIsPlacedByItsDetectorAndVectors() {
        withPydicom(R"(
tags = dict(Modality='NM', NumberOfFrames=4, ImagePositionPatient=None, ImageOrientationPatient=None, SpacingBetweenSlices=-4,
            DetectorInformationSequence=item(ImagePositionPatient=[1, 2, 30], ImageOrientationPatient=[1, 0, 0, 0, 1, 0]))
frames = np.array([flat(n) for n in range(4)])
dicom('gated.dcm', frames, ImageType=['ORIGINAL', 'PRIMARY', 'RECON GATED TOMO'], TimeSlotVector=[1, 1, 2, 2], SliceVector=[1, 2, 1, 2], **tags)
dicom('views.dcm', frames, ImageType=['ORIGINAL', 'PRIMARY', 'TOMO'], AngularViewVector=[1, 2, 3, 4], **tags)
)");
        QCOMPARE(slicesOf(opened("gated.dcm")), (Values{1, 0, 3, 2}));
        QCOMPARE(opened("gated.dcm").worldPositionOf({0, 0, 0}), (Real3{1, 2, 26}));
        QCOMPARE(opened("views.dcm").layout.frames, 4);
    }

    void ultrasoundTakesTheScaleThatItsRegionsAgreeOn() {
        withPydicom(R"(
def region(step, form=1, unit=3): return item(RegionSpatialFormat=form, PhysicalUnitsXDirection=unit, PhysicalUnitsYDirection=3, PhysicalDeltaX=step, PhysicalDeltaY=2 * step)
dicom('echo.dcm', flat(1), PixelSpacing=None, SequenceOfUltrasoundRegions=region(7, 2, 4) + region(0.025) + region(0.025))
dicom('split.dcm', flat(1), PixelSpacing=None, SequenceOfUltrasoundRegions=region(0.025) + region(0.05), PixelAspectRatio=[3, 2])
)");
        QCOMPARE(opened("echo.dcm").geometry.spacing, (Real3{0.25, 0.5, 1}));
        QVERIFY(opened("split.dcm").geometry.spacingAssumed);
        QCOMPARE(opened("split.dcm").geometry.spacing.y, 1.5);
    }

    void aMosaicIsItsSlicesWhereNibabelPutsThem() {
        const QString expected = withPydicom(R"(
import struct, warnings
warnings.simplefilter('ignore')
from nibabel.nicom import dicomwrappers
def field(name, kind, *texts):
    items = b''.join(struct.pack('<4I', len(t) + 1, len(t) + 1, 77, len(t) + 1) + t.ljust(len(t) // 4 * 4 + 4, b'\0') for t in texts)
    return struct.pack('<64sI4s3I', name, len(texts), kind, 3, len(texts), 77) + items
header = b'SV10\4\3\2\1' + struct.pack('<2I', 3, 77) + field(b'AcquisitionMatrixText', b'SH', b'2*3')
header += field(b'NumberOfImagesInMosaic', b'US', b'3 ') + field(b'SliceNormalVector', b'FD', b'1.0', b'0.0', b'0.0')
dicom('mosaic.dcm', np.kron([[0, 1], [2, 9]], flat(1)).astype('i2'), ImageType=['ORIGINAL', 'PRIMARY', 'M', 'MOSAIC'],
      ImageOrientationPatient=[0, 1, 0, 0, 0, -1], SpacingBetweenSlices=3, PixelSpacing=[2, 2])
data = pydicom.dcmread('mosaic.dcm'); data.private_block(0x29, 'SIEMENS CSA HEADER', True).add_new(0x10, 'OB', header); data.save_as('mosaic.dcm')
print(*(dicomwrappers.wrapper_from_file('mosaic.dcm').affine @ [1, 2, 2, 1])[:3])
)");
        const Dataset volume = opened("mosaic.dcm");
        QCOMPARE(slicesOf(volume), (Values{2, 1, 0}));
        const Real3 corner = volume.worldPositionOf({2, 1, 0});
        QCOMPARE(QString::asprintf("%.1f %.1f %.1f", corner.x, corner.y, corner.z), expected);
        QVERIFY(volume.warnings.empty());
        QCOMPARE(opened("mosaic.dcm", {.tiles = Index3{2, 2, 1}}).layout.image.size, (Index3{3, 2, 4}));
    }

    void aSeriesThatCannotBeReadLeavesTheRestOfItsStudy() {
        withPydicom(R"(
for z in range(2): dicom(f'study/a{z}', flat(z), z)
for z in range(3): dicom(f'study/b{z}', np.ones((80, 80), 'i2'), z, SeriesInstanceUID='1.2.4', SeriesDescription='Cut')
dicom('study/c', flat(0), syntax='1.2.840.10008.1.2.4.102', PixelData=pydicom.encaps.encapsulate([b'film']), SeriesInstanceUID='1.2.5', SeriesDescription='Video')
os.truncate('study/b1', 9000)
)");
        QCOMPARE(openPath("study").datasets.size(), 1);
        QCOMPARE(slicesOf(opened("study")), (Values{0, 1}));
        VERIFY_CONTAINS(warningsOf(opened("study")),
                        "\"CT 1 Cut\" was left out. study/b1: the file is truncated");
        VERIFY_CONTAINS(warningsOf(opened("study")),
                        "\"CT 1 Video\" was left out. study/c: its transfer syntax, MPEG-4");
        VERIFY_CONTAINS(errorFromReading("study", {.seriesOf = "study/b0"}),
                        "study/b1: the file is truncated");
    }

    void editedCopiesThatKeptTheirUidsAreToldApartByTheirSeriesNumbers() {
        withPydicom("for n in 1, 2: dicom(f'edited/{n}', flat(n), SOPInstanceUID='1.2.7', SeriesNumber=n)");
        QCOMPARE(slicesOf(opened("edited", "CT 2", {})), Values{2});
    }

    void aWrongGroupLengthOrDelimiterDoesNoHarm() {
        withPydicom(R"(
dicom('sound.dcm', flat(7), ReferencedImageSequence=[]); content = open('sound.dcm', 'rb').read()
open('length.dcm', 'wb').write(content[:140] + bytes([content[140] - 6]) + content[141:])
unclosed = bytes.fromhex('ffffffff feff00e0 ffffffff 08006011 49530200 3120' + 2 * 'feffdde0 00000000')
open('delimiter.dcm', 'wb').write(content.replace(b'SQ' + bytes(6), b'SQ' + bytes(2) + unclosed))
)");
        for (const char* name : {"length.dcm", "delimiter.dcm"}) QCOMPARE(slicesOf(opened(name)), Values{7});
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
