#include "core/io/Save.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {

class MetaImageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import zlib
data = np.arange(24, dtype='<u2')
packed = zlib.compress(data.tobytes())
head = 'ObjectType = Image\nNDims = 3\nDimSize = 4 3 2\nElementType = MET_USHORT\nElementSpacing = 2 3 4\nOffset = 1 2 3\nTransformMatrix = 0 1 0 -1 0 0 0 0 1\n'
def write(name, text, tail=b''): open(name, 'wb').write(text.encode() + tail)
write('local.mha', head + 'ElementDataFile = LOCAL\n', data.tobytes())
write('big.mha', head + 'BinaryDataByteOrderMSB = True\nElementDataFile = LOCAL\n', data.byteswap().tobytes())
write('packed.mha', head + f'CompressedData = True\nCompressedDataSize = {len(packed)}\nElementDataFile = LOCAL\n', packed)
write('understated.mha', head + f'CompressedData = True\nCompressedDataSize = {len(packed) - 9}\nElementDataFile = LOCAL\n', packed)
write('typed.mha', '\ufeff' + (head.lower().replace(' = ', '=') + 'ElementDataFile =  Local \n').replace('\n', '\r\n'), data.tobytes())
write('détaché 1.mhd', head + 'HeaderSize = -1\nElementDataFile = détaché 1.raw\n')
write('détaché 1.raw', 'skipped', data.tobytes())
write('cr.mha', (head + 'ElementDataFile = LOCAL\n').replace('\n', '\r'), data.tobytes())
write('microns.mha', head + 'DistanceUnits = um\nElementDataFile = LOCAL\n', data.tobytes())
write('sheared.mha', head.replace('0 0 1\n', '0.75 0 1\n') + 'ElementDataFile = LOCAL\n', data.tobytes())
write('lost.mhd', head + 'ElementDataFile = lost.raw\n')
write('device.mhd', head + 'ElementDataFile = /dev/zero\n')
write('commas.mha', head.replace('2 3 4', '2,5 3 4') + 'ElementDataFile = LOCAL\n', data.tobytes())
)");
    }

    void everyPackingReadsTheSame() {
        for (const char* name : {"local.mha", "big.mha", "packed.mha", "understated.mha", "typed.mha",
                                 "cr.mha", "détaché 1.mhd", "détaché 1.raw"}) {
            const Dataset dataset = opened(name);
            QCOMPARE(valuesOf(dataset), ramp(24));
            QCOMPARE(dataset.geometry.worldPosition({1, 1, 1}), (Real3{-2, 4, 7}));
        }
    }

    void anUnderstatedCompressedSizeIsReported() {
        QVERIFY(opened("packed.mha").warnings.empty());
        VERIFY_CONTAINS(opened("understated.mha").warnings.at(0).text.c_str(), "CompressedDataSize");
    }

    void aLongRowOfTheMatrixLengthensItsStep() {
        const Real3 place = opened("sheared.mha").geometry.worldPosition({0, 0, 1});
        QVERIFY(largestDifference({place.x, place.y, place.z}, {4, 2, 7}) < 1e-12);
    }

    void aStatedUnitIsTaken() { QCOMPARE(opened("microns.mha").geometry.unit, unitSymbol("um")); }

    void labelsAreWrittenAsAZlibStreamOfTheStatedSize() {
        Dataset dataset = opened("local.mha");
        dataset.kind = ValueKind::Labels;
        for (const char* name : {"labels.mha", "labels.mhd"}) {
            save(dataset, name, {});
            QCOMPARE(valuesOf(opened(name)), ramp(24));
            QCOMPARE(opened(name).kind, ValueKind::Labels);
        }
        QCOMPARE(python(R"(
import re, zlib
head, attached = open('labels.mha', 'rb').read().split(b'LOCAL\n')
for text, data in (head, attached), (open('labels.mhd', 'rb').read(), open('labels.zraw', 'rb').read()):
    print(int(re.search(rb'CompressedDataSize = (\d+)', text)[1]) == len(data), np.frombuffer(zlib.decompress(data), '<u2').sum())
)"),
                 "True 276\nTrue 276");
    }

    void aDataFileOfAnyNameReadsBackOrIsRefused() {
        for (const char* name : {"LIST 1.mhd", " blank.mhd"}) {
            save(opened("local.mha"), name, {});
            QCOMPARE(valuesOf(opened(name)), ramp(24));
        }
        VERIFY_CONTAINS(errorFrom([] { save(opened("local.mha"), "100%d.mhd", {}); }), "percent sign");
    }

    void aStepBetweenSlicesIsWrittenWhereTheRestIsAssumed() {
        Dataset dataset = datasetOf({{2, 2, 2}}, ramp(8));
        dataset.geometry.spacing.z = 1.2;
        save(dataset, "step.mha", {});
        QCOMPARE(opened("step.mha").geometry.spacing, (Real3{1, 1, 1.2}));
    }

    void faultsNameTheirCause() {
        VERIFY_CONTAINS(errorFromReading("lost.mhd"), "\"lost.raw\", but there is no such file");
        VERIFY_CONTAINS(errorFromReading("device.mhd"), "not a regular file");
        VERIFY_CONTAINS(errorFromReading("commas.mha"), "decimal comma");
    }
};

const bool metaImageTestRegistered = registerTest<MetaImageTest>(Runs::Once);

}  // namespace texelscope::test

#include "MetaImageTest.moc"
