#include "core/engine/paint/PaintedSource.h"
#include "core/engine/paint/SliceFilling.h"
#include "tests/support/Fixtures.h"
#include <numbers>
#include <random>

namespace texelscope::test {

class PaintingTest : public QObject {
    Q_OBJECT

    using SharedDataset = std::shared_ptr<const Dataset>;

    static SharedDataset labelsOf(const Index3& size, const std::function<double(const Index3&)>& labelAt,
                                  ScalarType type = ScalarType::UInt8) {
        Values values;
        for (const Region& texel : splitIntoSlabs(Region::whole(size), 1))
            values.push_back(labelAt(texel.begin));
        Dataset labels = datasetOf({size, 1, type}, values);
        labels.kind = ValueKind::Labels;
        return std::make_shared<const Dataset>(std::move(labels));
    }
    static SharedDataset blank(const Index3& size) {
        return labelsOf(size, [](const Index3&) { return 0; });
    }

    static ImageRequest imageWith(const SharedDataset& labels, const Painting& painting) {
        return {sourceNode(std::make_shared<const Dataset>(painted(labels, painting)))};
    }
    static RunRows boxOf(const Index3& size, const Region& box, std::int64_t label) {
        return runsWhere(size, 0, box, label, [](const Index3&) { return true; });
    }
    static std::int64_t countOf(const RunRows& rows) {
        std::int64_t count = 0;
        for (const RunRow& row : rows)
            for (const LabelRun& run : row.runs) count += run.end - run.begin;
        return count;
    }

    static Values heldValues(DeviceContext& context, const ImageRequest& image) {
        const HostBuffer texels = context.provider().region(image, image.shape().region(), {});
        return valuesOf(datasetOfBytes(image.shape(), texels.bytes()));
    }

    template <class Tool, class... Arguments>
    RunRows use(const Tool& tool, const PaintJob& job, const Arguments&... arguments) {
        return m_engine.call(
            [&](DeviceContext& context, const Task& task) { return tool(context, job, arguments..., task); });
    }

    Engine m_engine{engineOptions()};

private Q_SLOTS:
    void anyVersionInAnyOrderEqualsADenseArray() {
        constexpr Index3 size{13, 70, 3};
        const SharedDataset labels = labelsOf(size, [](const Index3& at) { return (at.x + at.y) % 3; });
        std::mt19937 random(20);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must be repeatable.
        const auto below = [&](std::int64_t end) { return static_cast<std::int64_t>(random() % end); };
        std::vector<std::pair<Painting, Values>> versions{{Painting(size), valuesOf(*labels)}};
        for (int stroke = 0; stroke < 30; ++stroke) {
            auto [painting, values] = versions.back();
            const Index3 begin{below(size.x), below(size.y), below(size.z)};
            const Region box = Region{begin, begin + Index3{1 + below(6), 1 + below(40), 2}}.intersected(
                Region::whole(size));
            const std::int64_t label = below(5);
            versions.emplace_back(painting.with(runsWhere(size, 0, box, label,
                                                          [&, &values = values](const Index3& at) {
                                                              if (below(4) == 0) return false;
                                                              values[Region::whole(size).offsetOf(at)] =
                                                                  static_cast<double>(label);
                                                              return true;
                                                          })),
                                  Values());
            versions.back().second = values;
        }
        m_engine.call([&](DeviceContext& context, const Task&) {
            for (int visit = 0; visit < 30; ++visit) {
                const auto& [painting, values] = versions[below(std::ssize(versions))];
                QCOMPARE(heldValues(context, imageWith(labels, painting)), values);
                QCOMPARE(valuesOf(painted(labels, painting)), values);
            }
        });
    }

    void aStrokeUploadsOnlyItsBoxAndSparesAVersionThatIsInUse() {
        constexpr Index3 size{40, 30, 20};
        const SharedDataset labels = blank(size);
        const Region box{{3, 4, 5}, {9, 7, 6}};
        const Painting first = Painting(size).with(boxOf(size, {{20, 0, 0}, {30, 30, 20}}, 1));
        const Painting second = first.with(boxOf(size, box, 2));
        QCOMPARE(second.differencesFrom(first, 0), std::vector{box});
        QVERIFY(second.with(boxOf(size, box, 2)) == second);
        m_engine.call([&](DeviceContext& context, const Task& task) {
            const Storage* const memory = &context.provider().hold(sourceNode(labels), task)->storage();
            const ImageRequest older = imageWith(labels, first);
            const Resident inUse = *context.provider().hold(older, task);
            QCOMPARE(&inUse.storage(), memory);
            QCOMPARE(std::ranges::count(heldValues(context, imageWith(labels, second)), 2), box.texels());
            QCOMPARE(std::ranges::count(heldValues(context, older), 2), 0);
            context.forget(labels);
            QVERIFY(!context.residency().holds(older));
        });
    }

    void aLabelThatDoesNotFitWidensTheType() {
        constexpr Index3 size{2, 1, 1};
        using enum ScalarType;
        for (const auto& [own, label, wider] : {std::tuple(UInt8, 255, UInt8),
                                                {UInt8, 256, UInt16},
                                                {Int8, 128, Int16},
                                                {UInt16, 70'000, UInt32},
                                                {Float32, 16'777'217, Float64}}) {
            const Dataset result = painted(labelsOf(
                                               size, [](const Index3&) { return 7; }, own),
                                           Painting(size).with(boxOf(size, Region::texel({}), label)));
            QCOMPARE(result.layout.image.type, wider);
            QCOMPARE(valuesOf(result), (Values{1.0 * label, 7}));
        }
    }

    void aBrushIsRoundInTheWorld() {
        using std::numbers::pi;
        const PaintJob job{.labels = {blank({90, 50, 30})}, .toWorld = Transform::scaling({0.5, 1, 2})};
        const Real3 middle{20.25, 25.5, 31};
        const auto volumeOf = [&](const BrushMove& move) {
            return static_cast<double>(countOf(use(brushed, job, move)));
        };
        QCOMPARE_LT(std::abs((volumeOf({middle, middle, 15}) / (4 * pi / 3 * 15 * 15 * 15)) - 1), 0.01);
        const BrushMove flat{middle, middle + Real3{8, 6, 0}, 10, Real3{0, 0, -1}};
        QCOMPARE_LT(std::abs((volumeOf(flat) / 2 / ((pi * 100) + 200)) - 1), 0.01);
        QCOMPARE(boundsOf(use(brushed, job, flat), {90, 50, 30}).size().z, 1);
        // The finest brush still leaves a line, and one beside the image leaves nothing.
        QCOMPARE(volumeOf({middle, middle + Real3{0, 9, 0}, 1e-3, Real3{0, 0, 1}}), 10);
        QCOMPARE(volumeOf({{-20, 0, 0}, {-20, 9, 0}, 5}), 0);
    }

    void aLimitedBrushReadsAnImageOnAnotherGrid() {
        const SharedDataset ramp = labelsOf({4, 1, 1}, [](const Index3& at) { return 10 * at.x; });
        const PaintJob job{.labels = {blank({12, 5, 1})},
                           .limit = ValueLimit{.image = {ramp}, .range = {10, 20}}};
        QCOMPARE(boundsOf(use(brushed, job, BrushMove{{6, 2, 0.5}, {6, 2, 0.5}, 50}), {12, 5, 1}),
                 (Region{{3, 0, 0}, {9, 5, 1}}));
    }

    void aFillStopsAtOtherLabelsAndAtCorners() {
        // A diagonal wall parts the lower planes, and the top plane is open.
        constexpr Index3 size{8, 8, 3};
        const PaintJob job{
            .labels = {labelsOf(size, [](const Index3& at) { return at.x == at.y && at.z < 2 ? 4 : 0; })}};
        const Index3 seed{5, 1, 0};
        QCOMPARE(countOf(use(flooded, job, seed, std::optional(2))), 28);
        QCOMPARE(countOf(use(flooded, job, seed, std::optional(0))), 22);
        QCOMPARE(countOf(use(flooded, job, seed, std::optional<int>())), size.product() - 16);
    }

    void fillingBetweenTwoDiscsMakesASlantedCone() {
        constexpr Index3 size{9, 60, 40};
        const auto isInCone = [](const Index3& at) {
            return std::hypot(at.y - 15 - (3 * at.x), at.z - 20) <= 6.0 + static_cast<double>(at.x);
        };
        const Index3 obstacle{4, 27, 20};
        const SharedDataset labels = labelsOf(size, [&](const Index3& at) {
            if (at == obstacle) return 9;
            return at.x % 8 == 0 && isInCone(at) ? 3 : 0;
        });
        const RunRows filled = use(filledBetweenSlices, {.labels = {labels}, .label = 3}, 2);
        const auto cone =
            static_cast<double>(countOf(runsWhere(size, 0, {{1, 0, 0}, {8, 60, 40}}, 3, isInCone)));
        QCOMPARE_GT(countOf(partsWhere(filled, size, isInCone)), 0.95 * cone);
        QCOMPARE_LT(countOf(filled), 1.05 * cone);
        QCOMPARE(countOf(partsWhere(filled, size, [&](const Index3& at) { return at == obstacle; })), 0);
    }
};

const bool paintingTestRegistered = registerTest<PaintingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "PaintingTest.moc"
