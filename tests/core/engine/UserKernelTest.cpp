#include "core/engine/graph/Filtered.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {

class UserKernelTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

    Values resultOf(const Dataset& dataset, const std::string& step) {
        return valuesOf(filtered(m_engine, graphOf(dataset, {step})).dataset);
    }

private Q_SLOTS:
    void itSeesValuesBordersChannelsAndItsParameters() {
        writeFile("a,b.cu", R"(
PARAMETER(Gain, 1, 0, 10);
PARAMETER(unused, 0.5f, 0, 1);
__device__ float texel(int3 at, const Sampler& image) {
    return Gain * image(at.x - 7, at.y + 1, at.z, image.channels - 1 - image.channel) + image.linear(at.x + 0.25f, at.y, at.z - 0.5f);
})");
        python(R"(
from scipy.ndimage import shift
for index, (shape, kind, mode) in enumerate([((4, 5, 6, 1), 'f4', 'nearest'), ((1, 5, 6, 3), 'u1', 'grid-wrap'), ((1, 1, 6, 6), 'i8', 'reflect'), ((4, 5, 6, 2), 'f2', 'grid-constant')]):
    a = np.random.default_rng(index).uniform(0, 99, shape).astype(kind); np.save(f'{index}-in', a); v = a.astype('f8')
    moved = lambda v, by, order: shift(v, np.multiply(by, np.array(shape) > 1), order=order, mode=mode, cval=30)
    np.save(f'{index}-out', 3 * moved(v[..., ::-1], (0, -1, 7, 0), 0) + moved(v, (0.5, 0, -0.25, 0), 1))
)");
        for (int index = 0; index < 4; ++index) {
            const std::string step =
                fmt::format(R"(kernel:file=a\,b.cu,Gain=3,fill=30,border={})", addressNames.at(index));
            const Values result = resultOf(opened(fmt::format("{}-in.npy", index), {.axes = "zyxc"}), step);
            QVERIFY2(largestDifference(
                         result, valuesOf(opened(fmt::format("{}-out.npy", index), {.axes = "zyxc"}))) < 1e-3,
                     step.c_str());
            QCOMPARE(Step::parse(Step::parse(step).text()).arguments, Step::parse(step).arguments);
        }
        VERIFY_CONTAINS(errorFrom([] { Step::parse(R"(kernel:file=a\,b.cu,Gain=11)"); }), "from 0 to 10");
    }
};

const bool userKernelTestRegistered = registerTest<UserKernelTest>(Runs::OnGpu);

}  // namespace texelscope::test

#include "UserKernelTest.moc"
