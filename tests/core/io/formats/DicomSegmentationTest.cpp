#include "tests/support/Dicom.h"

namespace texelscope::test {

class DicomSegmentationTest : public QObject {
    Q_OBJECT

    /// Runs a script in which `segmentation(path, frames, **tags)` writes frames of (segment, z, texels).
    static void withSegmentation(const QString& script) {
        withPydicom(R"(
def segmentation(path, frames, **tags):
    texels = np.array([frame[2] for frame in frames], 'u1').reshape(-1, 2, 3)
    groups = [item(PlanePositionSequence=item(ImagePositionPatient=[10, 20, z]), SegmentIdentificationSequence=item(ReferencedSegmentNumber=n))[0] for n, z, _ in frames]
    if 'SegmentationType' not in tags:
        tags |= dict(SegmentationType='BINARY', BitsAllocated=1, BitsStored=1, HighBit=0, PixelData=np.packbits(texels, bitorder='little').tobytes())
    dicom(path, texels, Modality='SEG', SeriesInstanceUID='1.2.9', NumberOfFrames=len(frames), ImagePositionPatient=None, PerFrameFunctionalGroupsSequence=groups,
          SegmentSequence=item(SegmentNumber=1, SegmentLabel='liver') + item(SegmentNumber=2, SegmentLabel='tumour'), **tags)
top, bottom = [1, 1, 0, 0, 0, 0], [0, 0, 0, 0, 1, 1]
)" + script);
    }

private Q_SLOTS:
    void segmentsAreLabelsWithTheEmptyPlanesBetweenThem() {
        withSegmentation(
            "segmentation('apart.dcm', [(1, 6, top), (1, 2, top), (2, 6, bottom)], SpacingBetweenSlices=2)");
        const Dataset labels = opened("apart.dcm");
        QCOMPARE(labels.kind, ValueKind::Labels);
        QCOMPARE(valuesOf(labels), (Values{1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 2, 2}));
        QCOMPARE(labels.worldPositionOf({0, 0, 2}), (Real3{10, 20, 6}));
        QVERIFY(labels.warnings.empty());
    }

    void inAStudyASegmentationHasTheGridOfItsScan() {
        withSegmentation(R"(
for z in range(4): dicom(f'study/{z}', flat(z), 3 * z, Modality='US')
segmentation('study/labels', [(2, 6, top)], ReferencedSeriesSequence=item(SeriesInstanceUID='1.2.3'))
)");
        const Dataset labels = opened("study", "SEG 1", {});
        QCOMPARE(opened("study").name, "US 1");
        QVERIFY(labels.geometry == opened("study").geometry);
        QCOMPARE(slicesOf(labels), (Values{0, 0, 2, 0}));
    }

    void segmentsThatOverlapAreADatasetEach() {
        withSegmentation(R"(
frames = [(1, 0, top), (1, 1, top), (2, 1, top)]
segmentation('overlap.dcm', frames); segmentation('denied.dcm', frames, SegmentsOverlap='NO')
)");
        QCOMPARE(slicesOf(opened("overlap.dcm", "SEG 1: liver", {})), (Values{1, 1}));
        QCOMPARE(slicesOf(opened("overlap.dcm", "SEG 1: tumour", {})), (Values{0, 2}));
        VERIFY_CONTAINS(errorFromReading("denied.dcm"), "segments 1 and 2 overlap");
    }

    void fractionsAreQuantitiesAndALabelMapIsItsLabels() {
        withSegmentation(R"(
segmentation('fractions.dcm', [(1, 0, [32] * 6)], SegmentationType='FRACTIONAL', MaximumFractionalValue=128)
segmentation('map.dcm', [(1, 0, range(6))], SegmentationType='LABELMAP', PhotometricInterpretation='PALETTE COLOR')
)");
        QCOMPARE(valuesOf(opened("fractions.dcm")), Values(6, 0.25));
        QCOMPARE(opened("fractions.dcm").kind, ValueKind::Quantity);
        QCOMPARE(valuesOf(opened("map.dcm")), ramp(6));
        QCOMPARE(opened("map.dcm").kind, ValueKind::Labels);
    }
};

const bool dicomSegmentationTestRegistered = registerTest<DicomSegmentationTest>(Runs::Once);

}  // namespace texelscope::test

#include "DicomSegmentationTest.moc"
