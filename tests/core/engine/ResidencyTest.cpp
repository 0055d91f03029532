#include "core/cpu/CpuBackend.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {
namespace {

/// The CPU back end, made to look like a device with memory of its own, and counting what it is asked to do.
class CountingBackend final : public Backend, public MemoryBackend, public FilterBackend {
public:
    explicit CountingBackend(std::shared_ptr<Ledger> ledger) : m_ledger(std::move(ledger)) {}

    BackendIdentity identity() const override { return m_cpu->identity(); }
    std::int64_t slabTexels() const override { return 1; }
    MemoryBackend& memory() override { return *this; }
    FilterBackend& filters() override { return *this; }
    ReductionBackend& reductions() override { return m_cpu->reductions(); }
    ObjectBackend& objects() override { return m_cpu->objects(); }
    DrawingBackend& drawing() override { return m_cpu->drawing(); }

    MemoryAmounts amounts() const override { return m_cpu->memory().amounts(); }
    std::unique_ptr<Storage> allocate(const ImageShape& shape, const std::string& owner) override {
        auto storage = std::make_unique<Hidden>(m_ledger->book({owner, MemoryKind::Array, shape.bytes()}),
                                                m_cpu->memory().allocate(shape, owner));
        ++allocations;
        return storage;
    }
    std::unique_ptr<Storage> borrow(const ImageShape&, const LentTexels&) override { return nullptr; }
    void copyIn(const LentTexels& from, Storage& image) override {
        m_cpu->memory().copyIn(from, inner(image));
    }
    void copyOut(const Storage& image, const LentTexels& to) override {
        m_cpu->memory().copyOut(inner(image), to);
    }
    void upload(Storage& image, const Region& region, const RegionReader& read) override {
        uploaded += region.texels();
        m_cpu->memory().upload(inner(image), region, read);
    }
    void uploadAsync(Storage& image, const Region& region, const RegionReader& read) override {
        upload(image, region, read);
    }
    void copy(const Storage& from, Storage& to) override { m_cpu->memory().copy(inner(from), inner(to)); }
    void download(const Storage& image, const Region& region, WritableBytes out) override {
        downloaded += region.texels();
        m_cpu->memory().download(inner(image), region, out);
    }

    double apply(const Operation& operation, const OperationArgs& arguments) override {
        computed += arguments.region.texels();
        OperationArgs unwrapped = arguments;
        for (Operand& input : unwrapped.inputs) input.storage = &inner(*input.storage);
        unwrapped.out = &inner(*arguments.out);
        return m_cpu->filters().apply(operation, unwrapped);
    }
    void compile(const std::shared_ptr<const KernelSource>& source) override {
        m_cpu->filters().compile(source);
    }

    /// The stored numbers of the first channel at some texels.
    std::vector<Number> numbersAt(const Storage& image, std::span<const Int3> texels) {
        return reductions().gather(inner(image), 0, texels);
    }

    int allocations = 0;
    std::int64_t uploaded = 0;
    std::int64_t downloaded = 0;
    std::int64_t computed = 0;

private:
    struct Hidden final : Storage {
        Hidden(Booking booked, std::unique_ptr<Storage> real)
            : Storage(real->shape()), booking(std::move(booked)), storage(std::move(real)) {}

        std::vector<Booking> bookings() const override { return {booking}; }

        Booking booking;
        std::unique_ptr<Storage> storage;
    };

    static Storage& inner(const Storage& storage) { return *dynamic_cast<const Hidden&>(storage).storage; }

    std::shared_ptr<Ledger> m_ledger;
    std::unique_ptr<Backend> m_cpu = makeCpuBackend(std::make_shared<Ledger>());
};

constexpr ImageShape rigShape{{10, 100, 10}, 1, ScalarType::Float32};
constexpr std::int64_t rigTexels = rigShape.size.product();

struct Rig {
    ImageRequest with(const std::vector<std::string>& steps) const {
        return {Graph(original.node, stepsOf(steps)).result()};
    }
    void allowImages(int count) const { ledger->setBudget(MemoryPool::Device, count * rigShape.bytes()); }

    std::shared_ptr<Ledger> ledger = std::make_shared<Ledger>();
    CountingBackend backend{ledger};
    Residency residency{backend, ledger};
    ImageRequest original = imageOf(datasetOf(rigShape, ramp(rigTexels)));
};

}  // namespace

class ResidencyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachCopyIsMadeOnFirstUseAndOnlyOnce() {
        Rig rig;
        const ImageRequest smooth = rig.with({"gaussian"});
        for (int time = 0; time < 2; ++time) rig.residency.whole(smooth, {});
        QCOMPARE(rig.backend.uploaded, rigTexels);
        QCOMPARE(rig.backend.computed, rigTexels);
        QCOMPARE(rig.backend.downloaded, 0);
        QCOMPARE(rig.ledger->usage(MemoryPool::Host).current, 0);

        for (int time = 0; time < 2; ++time) rig.residency.whole(smooth, {}).image->onHost({});
        QCOMPARE(rig.backend.downloaded, rigTexels);
        QCOMPARE(rig.ledger->usage(MemoryPool::Host).current, rigShape.bytes());
    }

    void aSliceIsComputedAloneWithOnlyTheInputThatItNeeds() {
        Rig rig;
        const ImageRequest twice = rig.with({"gaussian:sigma=1", "gaussian:sigma=0.5"});
        const Region slice{{0, 50, 0}, {10, 51, 10}};
        const Resident resident = rig.residency.covering(twice, slice, {});
        QCOMPARE(rig.backend.computed, (1 + 5) * slice.texels());
        // A Gaussian leaves a ramp as it is, away from the edges along which the ramp is steep.
        Values centre;
        for (const Number& number :
             rig.backend.numbersAt(resident.storage(), std::array{Int3{4, 50, 4}, Int3{5, 50, 5}}))
            centre.push_back(toDouble(number));
        QVERIFY(std::abs(centre[0] + centre[1] - (4504 + 5505)) < 0.01);
    }

    void editingAStepReusesItsMemoryAndTheStepsBeforeIt() {
        Rig rig;
        for (const char* edited : {"gaussian:sigma=1", "gaussian:sigma=2", "gaussian:sigma=3"})
            rig.residency.whole(rig.with({"gaussian:sigma=0.5", edited}), {});
        QCOMPARE(rig.backend.allocations, 3);
        QCOMPARE(rig.backend.computed, 4 * rigTexels);
    }

    void cancelledWorkResumesWhereItStopped() {
        Rig rig;
        const Task task;
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 rig.residency.whole(rig.with({"gaussian"}), task.interruptedBy([&] {
                                     if (rig.backend.computed > 0) task.cancel();
                                 })));
        QVERIFY(rig.backend.computed < rigTexels);
        const std::int64_t before = rig.backend.computed;
        rig.residency.whole(rig.with({"gaussian"}), {});
        QVERIFY(rig.backend.computed - before < rigTexels);
    }

    void theLeastRecentlyUsedImageIsEvicted() {
        Rig rig;
        rig.allowImages(2);
        const ImageRequest second = imageOf(datasetOf(rigShape, ramp(rigTexels)));
        const ImageRequest third = imageOf(datasetOf(rigShape, ramp(rigTexels)));
        for (const ImageRequest& image : {rig.original, second, rig.original, third})
            rig.residency.whole(image, {});
        QVERIFY(rig.residency.holds(rig.original) && !rig.residency.holds(second));
        QCOMPARE(rig.ledger->usage(MemoryPool::Device).peak, 2 * rigShape.bytes());
    }

    void anEvictedResultComesBackFromItsHostCopy() {
        Rig rig;
        rig.allowImages(2);
        rig.residency.whole(rig.with({"gaussian"}), {}).image->onHost({});
        for (int other = 0; other < 2; ++other)
            rig.residency.whole(imageOf(datasetOf(rigShape, ramp(rigTexels))), {});
        const std::int64_t uploaded = rig.backend.uploaded;
        rig.residency.whole(rig.with({"gaussian"}), {});
        QCOMPARE(rig.backend.computed, rigTexels);
        QCOMPARE(rig.backend.uploaded - uploaded, rigTexels);
    }

    void aLongStackNeedsMemoryForTwoImages() {
        Rig rig;
        const ImageRequest stack = rig.with({"gaussian", "gaussian", "gaussian", "gaussian"});
        rig.allowImages(1);
        VERIFY_CONTAINS(errorFrom([&] { rig.residency.whole(stack, {}); }), "--gpu-memory");
        rig.allowImages(2);
        rig.residency.whole(stack, {});
        QCOMPARE(rig.backend.computed, 4 * rigTexels);
    }

    void theLedgerListsWhatIsHeldByOwner() {
        Rig rig;
        rig.residency.whole(rig.with({"gaussian"}), {});
        QVERIFY((rig.ledger->allocations() ==
                 std::vector<Allocation>{{"test", MemoryKind::Array, 40'000},
                                         {"test › Gaussian", MemoryKind::Array, 40'000}}));
        rig.residency.forget([](const ImageRequest&) { return true; });
        QCOMPARE(rig.ledger->usage(MemoryPool::Device).current, 0);
        QCOMPARE(rig.ledger->usage(MemoryPool::Device).peak, 80'000);
    }
};

const bool residencyTestRegistered = registerTest<ResidencyTest>(Runs::Once);

}  // namespace texelscope::test

#include "ResidencyTest.moc"
