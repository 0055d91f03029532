#include "core/data/sources/Channels.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {

class ChannelsTest : public QObject {
    Q_OBJECT

    using Channels = std::vector<int>;

    static Dataset render() {
        Dataset dataset = datasetOf({{2, 1, 1}, 9, ScalarType::Float32}, ramp(18));
        dataset.channelNames = {"R", "G", "B", "A", "diffuse.R", "diffuse.G", "diffuse.B", "flux", "488"};
        dataset.isColour = true;
        dataset.encoding = {.linearLight = true, .premultiplied = true};
        return dataset;
    }

private Q_SLOTS:
    void aListHoldsIndicesNamesGroupsAndLayers() {
        for (const auto& [list, channels] : {std::pair("2,1,0", Channels{2, 1, 0}),
                                             {"2x1x0", {2, 1, 0}},
                                             {"BxR", {2, 0}},
                                             {"flux", {7}},
                                             {"488, 0", {8, 0}},
                                             {"RGBA", {0, 1, 2, 3}},
                                             {"RGB", {0, 1, 2}},
                                             {"diffuse.RGB,A", {4, 5, 6, 3}},
                                             {"diffuse", {4, 5, 6}}})
            QCOMPARE(channelsNamed(render(), list), channels);
        for (const char* list : {"9", "-1", "0,,1", "2x", "DAPI"})
            VERIFY_CONTAINS(errorFrom([&] { channelsNamed(render(), list); }), "choose from: R, G, B");
        QVERIFY(!errorFrom([] { channelsNamed(render(), ""); }).isEmpty());
    }

    void pickedChannelsKeepTheirValuesAndNames() {
        const Dataset part = withChannels(render(), {8, 1});
        QCOMPARE(valuesOf(part), (Values{8, 1, 17, 10}));
        QCOMPARE(part.channelNames, (std::vector<std::string>{"488", "G"}));
    }

    void onlyAWholeColourStaysAPicture() {
        const Dataset colour = withChannels(render(), {4, 5, 6});
        QVERIFY(colour.isColour && colour.encoding.linearLight && !colour.encoding.premultiplied);
        QVERIFY(withChannels(render(), {0, 1, 2, 3}).encoding.premultiplied);
        const Dataset flux = withChannels(render(), {7});
        QVERIFY(!flux.isColour && !flux.encoding.linearLight);
    }
};

const bool channelsTestRegistered = registerTest<ChannelsTest>(Runs::Once);

}  // namespace texelscope::test

#include "ChannelsTest.moc"
