#include "core/engine/Workload.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {

class WorkloadTest : public QObject {
    Q_OBJECT

    /// The work of some steps on a volume that is only described.
    static Workload workloadOf(std::int64_t side, const std::vector<std::string>& steps) {
        Dataset dataset = datasetOf({.type = ScalarType::Float32}, {0});
        dataset.layout.image.size = {side, side, side};
        return Workload::of(graphOf(dataset, steps).result());
    }

private Q_SLOTS:
    void lightWorkStaysOnTheCpuAndHeavyWorkDoesNot() {
        QVERIFY(!workloadOf(64, {"median:size=5"}).paysOnGpu(2));
        QVERIFY(!workloadOf(512, {"gaussian"}).paysOnGpu(16));
        QVERIFY(workloadOf(512, {"median:size=7"}).paysOnGpu(64));
        QVERIFY(workloadOf(512, std::vector<std::string>(40, "gaussian")).paysOnGpu(16));
    }

    void manyLightFilesPayTogether() {
        const Workload one = workloadOf(64, {"median:size=7"});
        QVERIFY(!one.paysOnGpu(16));
        QVERIFY((one * 1000).paysOnGpu(16));
    }

    void aProjectionCountsWhatItReads() {
        QVERIFY(workloadOf(512, {"project"}).coreSeconds > 100 * workloadOf(100, {"project"}).coreSeconds);
    }
};

const bool workloadTestRegistered = registerTest<WorkloadTest>(Runs::Once);

}  // namespace texelscope::test

#include "WorkloadTest.moc"
