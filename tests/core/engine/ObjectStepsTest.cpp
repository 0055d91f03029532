#include "core/engine/graph/Filtered.h"
#include "core/engine/steps/Threshold.h"
#include "tests/support/Budgets.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace texelscope::test {
namespace {

Graph graphOfCase(const QJsonObject& row) {
    const QJsonArray sides = row["spacing"].toArray();
    const auto open = [&](const QJsonValue& file) {
        return opened(file.toString().toStdString(),
                      {.axes = "zyxc",
                       .spacing = Real3{sides[0].toDouble(1), sides[1].toDouble(1), sides[2].toDouble(1)}});
    };
    std::vector<std::string> steps;
    for (const QJsonValue step : row["steps"].toArray()) steps.push_back(step.toString().toStdString());
    const QJsonObject files = row["others"].toObject();
    NamedDatasets others;
    for (const QString& name : files.keys()) others[name.toStdString()] = open(files[name]);
    return graphOf(open(row["input"]), steps, others);
}

std::string storedBytesOf(const Dataset& dataset) {
    std::string bytes(dataset.layout.image.bytes(), 0);
    dataset.source->read({}, dataset.layout.image.region(), std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

}  // namespace

/// The steps on masks and labels, against the answers of SciPy and scikit-image.
class ObjectStepsTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

private Q_SLOTS:
    void theResultIsRightWhereverItIsMade_data() {
        QTest::addColumn<QJsonObject>("row");
        for (const QString& line : python(resourceText("object_cases.py")).split('\n')) {
            const QJsonObject row = QJsonDocument::fromJson(line.toUtf8()).object();
            QTest::newRow(qPrintable(row["name"].toString())) << row;
        }
    }

    void theResultIsRightWhereverItIsMade() {
        QFETCH(const QJsonObject, row);
        const Graph graph = graphOfCase(row);
        const Dataset expected = opened(row["expected"].toString().toStdString(), {.axes = "zyxc"});
        const Dataset result = filtered(m_engine, graph).dataset;
        QCOMPARE(result.layout, expected.layout);
        const std::string bytes = storedBytesOf(result);
        const Values found = valuesOf(result);
        const Values right = valuesOf(expected);
        if (row.contains("tolerance")) {
            for (std::size_t index = 0; index < right.size(); ++index)
                QVERIFY(found[index] == right[index] ||
                        std::abs(found[index] / right[index] - 1) < row["tolerance"].toDouble());
        } else if (row.contains("agreement")) {
            QCOMPARE(std::set(found.begin(), found.end()), std::set(right.begin(), right.end()));
            const double differing = std::transform_reduce(found.begin(), found.end(), right.begin(), 0.0,
                                                           std::plus(), std::not_equal_to());
            const auto inMask = static_cast<double>(std::ssize(right) - std::ranges::count(right, 0));
            QVERIFY2(1 - differing / inMask >= row["agreement"].toDouble(),
                     qPrintable(QString::number(differing / inMask)));
        } else {
            QVERIFY(bytes == storedBytesOf(expected));
        }
        if (row.contains("level")) {
            const Number level = m_engine.call([&](DeviceContext& context, const Task& task) {
                return levelsIn(context, {levelsOf(graph.inputOf(0), graph.result())}, task).front();
            });
            QVERIFY2(std::abs(toDouble(level) / row["level"].toDouble() - 1) < 2e-6, toText(level).c_str());
        }
        if (onGpu()) {
            Engine cpu({.backend = {BackendKind::Cpu}});
            QVERIFY(bytes == storedBytesOf(filtered(cpu, graph).dataset));
        }
        if (!row["streams"].toBool()) return;
        // A GPU holds the histogram of a level within its budget.
        const TightBudget budget(onGpu() && row.contains("level") ? 12 << 20 : 96 << 10);
        Engine tight(budget.options);
        QVERIFY(bytes == storedBytesOf(filtered(tight, graph, {}, Wanted::Parts).dataset));
    }

    void distancesFollowUnevenSlices() {
        Dataset mask = datasetOf({{1, 2, 5}, 1, ScalarType::UInt8}, {0, 0, 1, 1, 1, 1, 1, 1, 0, 1});
        mask.coordinates[2] =
            std::make_shared<const AxisCoordinates>(AxisCoordinates{"z", "", {0, 1, 3, 7, 10}});
        const Values found = valuesOf(filtered(m_engine, graphOf(mask, {"distance"})).dataset);
        QVERIFY(largestDifference(found, {0, 0, 1, 1, 3, 3, 3, std::sqrt(10), 0, 1}) < 1e-6);
    }

    void aStepThatCannotBeStreamedSaysWhatItNeedsAndThatIsEnough() {
        const ImageShape shape{{96, 64, 64}, 1, ScalarType::UInt8};
        const Dataset blank = datasetOfBytes(shape, std::vector<std::byte>(shape.bytes()));
        for (const char* step : {"distance", "fillholes", "maxima", "split"}) {
            const Graph graph = graphOf(blank, {"calc:expr=(x+y+z)%2==0", step});
            const auto errorWithin = [&](std::int64_t bytes) {
                const TightBudget budget(bytes);
                Engine engine(budget.options);
                return errorFrom([&] { storedBytesOf(filtered(engine, graph).dataset); });
            };
            const QString error = errorWithin(1 << 20);
            const QString needed = QRegularExpression(R"(takes ([\d.]+) MiB)").match(error).captured(1);
            QVERIFY2(!needed.isEmpty(), qPrintable(error));
            QCOMPARE(errorWithin(std::llround((needed.toDouble() * 1.03) * (1 << 20))), "");
        }
    }

    void whatIsNoLabelOrNoArgumentIsRefused() {
        const Dataset fractions = datasetOf({{3, 1, 1}, 1, ScalarType::Float32}, {0, 1.5, 2});
        for (const auto& [step, message] : {std::pair("objects", "not all whole numbers"),
                                            {"watershed:seeds=input", "not all whole numbers"},
                                            {"watershed", "needs seeds=NAME"},
                                            {"maxima:height=0", "more than 0"},
                                            {"label:connectivity=4", "from 1 to 3"},
                                            {"objects:min=5,max=2", "at most max"},
                                            {"threshold:method=otsu,low=2", "its own level"}})
            VERIFY_CONTAINS(errorFrom([&, step = step] {
                                valuesOf(filtered(m_engine, graphOf(fractions, {step})).dataset);
                            }),
                            message);
    }
};

const bool objectStepsTestRegistered = registerTest<ObjectStepsTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "ObjectStepsTest.moc"
