#include "tests/support/Dicom.h"

namespace texelscope::test {

class DicomPixelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void bitsAboveThoseStoredAreDroppedAndTheSignIsKept() {
        withPydicom("dicom('signed.dcm', flat(0x4ffe), BitsStored=12, HighBit=11); dicom('overlay.dcm', "
                    "flat(0x8005, 'u2'), BitsStored=12, HighBit=11)");
        QCOMPARE(valuesOf(opened("signed.dcm")).front(), -2);
        QCOMPARE(valuesOf(opened("overlay.dcm")).front(), 5);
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
          for part, value in (('Descriptor', [2, 7, 8]), ('Data', bytes([0, level])))}
dicom('palette.dcm', flat(8, 'u1'), PhotometricInterpretation='PALETTE COLOR', **tables)
)");
        for (const char* name : {"planar.dcm", "ybr.dcm", "422.dcm", "lossy.dcm", "palette.dcm"}) {
            const Values values = valuesOf(opened(name));
            QVERIFY2(largestDifference({values.end() - 3, values.end()}, {200, 100, 50}) <= 2, name);
        }
    }

    void storedBitsEndAtTheHighBit() {
        withPydicom("dicom('high.dcm', flat(0x1237, 'u2'), BitsStored=12, HighBit=15)");
        QCOMPARE(valuesOf(opened("high.dcm")).front(), 0x123);
    }

    void elementsOfUnknownRepresentationKeepTheirMeaning() {
        withPydicom(R"(
import struct
dicom('unknown.dcm', flat(1000), RescaleIntercept=-1024, RescaleSlope=1, PixelSpacing=None, SharedFunctionalGroupsSequence=[])
def element(group, number, value, kind=b''): return struct.pack('<2H', group, number) + kind + struct.pack('<I', len(value)) + value
def sequence(content): return element(0xfffe, 0xe000, content)
groups = sequence(element(0x28, 0x9110, sequence(element(0x28, 0x30, b'2\\3 '))))
content = open('unknown.dcm', 'rb').read().replace(element(0x5200, 0x9229, b'', b'SQ\0\0'), element(0x5200, 0x9229, groups, b'UN\0\0'))
for number, kind, value in (0x1052, b'DS', b'-1024.0 '), (0x10, b'US', b'\2\0'):
    plain = struct.pack('<2H2sH', 0x28, number, kind, len(value)) + value
    assert plain in content
    content = content.replace(plain, element(0x28, number, value, b'UN\0\0'))
open('unknown.dcm', 'wb').write(content)
)");
        QCOMPARE(valuesOf(opened("unknown.dcm")), Values(6, -24));
        QCOMPARE(opened("unknown.dcm").geometry.spacing, (Real3{3, 2, 1}));
    }

    void aJpegStreamsColourSpaceCountsForMoreThanTheHeaders() {
        withPydicom(R"(
import io, subprocess
from PIL import Image
rgb = np.full((16, 16, 3), (200, 100, 50), 'u1'); stream = io.BytesIO()
Image.fromarray(rgb).save(stream, 'JPEG', quality=100, subsampling=0)
dicom('jfif.dcm', rgb, syntax='1.2.840.10008.1.2.4.50', PixelData=pydicom.encaps.encapsulate([stream.getvalue()]), SamplesPerPixel=3,
      PlanarConfiguration=1, PhotometricInterpretation='RGB')
dicom('rgb.dcm', rgb, SamplesPerPixel=3, PlanarConfiguration=0, PhotometricInterpretation='RGB')
subprocess.run(['dcmcjpeg', '+eb', '+cr', 'rgb.dcm', 'adobe.dcm'], check=True)
data = pydicom.dcmread('adobe.dcm'); data.PhotometricInterpretation = 'YBR_FULL_422'; data.save_as('adobe.dcm')
)");
        for (const char* name : {"jfif.dcm", "adobe.dcm"}) {
            const Values values = valuesOf(opened(name));
            QVERIFY2(largestDifference({values.begin(), values.begin() + 3}, {200, 100, 50}) <= 2, name);
        }
    }

    void framesOfSeveralFragmentsAreFoundWithOrWithoutOffsets() {
        withPydicom(R"(
import subprocess
from pydicom.encaps import encapsulate, generate_pixel_data_frame
texels = np.random.default_rng(3).integers(0, 4000, (3, 20, 21), 'u2'); np.save('whole', texels); dicom('whole.dcm', texels, NumberOfFrames=3)
for command in 'dcmcrle', 'dcmcjpeg', 'dcmcjpls':
    subprocess.run([command, 'whole.dcm', 'packed.dcm'], check=True)
    data = pydicom.dcmread('packed.dcm'); frames = list(generate_pixel_data_frame(data.PixelData, 3))
    for offsets in 0, 1:
        data.PixelData = encapsulate(frames, 3, offsets); data.save_as(f'{command}{offsets}')
data.NumberOfFrames = 4; data.save_as('short.dcm')
)");
        for (const std::string command : {"dcmcrle", "dcmcjpeg", "dcmcjpls"})
            for (const char* offsets : {"0", "1"})
                QCOMPARE(valuesOf(opened(command + offsets)), valuesOf(opened("whole.npy")));
        VERIFY_CONTAINS(errorFromReading("short.dcm"), "fewer than its 4 frames");
    }

    void tablesTakeThePlaceOfStoredNumbers() {
        withPydicom(R"(
table = item(); table[0].add_new('LUTDescriptor', 'SS', [3, -1, 16]); table[0].add_new('LUTData', 'US', [7, 500, 65535])
dicom('modality.dcm', np.array([[-9, -1, 0], [1, 2, 9]], 'i2'), ModalityLUTSequence=table, RescaleSlope=2, RescaleIntercept=1)
def palette(path, form, *tables):
    tags = {}
    for name, words in zip(['Red', 'Green', 'Blue'], tables):
        tags |= {name + 'PaletteColorLookupTableDescriptor': [4, 0, 16], form + name + 'PaletteColorLookupTableData': np.array(words, 'u2').tobytes()}
    dicom(path, np.array([[1, 3]], 'u1'), PhotometricInterpretation='PALETTE COLOR', **tags)
palette('plain.dcm', '', [0, 20000, 40000, 60000], [5, 6, 5, 6], [0, 0, 0, 200])
palette('segments.dcm', 'Segmented', [0, 1, 0, 1, 3, 60000], [0, 2, 5, 6, 2, 1, 0, 0], [0, 4, 0, 0, 0, 200])
)");
        QCOMPARE(valuesOf(opened("modality.dcm")), (Values{7, 7, 500, 65535, 65535, 65535}));
        for (const char* name : {"plain.dcm", "segments.dcm"})
            QCOMPARE(valuesOf(opened(name)), (Values{20000, 6, 0, 60000, 6, 200}));
    }

    void aParametricMapHoldsFloatsOrMapsItsIntegers() {
        withPydicom(R"(
tags = dict(SOPClassUID='1.2.840.10008.5.1.4.1.1.30', Modality='MR')
for name, texels in ('FloatPixelData', flat(0.25, 'f4')), ('DoubleFloatPixelData', flat(0.1, 'f8')):
    dicom(name, texels, BitsStored=None, HighBit=None, PixelRepresentation=None, **tags)
    data = pydicom.dcmread(name); setattr(data, name, data.PixelData); del data.PixelData; data.save_as(name)
mapping = item(RealWorldValueSlope=0.5, RealWorldValueIntercept=1, MeasurementUnitsCodeSequence=item(CodeValue='ms'))
dicom('mapped.dcm', flat(7), SharedFunctionalGroupsSequence=item(RealWorldValueMappingSequence=mapping), **tags)
)");
        QCOMPARE(valuesOf(opened("FloatPixelData")), Values(6, 0.25));
        QCOMPARE(valuesOf(opened("DoubleFloatPixelData")), Values(6, 0.1));
        QCOMPARE(valuesOf(opened("mapped.dcm")), Values(6, 4.5));
        QCOMPARE(opened("mapped.dcm").valueUnit, "ms");
    }

    void theTilesOfASlideAreOnePicture() {
        withPydicom(R"(
picture = np.arange(24, dtype='u1').reshape(4, 6); np.save('slide', picture[:3, :5])
tiles = picture.reshape(2, 2, 2, 3).swapaxes(1, 2).reshape(4, 2, 3)
tags = dict(ImagePositionPatient=None, ImageOrientationPatient=None, TotalPixelMatrixColumns=5, TotalPixelMatrixRows=3)
dicom('full.dcm', tiles, NumberOfFrames=4, **tags); dicom('part.dcm', tiles[:3], NumberOfFrames=3, **tags)
places = [item(PlanePositionSlideSequence=item(ColumnPositionInTotalImagePixelMatrix=n % 2 * 3 + 1, RowPositionInTotalImagePixelMatrix=n // 2 * 2 + 1))[0] for n in range(4)]
dicom('placed.dcm', tiles[::-1], NumberOfFrames=4, PerFrameFunctionalGroupsSequence=places[::-1], **tags)
)");
        for (const char* name : {"full.dcm", "placed.dcm"})
            QCOMPARE(valuesOf(opened(name)), valuesOf(opened("slide.npy")));
        VERIFY_CONTAINS(errorFromReading("part.dcm"), "lacks some of its picture's tiles");
    }
};

const bool dicomPixelsTestRegistered = registerTest<DicomPixelsTest>(Runs::Once);

}  // namespace texelscope::test

#include "DicomPixelsTest.moc"
