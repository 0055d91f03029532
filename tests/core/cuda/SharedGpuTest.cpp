#include "core/engine/graph/Filtered.h"
#include "tests/support/Fixtures.h"

#include <QThread>
#include <cuda_runtime_api.h>

namespace texelscope::test {

class SharedGpuTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// Holds GPU memory. The test runs this program again as the other process, which calls this function.
    void holdMemory() {
        if (qEnvironmentVariableIsEmpty("TEXELSCOPE_HOG")) return;
        std::size_t free = 0;
        std::size_t total = 0;
        void* memory = nullptr;
        QCOMPARE(cudaMemGetInfo(&free, &total), cudaSuccess);
        QCOMPARE(cudaMalloc(&memory, free - (300 << 20)), cudaSuccess);
        writeFile(qEnvironmentVariable("TEXELSCOPE_HOG").toStdString(), "held");
        QThread::sleep(60);
    }

    void whenAnotherProcessTakesTheMemoryTheWorkIsStreamed() {
        python("np.save('large', np.random.default_rng(1).integers(0, 255, (400, 512, 512), 'u1'))");
        const Graph graph = graphOf(opened("large.npy"), {"gaussian:sigma=1"});
        const ImageRequest image(graph.result());
        const auto resultOn = [&](Engine& engine) {
            std::vector<std::byte> texels(image.shape().bytes());
            filtered(engine, graph).dataset.source->read({}, image.shape().region(), texels);
            return texels;
        };
        std::optional<Engine> engine(engineOptions());
        const std::vector<std::byte> expected = resultOn(*engine);
        engine.emplace(engineOptions());
        QVERIFY(
            engine->call([&](DeviceContext& context, const Task&) { return context.budget().fits(image); }));

        QProcess other;
        other.setEnvironment(QProcess::systemEnvironment()
                             << "TEXELSCOPE_HOG=" + QDir().absoluteFilePath("held"));
        other.start(QCoreApplication::applicationFilePath(), {"SharedGpuTest", "cuda", "holdMemory"});
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists("held"), 30'000);
        QVERIFY(resultOn(*engine) == expected);
        QVERIFY(
            !engine->call([&](DeviceContext& context, const Task&) { return context.budget().fits(image); }));
        other.kill();
        other.waitForFinished();
    }
};

const bool sharedGpuTestRegistered = registerTest<SharedGpuTest>(Runs::OnGpu);

}  // namespace texelscope::test

#include "SharedGpuTest.moc"
