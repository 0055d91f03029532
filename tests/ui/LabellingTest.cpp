#include "core/scene/opening/InitialView.h"
#include "tests/support/Driver.h"

#include <QTest>

namespace texelscope::test {

class LabellingTest : public QObject {
    Q_OBJECT

    /// The type of what is on screen, and its value where resampling has put a texel between two labels.
    static void verifyResampledAsLabels(Driver& driver) {
        driver.bench.document.edit([](ViewState& view) { view.framing.crosshair = {7, 4, 2}; });
        driver.leave();
        QCOMPARE(driver.item().dataset->layout.image.type, ScalarType::UInt8);
        QCOMPARE(driver.label("Value"), "2");
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
z, y, x = np.mgrid[:4, :8, :8]
np.save('organs', np.where(x < 4, 2, 7).astype('u1')); np.save('speckles', np.where(x % 2, 2, 7).astype('u1'))
np.save('scan', (x + 8 * y + 64 * z).astype('i2'))
)");
    }

    void aFileOfLabelsIsResampledAsLabelsAlsoFromAWorkspace() {
        Driver driver;
        driver.drop({"scan.npy"});
        QCOMPARE(driver.item().original->kind, ValueKind::Quantity);
        driver.drop({"organs.npy"});
        QCOMPARE(driver.item().original->kind, ValueKind::Labels);
        driver.bench.stacks.add(Step::parse("resample:size=16x8x4"));
        writeWorkspace(driver.bench.workspaces.snapshot(), "organs.texelscope");
        Driver reopened;
        reopened.drop({"organs.texelscope"});
        QCOMPARE(reopened.item().original->kind, ValueKind::Labels);
        verifyResampledAsLabels(reopened);
    }

    void anOverlaysStyleOverrulesTheGuess() {
        Driver driver;
        driver.drop({"speckles.npy"});
        const int speckles = driver.item().id;
        driver.bench.stacks.add(Step::parse("resample:size=16x8x4"));
        driver.drop({"scan.npy"});
        driver.raise("compare");
        driver.overlay("speckles.npy");
        for (const auto& [style, kind] : {std::pair("Labels", ValueKind::Labels),
                                          {"Values", ValueKind::Quantity},
                                          {"Outlines", ValueKind::Labels}}) {
            driver.pick("Style of the layer", style);
            QCOMPARE(driver.bench.document.find(speckles)->original->kind, kind);
        }
        driver.bench.loader.show(speckles);
        verifyResampledAsLabels(driver);
    }

    /// No neighbours are equal, and one texel in 512 has the highest label.
    void whatAReaderCallsLabelsIsFirstShownAsLabels() {
        Values values(512);
        for (std::size_t index = 0; index < values.size(); ++index)
            values[index] = 1.0 + static_cast<double>(index % 2);
        values[0] = 0;
        values[5] = 9;
        Dataset dataset = datasetOf({{32, 16, 1}, 1, ScalarType::UInt8}, values);
        dataset.name = "stated";
        dataset.kind = ValueKind::Labels;
        Driver driver;
        Item item = driver.engine.call(std::bind_front(withInitialLook, itemOf({}, {}, {}, dataset), true));
        const int id = driver.bench.document.add(std::move(item));
        driver.bench.loader.show(id);
        driver.settle();
        QCOMPARE(driver.item().view.tone().range, (ValueRange{0, 9}));
        QCOMPARE(driver.colourOf({0, 0, 0}), QColor(Qt::black));
        QVERIFY(std::abs(driver.colourOf({2, 5, 0}).hue() - driver.colourOf({3, 5, 0}).hue()) > 30);

        driver.drop({"scan.npy"});
        driver.raise("compare");
        driver.overlay("stated");
        QCOMPARE(driver.item().view.layers.at(0).style, Layer::Style::Labels);
    }
};

const bool labellingTestRegistered = registerTest<LabellingTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "LabellingTest.moc"
