#include "core/data/sources/Selection.h"
#include "core/engine/sampling/ExactTexels.h"
#include "tests/support/Fixtures.h"

#include <QRandomGenerator>

namespace texelscope::test {
namespace {

/// Random bits, so that every kind of float turns up: denormal, infinite and NaN.
std::vector<std::byte> randomTexels(const ImageShape& shape) {
    std::vector<quint32> words(divideRoundingUp<std::int64_t>(shape.bytes(), 4));
    QRandomGenerator(4).fillRange(words.data(), std::ssize(words));
    const Bytes bytes = std::as_bytes(std::span(words)).first(shape.bytes());
    return {bytes.begin(), bytes.end()};
}

std::vector<std::byte> downloaded(Engine& engine, const ImageRequest& image, const Region& region) {
    std::vector<std::byte> texels(region.texels() * image.shape().texelBytes());
    engine.call([&](DeviceContext& context, const Task& task) {
        context.backend().memory().download(context.residency().whole(image, task).storage(), region, texels);
    });
    return texels;
}

}  // namespace

class StorageTest : public QObject {
    Q_OBJECT

    Engine m_engine{engineOptions()};

    void verifyStoredExactly(const ImageShape& shape) {
        const std::vector<std::byte> texels = randomTexels(shape);
        const ImageRequest image = imageOf(datasetOfBytes(shape, texels));
        QVERIFY(downloaded(m_engine, image, shape.region()) == texels);

        std::vector<Int3> places;
        for (const Region& texel : splitIntoSlabs(shape.region(), 1)) places.push_back(texel.begin.as<int>());
        for (int channel = 0; channel < shape.channels; ++channel) {
            const auto values = m_engine.call([&](DeviceContext& context, const Task& task) {
                return valuesAt(context, image, channel, places, task);
            });
            for (std::size_t index = 0; index < places.size(); ++index)
                QCOMPARE(
                    toText(values[index]),
                    toText(loadNumber(shape.type,
                                      &texels[((index * shape.channels) + channel) * bytesOf(shape.type)])));
        }
    }

private Q_SLOTS:
    void everyTypeKeepsEveryBit_data() {
        QTest::addColumn<ScalarType>("type");
        for (const ScalarTraits& traits : scalarTypes)
            QTest::newRow(std::string(traits.name).c_str()) << traits.type;
    }
    void everyTypeKeepsEveryBit() {
        QFETCH(const ScalarType, type);
        for (const Index3 size : {Index3{1, 1, 1}, {37, 1, 1}, {7, 5, 1}, {5, 3, 4}, {1, 1, 6}})
            for (const int channels : {1, 2, 3, 4, 7}) verifyStoredExactly({size, channels, type});
    }

    void aLongRowAndLargeVolumesArriveWhole() {
        for (const ImageShape& shape : {ImageShape{{100'000, 1, 1}},
                                        {{300, 301, 130}, 1, ScalarType::Float32},
                                        {{200, 201, 150}, 3, ScalarType::UInt16}}) {
            const std::vector<std::byte> texels = randomTexels(shape);
            // A selection hides that the source is in memory, so it is read slab by slab as a file would be.
            const Region most{{1, 0, 0}, shape.size};
            const ImageRequest image = imageOf(selected(datasetOfBytes(shape, texels), {.region = most}));
            std::vector<std::byte> expected(image.shape().bytes());
            copyRegion(shape, texels, most, expected);
            const std::vector<std::byte> back = downloaded(m_engine, image, image.shape().region());
            QCOMPARE(std::memcmp(back.data(), expected.data(), back.size()), 0);
        }
    }

    void aRegionDownloadsDensely() {
        const std::vector<std::byte> part =
            downloaded(m_engine, imageOf(datasetOf({{4, 3, 2}}, ramp(24))), {{1, 1, 1}, {3, 3, 2}});
        QCOMPARE(valuesOf(datasetOfBytes({{4, 1, 1}}, part)), (Values{17, 18, 21, 22}));
    }

    void usingTheDeviceFromAnotherThreadIsCaught() {
        DeviceContext* const escaped =
            m_engine.call([](DeviceContext& context, const Task&) { return &context; });
        QVERIFY_THROWS_EXCEPTION(WrongThread, escaped->backend());
        QVERIFY_THROWS_EXCEPTION(WrongThread, escaped->residency());
    }
};

const bool storageTestRegistered = registerTest<StorageTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "StorageTest.moc"
