#include "core/io/Save.h"
#include "tests/support/Textures.h"

#include <fmt/ranges.h>

namespace texelscope::test {
namespace {

QString convertPicture(const Dataset& dataset, const std::string& to, SaveOptions options = {}) {
    options.replace = true;
    return QString::fromStdString(fmt::format("{}", fmt::join(textsOf(save(dataset, to, options)), "\n")));
}

Dataset oneTexelPicture(ScalarType type, const std::vector<std::string>& names, const Values& texel) {
    Dataset picture = datasetOf({{1, 1, 1}, std::ssize(texel), type}, texel);
    picture.channelNames = names;
    picture.isColour = true;
    picture.encoding = {.normalised = !isFloat(type), .linearLight = isFloat(type)};
    return picture;
}

}  // namespace

class PictureWritingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyOrientationIsWrittenAsPillowShowsIt() {
        python(R"(
from PIL import Image, ImageOps
for number in range(1, 9):
    exif = Image.Exif(); exif[274] = number
    Image.fromarray(np.arange(105, dtype='u1').reshape(5, 7, 3)).save(f'{number}.png', exif=exif)
    np.save(str(number), ImageOps.exif_transpose(Image.open(f'{number}.png')))
)");
        for (int number = 1; number <= 8; ++number) {
            const Dataset turned = opened(fmt::format("{}.png", number));
            const Dataset shown = opened(fmt::format("{}.npy", number));
            // KTX 2 keeps a mirroring as a key, which DDS then applies.
            convertPicture(turned, "between.ktx2");
            for (const auto& [from, to] :
                 {std::pair(turned, "out.png"), {turned, "out.exr"}, {opened("between.ktx2"), "out.dds"}}) {
                convertPicture(from, to, {.keepValues = true});
                QCOMPARE(opened(to).layout.image.size, shown.layout.image.size);
                QCOMPARE(valuesOf(opened(to)), valuesOf(shown));
            }
        }
    }

    void pngKeepsItsChunks() {
        python(R"(
from PIL import Image, ImageCms, PngImagePlugin
chunks = PngImagePlugin.PngInfo(); chunks.add(b'sRGB', b'\2'); chunks.add(b'gAMA', (45455).to_bytes(4, 'big')); chunks.add_itxt('Title', 'Grüße')
Image.new('RGB', (2, 2)).save('tagged.png', pnginfo=chunks, dpi=(300, 300))
Image.new('RGB', (2, 2)).save('profile.jpg', icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile('sRGB')).tobytes())
)");
        QCOMPARE(convertPicture(opened("tagged.png"), "copy.png"), "");
        QCOMPARE(convertPicture(opened("profile.jpg"), "profile.png"), "");
        QCOMPARE(python(R"(
from PIL import Image
print(Image.open('copy.png').info == Image.open('tagged.png').info, Image.open('profile.png').info['icc_profile'] == Image.open('profile.jpg').info['icc_profile'])
)"),
                 "True True");
        VERIFY_CONTAINS(convertPicture(opened("profile.jpg"), "profile.dds"), "ICC profile");
    }

    void theSrgbFlagGoesThroughEveryFormatThatHasOne() {
        std::string from = "tagged.png";
        for (const char* to : {"flag.ktx2", "flag.dds", "flag.png"}) {
            convertPicture(opened(std::exchange(from, to)), to);
            QVERIFY2(opened(to).encoding.srgb, to);
        }
        VERIFY_CONTAINS(convertPicture(opened(from), "flag.exr", {.keepValues = true}), "sRGB flag");
        VERIFY_CONTAINS(convertPicture(opened(from), "flag.nrrd"), "sRGB flag");
    }

    void alphasKindIsKeptChangedOrNamed() {
        Dataset multiplied = oneTexelPicture(ScalarType::UInt8, {"R", "G", "B", "A"}, {51, 17, 0, 51});
        multiplied.encoding.premultiplied = true;
        for (const char* name : {"alpha.dds", "alpha.ktx2"}) {
            QCOMPARE(convertPicture(multiplied, name), "");
            QVERIFY(opened(name).encoding.premultiplied);
        }
        convertPicture(multiplied, "alpha.png");
        QCOMPARE(valuesOf(opened("alpha.png")), (Values{255, 85, 0, 51}));
        VERIFY_CONTAINS(convertPicture(multiplied, "alpha.png", {.keepValues = true}), "premultiplied");
        QCOMPARE(valuesOf(opened("alpha.png")), valuesOf(multiplied));

        // A float texture's alpha is often no coverage at all, so its numbers stay.
        const Dataset floats = oneTexelPicture(ScalarType::Float32, {"R", "G", "B", "A"}, {2, 1, 0, 0.25});
        VERIFY_CONTAINS(convertPicture(floats, "alpha.exr"), "straight");
        QCOMPARE(valuesOf(opened("alpha.exr")), valuesOf(floats));
    }

    void onlyAlphaBecomesAPngsAlpha() {
        convertPicture(oneTexelPicture(ScalarType::UInt8, {"R", "G"}, {1, 2}), "two.png");
        QCOMPARE(valuesOf(opened("two.png")), (Values{1, 2, 0}));
        const Dataset withDepth = oneTexelPicture(ScalarType::UInt8, {"R", "G", "B", "Z"}, {1, 2, 3, 4});
        VERIFY_CONTAINS(convertPicture(withDepth, "depth.png"), "Z was left out");
        QCOMPARE(valuesOf(opened("depth.png")), (Values{1, 2, 3}));
        VERIFY_CONTAINS(convertPicture(withDepth, "depth.ktx2"), "names");
    }

    /// The matrix from ACES to Rec. 709 is published with the ACES transforms.
    void aPictureInOtherPrimariesKeepsItsLookInPng() {
        Dataset aces = oneTexelPicture(ScalarType::Float32, {"R", "G", "B"}, {0.3, 0.2, 0.1});
        aces.encoding.primaries = {0.7347F, 0.2653F, 0, 1, 0.0001F, -0.077F, 0.32168F, 0.33767F};
        convertPicture(aces, "aces.png", {.type = ScalarType::UInt16});
        Values expected;
        for (const Real3& row : {Real3{2.52169, -1.13413, -0.38756},
                                 {-0.27648, 1.37272, -0.09624},
                                 {-0.01538, -0.15298, 1.16835}})
            expected.push_back(65535 * srgbEncoded(row.dot({0.3, 0.2, 0.1})));
        QVERIFY(largestDifference(valuesOf(opened("aces.png")), expected) < 5);
    }
};

const bool pictureWritingTestRegistered = registerTest<PictureWritingTest>(Runs::Once);

}  // namespace texelscope::test

#include "PictureWritingTest.moc"
