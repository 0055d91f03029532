#include "core/engine/graph/Filtered.h"
#include "core/io/Save.h"
#include "tests/support/Budgets.h"
#include "tests/support/Textures.h"

namespace texelscope::test {
namespace {

using Texts = std::vector<std::string>;

Dataset row() {
    return datasetOf({{4, 1, 1}, 1, ScalarType::Float32}, ramp(4));
}

QString errorOfSteps(const Texts& steps) {
    return errorFrom([&] { graphOf(row(), steps); });
}

}  // namespace

/// How steps are joined into a graph: their names, their errors and limits, fusion, and memory.
class GraphTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

    Values resultOf(const Dataset& dataset, const Texts& steps, const NamedDatasets& others = {}) {
        return valuesOf(filtered(m_engine, graphOf(dataset, steps, others)).dataset);
    }

private Q_SLOTS:
    void anErrorInAnExpressionPointsAtItsPlace() {
        for (const auto& [expression, place] :
             {std::pair("v +", 4), {"v + foo", 5}, {"v $ 2", 3}, {"v * * 2", 5}, {"2 * blur(v)", 5}})
            VERIFY_CONTAINS(errorOfSteps({std::string("calc:expr=") + expression}),
                            QString("at character %1").arg(place));
        for (const std::string expression :
             {"0 < v < 2", "(v", "v)", "sqrt(v, 1)", "min(v)", "where(v, 1)", "v[1]", "v[-2]", "v & 1", "~v"})
            VERIFY_CONTAINS(errorOfSteps({"calc:expr=" + expression}), "at character");
    }

    void anExpressionHasALimitOfLengthAndOfNesting() {
        std::string sum = "v";
        while (sum.size() < 999) sum += "+1";
        QCOMPARE(resultOf(row(), {"calc:expr=" + sum}), ramp(4, 499));
        VERIFY_CONTAINS(errorOfSteps({"calc:expr=" + sum + "+1"}), "1000");
        const auto nested = [](int depth) {
            return "calc:expr=" + std::string(depth, '(') + 'v' + std::string(depth, ')');
        };
        QCOMPARE(resultOf(row(), {nested(30)}), ramp(4));
        VERIFY_CONTAINS(errorOfSteps({nested(40)}), "32");
    }

    void aStepWithNamesIsWrittenAsItIsRead() {
        for (const char* text : {"calc:type=uint8,as=a,from=b,expr=clip(v, 0, max(a, 1))",
                                 "channel:index=2x1x0", "gaussian:sigma=1.5um", "regrid:like=grid,fill=3"})
            QVERIFY2(Step::parse(Step::parse(text).text()) == Step::parse(text), text);
        const Step step = Step::parse("calc:expr=min(v, 1),as=low");
        QCOMPARE(step.word("expr"), "min(v, 1)");
        QCOMPARE(step.resultName, "low");
    }

    void aNameIsGivenOnceAndBeforeItIsRead() {
        for (const Texts& steps :
             {Texts{"abs:as=v"}, Texts{"abs:as=input"}, Texts{"abs:as=a", "log:as=a"},
              Texts{"abs:from=a", "log:as=a"}, Texts{"calc:as=a,expr=a"}, Texts{"regrid:like=a"}})
            QVERIFY2(!errorOfSteps(steps).isEmpty(), steps.front().c_str());
        QVERIFY(!errorFrom([] { graphOf(row(), {"abs:as=b"}, {{"b", row()}}); }).isEmpty());
    }

    void anotherGridIsRefusedWithAPointerToRegrid() {
        Dataset placed = row();
        placed.geometry = {.origin = {1, 0, 0}, .spacingAssumed = false, .originAssumed = false};
        Dataset moved = placed;
        moved.geometry.origin.x = 2;
        for (const Dataset& other : {moved, datasetOf({{3, 1, 1}}, ramp(3))})
            VERIFY_CONTAINS(errorFrom([&] { graphOf(placed, {"calc:expr=v-b"}, {{"b", other}}); }), "regrid");
        QCOMPARE(resultOf(placed, {"regrid:from=b,like=input,fill=9", "calc:expr=input-v"}, {{"b", moved}}),
                 (Values{-9, 1, 1, 1}));
    }

    void channelsOfTheSameNamesPairByName() {
        Dataset own = datasetOf({{1, 1, 1}, 2}, {10, 20});
        Dataset other = datasetOf({{1, 1, 1}, 2}, {1, 2});
        own.channelNames = {"DAPI", "GFP"};
        other.channelNames = {"GFP", "DAPI"};
        QCOMPARE(resultOf(own, {"calc:expr=v-b"}, {{"b", other}}), (Values{8, 19}));
        QCOMPARE(resultOf(own, {"channel:index=GFP"}), (Values{20}));
    }

    void aProjectionLiesAtTheMiddleOfItsAxis() {
        Dataset volume = datasetOf({{2, 2, 4}}, ramp(16));
        volume.geometry = {
            .spacing = {1, 1, 2}, .origin = {0, 0, 10}, .spacingAssumed = false, .originAssumed = false};
        QCOMPARE(imageOf(volume, {"project:axis=z"}).described().geometry.origin, (Real3{0, 0, 13}));
    }

    void aLengthWithAUnitNeedsAKnownSpacing() {
        const auto errorFor = [](const Geometry& geometry) {
            Dataset dataset = row();
            dataset.geometry = geometry;
            return errorFrom([&] { graphOf(dataset, {"gaussian:sigma=1mm"}); });
        };
        QCOMPARE(errorFor({.unit = "mm", .spacingAssumed = false}), "");
        VERIFY_CONTAINS(errorFor({.unit = "mm"}), "spacing");
        QVERIFY(!errorFor({.spacingAssumed = false}).isEmpty());
        QVERIFY(!errorOfSteps({"gaussian:sigma=1furlong"}).isEmpty());
    }

    void labelsMatterOnlyToStepsThatWouldBlendThem() {
        const Dataset quantity = datasetOf({{4, 4, 1}}, ramp(16));
        Dataset labels = quantity;
        labels.kind = ValueKind::Labels;
        for (const auto& [step, isSame] : {std::pair("median", true),
                                           {"calc:expr=v+1", true},
                                           {"rotate:z=20", false},
                                           {"bin", false},
                                           {"rotate:z=20,interpolation=linear", true}})
            QCOMPARE(haveSameOperations(imageOf(quantity, {step}).node, imageOf(labels, {step}).node),
                     isSame);
    }

    void fusedPointStepsEqualTheSameStepsThroughFiles() {
        for (const ScalarType type :
             {ScalarType::Int16, ScalarType::Float16, ScalarType::Float32, ScalarType::Float64})
            for (const Texts& steps :
                 {Texts{"scale:gain=0.3,offset=1", "abs", "log"},
                  Texts{"calc:expr=v*v/7", "clamp:high=50.1", "threshold:low=3"},
                  Texts{"channel:index=2x0", "calc:type=int16,expr=v*700.3", "calc:expr=v/3+x"}}) {
                const Dataset input = noiseTexture({{{13, 7, 3}, 3, type}}, {-99, 99});
                Dataset apart = input;
                for (const std::string& step : steps) {
                    const std::string path = fmt::format("after-{}.nrrd", &step - steps.data());
                    save(filtered(m_engine, graphOf(apart, {step})).dataset, path, {.replace = true});
                    apart = opened(path);
                }
                const Graph graph = graphOf(input, steps);
                QVERIFY(graph.result()->inputs().front()->isSource());
                const Filtered fused = filtered(m_engine, graph);
                QCOMPARE(fused.dataset.layout, apart.layout);
                QCOMPARE(largestDifference(valuesOf(fused.dataset), valuesOf(apart)), 0);
                const std::vector<double> times = fused.milliseconds();
                QCOMPARE(times, std::vector<double>(3, times.front()));
            }
    }

    void theInverseOfLabelsIsLogicalButForANumber() {
        Dataset labels = datasetOf({{4, 1, 1}, 1, ScalarType::UInt8}, {0, 1, 4, 0});
        labels.kind = ValueKind::Labels;
        QCOMPARE(resultOf(labels, {"calc:expr=where(~v,7,0)"}), (Values{7, 0, 0, 7}));
        QCOMPARE(resultOf(labels, {"calc:expr=~v|v"}), (Values{1, 1, 4, 1}));
        QCOMPARE(resultOf(labels, {"calc:expr=~v&4"}), (Values{4, 4, 0, 4}));
        QCOMPARE(resultOf(labels, {"calc:expr=~((v>0)*(v<2))"}), (Values{1, 0, 1, 1}));
        QCOMPARE(resultOf(labels, {"calc:expr=np.maximum(v,1e40/1e40)*True"}), (Values{1, 1, 4, 1}));
    }

    void aResultKeepsTheGeometryThatOnlyOneInputStates() {
        const Dataset bare = datasetOf({{4, 1, 1}, 1, ScalarType::UInt8}, {1, 2, 3, 4});
        Dataset placed = datasetOf({{4, 1, 1}, 1, ScalarType::UInt8}, {1, 2, 3, 4});
        placed.geometry = {
            .spacing = {2, 2, 2}, .origin = {5, 6, 7}, .spacingAssumed = false, .originAssumed = false};
        QCOMPARE(graphOf(bare, {"calc:expr=v*b"}, {{"b", placed}}).result()->description().geometry,
                 placed.geometry);
    }

    void regridKeepsAFillThatTheTypeCannotHoldAndSaysIfThatIsAll() {
        Dataset own = datasetOf({{3, 1, 1}, 1, ScalarType::UInt8}, {1, 2, 3});
        Dataset grid = datasetOf({{3, 1, 1}, 1, ScalarType::UInt8}, {0, 0, 0});
        own.geometry = {.spacingAssumed = false, .originAssumed = false};
        grid.geometry = {.origin = {1, 0, 0}, .spacingAssumed = false, .originAssumed = false};
        QCOMPARE(resultOf(own, {"regrid:like=g,interpolation=nearest,fill=-7"}, {{"g", grid}}),
                 (Values{2, 3, -7}));
        QVERIFY(std::isnan(resultOf(own, {"regrid:like=g,fill=nan"}, {{"g", grid}}).back()));
        QVERIFY(graphOf(own, {"regrid:like=g"}, {{"g", grid}}).warnings().empty());
        grid.geometry.origin.x = 100;
        QCOMPARE(graphOf(own, {"regrid:like=g"}, {{"g", grid}}).warnings().size(), 1U);
    }

    void thirtyStepsTakeLittleMoreMemoryThanThree() {
        const Dataset volume = datasetOf({{48, 48, 48}, 1, ScalarType::Float32}, ramp(48LL * 48 * 48));
        const auto peakOf = [&](int count) {
            Engine engine(engineOptions());
            valuesOf(filtered(engine, graphOf(volume, Texts(count, "gaussian:sigma=1"))).dataset);
            return static_cast<double>(engine.ledger()->usage(poolUnderTest()).peak);
        };
        QVERIFY(peakOf(30) <= 1.3 * peakOf(3));
    }

    // Each of these steps reads its input twice, so a stream that shared no work would read the file 2³⁰
    // times.
    void thirtyBranchingStepsCanBeStreamed() {
        constexpr std::int64_t budget = 2 << 20;
        Values values = ramp(800LL * 700);
        for (double& value : values) value = std::fmod(value * value, 101);
        save(datasetOf({{800, 700, 1}, 1, ScalarType::Float32}, values), "picture.npy", {});
        const Texts steps(30, "unsharp:sigma=0.3,amount=0.5");
        const Values whole = resultOf(opened("picture.npy"), steps);

        const TightBudget tight(budget);
        Engine engine(tight.options);
        QVERIFY(valuesOf(filtered(engine, graphOf(opened("picture.npy"), steps)).dataset) == whole);
        QVERIFY(engine.ledger()->usage(poolUnderTest()).peak <= budget);
    }
};

const bool graphTestRegistered = registerTest<GraphTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "GraphTest.moc"
