#include "core/cuda/memory/Array.h"
#include "tests/support/Fixtures.h"

#include <numeric>

namespace texelscope::test {
namespace {

struct Gpu {
    std::shared_ptr<Ledger> ledger = std::make_shared<Ledger>();
    cuda::Device device{0, ledger};
    cuda::Stream stream{device};
};

std::vector<int> integersIn(const cuda::BufferView& view) {
    return {view.as<int>().begin(), view.as<int>().end()};
}

}  // namespace

class OwnersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void buffersKeepTheirContentsAsTheyGrowAndCopyByParts() {
        const Gpu gpu;
        cuda::PinnedBuffer host(gpu.stream, "host");
        cuda::DeviceBuffer device(gpu.stream, "device");
        QVERIFY(gpu.ledger->allocations().empty());
        const std::span<int> numbers = host.resize(16).as<int>();
        std::iota(numbers.begin(), numbers.end(), 1);
        copyAsync(host.view(), device.resize(16), gpu.stream);
        device.resize(1 << 20);
        copyAsync(device.view().part(4, 8), host.resize(24).part(16, 8), gpu.stream);
        gpu.stream.synchronise();
        QCOMPARE(integersIn(host.view()), (std::vector{1, 2, 3, 4, 2, 3}));
        QCOMPARE(gpu.ledger->usage(MemoryPool::Device).current, 1 << 20);
        QVERIFY_THROWS_EXCEPTION(DeviceError, host.view().part(20, 8));
        QVERIFY_THROWS_EXCEPTION(DeviceError, copyAsync(host.view(), device.view(), gpu.stream));
    }

    void anArrayHasAsFewDimensionsAsItsSizeAllows() {
        const Gpu gpu;
        for (const auto& [size, extent] :
             {std::pair(Index3{9, 1, 1}, Index3{9, 0, 0}), {{9, 4, 1}, {9, 4, 0}}, {{9, 1, 3}, {9, 1, 3}}}) {
            const cuda::Array array(gpu.device, ImageShape{size, 2, ScalarType::Float64}, "array");
            cudaChannelFormatDesc format{};
            cudaExtent made{};
            QCOMPARE(cudaArrayGetInfo(&format, &made, nullptr, array.get()), cudaSuccess);
            QCOMPARE((Vector3<std::size_t>{made.width, made.height, made.depth}.as<std::int64_t>()), extent);
            QCOMPARE(format.x + format.y + format.z + format.w, 128);
        }
        QCOMPARE(gpu.ledger->usage(MemoryPool::Device).current, 0);
    }

    void aCopyIsTimedByEventsOnTheTimeline() {
        const Gpu gpu;
        cuda::PinnedBuffer host(gpu.stream, "host");
        cuda::DeviceBuffer device(gpu.stream, "device");
        host.resize(1 << 20);
        device.resize(1 << 20);
        gpu.stream.recorder().record({ActivityKind::Upload, "a test's copy", 1 << 20},
                                     [&] { copyAsync(host.view(), device.view(), gpu.stream); });
        gpu.stream.synchronise();
        const Activity copy = Timeline::instance().all().back();
        QCOMPARE(copy.name, "a test's copy");
        QVERIFY(copy.milliseconds > 0 && copy.bandwidthFraction > 0 && copy.bandwidthFraction < 1);
    }

    void anotherThreadIsRefused() {
        const Gpu gpu;
        QVERIFY_THROWS_EXCEPTION(WrongThread,
                                 std::async(std::launch::async, [&] { gpu.stream.synchronise(); }).get());
        QVERIFY_THROWS_EXCEPTION(WrongThread, std::async(std::launch::async, [&] {
                                                  cuda::Array(gpu.device, ImageShape{}, "array");
                                              }).get());
    }

    void failuresAreTypedAndLeaveTheDeviceUsable() {
        const Gpu gpu;
        cuda::DeviceBuffer buffer(gpu.stream, "buffer");
        QVERIFY_THROWS_EXCEPTION(OutOfMemory, buffer.resize(2 * gpu.device.memory().total));
        QVERIFY_THROWS_EXCEPTION(OutOfMemory,
                                 cuda::Array(gpu.device, ImageShape{{8192, 8192, 8192}, 4}, "huge"));
        QVERIFY_THROWS_EXCEPTION(BeyondDeviceLimits,
                                 cuda::Array(gpu.device, ImageShape{{2, 2, 1 << 20}}, "long"));
        QVERIFY_THROWS_EXCEPTION(DeviceError, cuda::Device(999, gpu.ledger));
        QVERIFY_THROWS_EXCEPTION(DeviceLost, cuda::check(cudaErrorLaunchTimeout, "testing"));
        QVERIFY(gpu.ledger->allocations().empty());
        QCOMPARE(buffer.resize(64).size(), 64);
    }
};

const bool ownersTestRegistered = registerTest<OwnersTest>(Runs::OnGpu);

}  // namespace texelscope::test

#include "OwnersTest.moc"
