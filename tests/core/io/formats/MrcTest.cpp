#include "tests/support/Reading.h"

namespace texelscope::test {

class MrcTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import mrcfile
a = np.arange(24).reshape(2, 3, 4)
def write(name, data, change=lambda header: None, **options):
    with mrcfile.new(name, data, **options) as mrc:
        mrc.voxel_size = (1, 2, 3); mrc.set_extended_header(np.zeros(40, 'V1')); change(mrc.header)
for kind in 'i1', 'i2', 'u2', 'f2', 'f4', '>f4': write(kind.replace('>', 'big') + '.mrc', a.astype(kind))
write('packed.map.gz', a.astype('f4'), compression='gzip')
write('packed.map.bz2', a.astype('f4'), compression='bzip2')
write('bytes.mrc', np.full((1, 1, 1), -1, 'i1'))
data = bytearray(open('bytes.mrc', 'rb').read()); data[152:160] = b'IMOD' + bytes(4); open('imod.mrc', 'wb').write(data)
def permute(header): header.mapc, header.mapr, header.maps, header.nxstart = 3, 1, 2, 5
write('turned.ccp4', a.astype('f4'), permute)
write('stack.mrc', a.reshape(2, 2, 2, 3).astype('f4'))
)");
    }

    void everyModeAndOrderGivesItsValues() {
        for (const char* name :
             {"i1.mrc", "i2.mrc", "u2.mrc", "f2.mrc", "f4.mrc", "bigf4.mrc", "packed.map.gz"}) {
            QVERIFY2(valuesOf(opened(name)) == ramp(24), name);
            QCOMPARE(opened(name).geometry.spacing, (Real3{1, 2, 3}));
            QCOMPARE(silentCutOf(name), 0);
        }
        QCOMPARE(valuesOf(opened("packed.map.bz2")), ramp(24));
        QCOMPARE(opened("stack.mrc").layout.frames, 2);
    }

    void bytesAreSignedUnlessImodSaysOtherwise() {
        QCOMPARE(valuesOf(opened("bytes.mrc")), Values{-1});
        QCOMPARE(valuesOf(opened("imod.mrc")), Values{255});
    }

    void anOrderOfAxesThatIsNoneCountsAsTheUsualOne() {
        writeFile("lowest.mrc", readFile("f4.mrc").replace(64, 4, std::string("\0\0\0\x80", 4)));
        QCOMPARE(opened("lowest.mrc").geometry.spacing, (Real3{1, 2, 3}));
    }

    void spacingFollowsTheStoredAxes() {
        const Geometry geometry = opened("turned.ccp4").geometry;
        QCOMPARE(geometry.spacing, (Real3{3, 1, 2}));
        QCOMPARE(geometry.worldPosition({1, 1, 0}), (Real3{1, 0, 18}));
    }
};

const bool mrcTestRegistered = registerTest<MrcTest>(Runs::Once);

}  // namespace texelscope::test

#include "MrcTest.moc"
