#include "tests/support/Fixtures.h"

namespace texelscope::test {

class NiftiTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import nibabel as nb, struct
a = np.arange(24, dtype='i2').reshape(2, 3, 4).T
affine = np.array([[0, -3, 0, 10], [2, 0, 0, 20], [0, 0, 4, 30], [0, 0, 0, 1.]])
nb.Nifti1Image(a, affine).to_filename('one.nii')
nb.Nifti1Image(a, affine).to_filename('one.nii.gz')
nb.Nifti1Image(a, affine, nb.Nifti1Header(endianness='>')).to_filename('big.nii')
nb.Nifti2Image(a, affine).to_filename('two.nii.gz')
nb.Nifti1Pair(a, affine).to_filename('pair.img')
image = nb.Nifti1Image(a, None); image.set_qform(affine, 1); image.to_filename('qform.nii')
image = nb.Nifti1Image(a, affine); image.set_qform(np.eye(4), 1); image.to_filename('both.nii')
for name, slope in [('scaled', -0.5), ('zero', 0), ('nan', np.nan)]:
    data = bytearray(open('one.nii', 'rb').read())
    data[112:120] = struct.pack('<ff', slope, 7)
    open(name + '.nii', 'wb').write(data)
nb.Nifti1Image(np.array([[[1, np.nan, np.inf]]], 'f4').T, affine).to_filename('holes.nii')
nb.Nifti1Image(np.arange(48, dtype='f4').reshape(2, 3, 2, 2, 2).T, affine).to_filename('vectors.nii')
)");
    }

    void everyVersionAndPackingReadsTheSameInLps() {
        for (const char* name : {"one.nii", "one.nii.gz", "big.nii", "two.nii.gz", "pair.hdr", "pair.img",
                                 "qform.nii", "both.nii"}) {
            const Dataset dataset = opened(name);
            QCOMPARE(dataset.layout.image.size, (Index3{4, 3, 2}));
            QCOMPARE(valuesOf(dataset), ramp(24));
            const Real3 world = dataset.geometry.worldPosition({3, 2, 1});
            QVERIFY2(largestDifference({world.x, world.y, world.z}, {-4, -26, 34}) < 1e-5 &&
                         dataset.geometry.oriented,
                     name);
        }
    }

    void transformsThatDisagreeAreReported() {
        QVERIFY(opened("one.nii").warnings.empty());
        VERIFY_CONTAINS(opened("both.nii").warnings.at(0).text.c_str(), "disagree");
    }

    void onlyARealSlopeScales() {
        QCOMPARE(valuesOf(opened("scaled.nii"))[4], 5);
        QCOMPARE(opened("scaled.nii").layout.image.type, ScalarType::Int16);
        QCOMPARE(valuesOf(opened("zero.nii")), ramp(24));
        QCOMPARE(valuesOf(opened("nan.nii")), ramp(24));
    }

    void nanStaysNan() { QCOMPARE(largestDifference(valuesOf(opened("holes.nii")), {1, NAN, INFINITY}), 0); }

    void theFourthAxisIsFramesAndTheFifthChannels() {
        const Dataset dataset = opened("vectors.nii");
        QCOMPARE(dataset.layout.frames, 3);
        QCOMPARE(dataset.valuesAt({.frame = 2}, {1, 0, 1}), (std::vector<Number>{21.0F, 45.0F}));
    }
};

const bool niftiTestRegistered = registerTest<NiftiTest>(Runs::Once);

}  // namespace texelscope::test

#include "NiftiTest.moc"
