#include "core/engine/graph/Filtered.h"
#include "core/engine/streaming/Streamer.h"
#include "tests/support/Fixtures.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace texelscope::test {
namespace {

Dataset datasetNamed(const QJsonValue& file) {
    const std::string path = file.toString().toStdString();
    return opened(path, {.axes = path.ends_with(".npy") ? "tzyxc" : ""});
}

Graph graphOfRow(const QJsonObject& row) {
    std::vector<std::string> steps;
    for (const QJsonValue step : row["steps"].toArray()) steps.push_back(step.toString().toStdString());
    const QJsonObject files = row["others"].toObject();
    NamedDatasets others;
    for (const QString& name : files.keys()) others[name.toStdString()] = datasetNamed(files[name]);
    return graphOf(datasetNamed(row["input"]), steps, others);
}

std::vector<std::byte> bytesOfImage(const Dataset& dataset, const Subresource& image) {
    std::vector<std::byte> bytes(dataset.layout.image.bytes());
    dataset.source->read(image, dataset.layout.image.region(), bytes);
    return bytes;
}

/// The largest difference, as a fraction of the expected value's size plus 1.
double relativeError(Values found, Values expected) {
    for (std::size_t index = 0; index < expected.size(); ++index) {
        const double scale = std::isfinite(expected[index]) ? 1 + std::abs(expected[index]) : 1;
        found.at(index) /= scale;
        expected[index] /= scale;
    }
    return largestDifference(found, expected);
}

}  // namespace

/// The steps that combine, project and regrid images, against the answers of NumPy, SciPy, scikit-image and
/// nibabel.
class GraphStepsTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

private Q_SLOTS:
    void theResultIsRightAndStreamsToTheSameBytes_data() {
        QTest::addColumn<QJsonObject>("row");
        for (const QString& line : python(resourceText("graph_cases.py")).split('\n')) {
            const QJsonObject row = QJsonDocument::fromJson(line.toUtf8()).object();
            QTest::newRow(qPrintable(row["name"].toString())) << row;
        }
    }

    void theResultIsRightAndStreamsToTheSameBytes() {
        QFETCH(const QJsonObject, row);
        const Graph graph = graphOfRow(row);
        const Dataset expected = datasetNamed(row["expected"]);
        const Dataset result = filtered(m_engine, graph).dataset;
        QCOMPARE(std::string(nameOf(result.layout.image.type)),
                 std::string(nameOf(expected.layout.image.type)));
        QCOMPARE(result.layout, expected.layout);

        std::int64_t channels = result.layout.image.channels;
        for (const auto& source : graph.result()->sources())
            channels = std::max(channels, source->layout.image.channels);
        for (const Subresource& image : result.layout.subresources()) {
            const std::vector<std::byte> whole = bytesOfImage(result, image);
            if (isFloat(result.layout.image.type)) {
                const double error = relativeError(valuesOf(datasetOfBytes(result.layout.image, whole)),
                                                   valuesOf(expected, image));
                QVERIFY2(error <= row["tolerance"].toDouble(), qPrintable(QString::number(error)));
            } else {
                QVERIFY(whole == bytesOfImage(expected, image));
            }

            m_engine.call([](DeviceContext& context, const Task&) {
                context.forget([](const ImageRequest&) { return true; });
            });
            Streamer streamer(m_engine, row["brick"].toInteger() * channels, {});
            const HostBuffer streamed = streamer.read({graph.result(), image}, result.layout.image.region());
            QVERIFY(std::ranges::equal(streamed.bytes(), whole));
        }
    }
};

const bool graphStepsTestRegistered = registerTest<GraphStepsTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "GraphStepsTest.moc"
