#include "tests/support/Commands.h"
#include <QJsonArray>

namespace texelscope::test {

class TextureCommandsTest : public QObject {
    Q_OBJECT

    /// Each file's name with its alpha and the kinds of its findings.
    static QStringList findingsIn(const Outcome& outcome) {
        QStringList lines;
        for (const auto& entry : QJsonDocument::fromJson(outcome.out.toUtf8())["files"].toArray()) {
            const QJsonObject file = entry.toObject();
            QStringList words{file["file"].toString().section('/', -1), file["alpha"].toString("error")};
            for (const auto& finding : file["findings"].toArray())
                words << finding.toObject()["kind"].toString();
            lines << words.join(' ');
        }
        return lines;
    }

private Q_SLOTS:
    void initTestCase() {
        python(R"(
import os
from PIL import Image, PngImagePlugin
os.makedirs('assets/props/.cache'); os.mkdir('empty')
y, x = np.indices((40, 52)); rgb = np.dstack([x * 4, x * 2 + y * 3, 200 - y * 4]).astype('u1')
def png(name, texels, **options): Image.fromarray(np.round(texels).astype('u1')).save(name, **options)
png('wall.png', rgb); png('assets/wall.png', rgb); png('assets/props/copy.tga', rgb); png('assets/props/.cache/hidden.png', rgb)
for name, alpha in ('opaque', 255 + 0 * x), ('fence', 255 * (x % 8 < 4)), ('glass', x * 4): png(f'assets/{name}.png', np.dstack([rgb, alpha]))
png('assets/flat.png', rgb * 0 + 70); open('assets/notes.txt', 'w').write('not a texture')
normals = np.dstack([np.sin(x) / 2, np.sin(y) / 2, 1 + 0 * x]); normals /= np.linalg.norm(normals, axis=2, keepdims=True)
srgb = PngImagePlugin.PngInfo(); srgb.add(b'sRGB', b'\0')
png('assets/bumps.png', 127.5 + 127.5 * normals); png('assets/short.png', 127.5 + 90 * normals); png('assets/tagged.png', 127.5 + 127.5 * normals[::-1], pnginfo=srgb)
light = (rgb / 9).astype('<f4'); light[3, 4] = np.nan; open('assets/sky.pfm', 'wb').write(b'PF\n52 40\n-1\n' + light.tobytes())
)");
    }

    void pillowReadsWhatTheStepShows() {
        for (const QString format : {"bc1", "bc3", "bc5", "bc7"}) {
            QCOMPARE(texelscope(QString("convert assets/glass.png %1.dds --encode %1 --as data").arg(format))
                         .status,
                     0);
            QCOMPARE(
                texelscope(QString("filter assets/glass.png %1.npy compress:format=%1").arg(format)).status,
                0);
        }
        QCOMPARE(python(R"(
from PIL import Image
for name in 'bc1', 'bc3', 'bc5', 'bc7':
    shown = np.load(name + '.npy').astype(int); print(abs(np.array(Image.open(name + '.dds'))[..., :shown.shape[2]] - shown).max() <= (name != 'bc7'), end=' ')
)")
                     .trimmed(),
                 "True True True True");
    }

    void convertMakesMipsAndSaysWhatItWrote() {
        const QJsonObject written = jsonFrom("convert wall.png wall.ktx2 --encode astc6x6 --mips");
        QCOMPARE(written["texel_format"].toString(), "ASTC_6x6_SRGB");
        const QJsonObject facts = jsonFrom("info wall.ktx2");
        QCOMPARE(facts["levels"].toInt(), 6);
        QCOMPARE(facts["bytes"].toInt(), 16 * ((9 * 7) + (5 * 4) + (3 * 2) + 3));
        QCOMPARE(jsonFrom("info wall.png")["bytes"].toInt(), 4 * 52 * 40);
        const QJsonObject normals = jsonFrom("convert assets/bumps.png bumps.dds --encode bc7 --mips");
        QCOMPARE(normals["texel_format"].toString(), "BC7_UNORM");
        VERIFY_CONTAINS(normals["warnings"][0].toString(), "normal map");
        VERIFY_CONTAINS(texelscope("convert assets/sky.pfm sky.dds --encode bc1").errors, "above 1");
    }

    void whatCannotBeEncodedIsRefused() {
        VERIFY_CONTAINS(refusalOf("convert wall.png out.png --encode bc7"), ".dds or .ktx2");
        VERIFY_CONTAINS(refusalOf("convert wall.png out.dds --encode bc9"), "bc6h");
        VERIFY_CONTAINS(refusalOf("convert wall.png out.dds --quality best"), "--encode");
        VERIFY_CONTAINS(refusalOf("convert wall.png out.dds --mips --as normals --channels R"),
                        "normals need");
        QVERIFY(!QFile::exists("out.dds"));
    }

    void theAuditFindsEachMistakeAndNoOther() {
        for (const QString line : {"good.ktx2 --mips --encode bc7", "bare.dds --encode bc1"})
            QCOMPARE(texelscope("convert wall.png assets/" + line).status, 0);
        const Outcome outcome = texelscope("audit assets --json");
        QCOMPARE(outcome.status, 1);
        QCOMPARE(findingsIn(outcome),
                 QStringList({"bare.dds none missing_mips", "bumps.png none", "fence.png binary",
                              "flat.png none flat_colour", "glass.png blended", "good.ktx2 none",
                              "opaque.png unused unused_alpha", "short.png none normals_not_unit_length",
                              "sky.pfm none nan", "tagged.png none normals_marked_srgb",
                              "wall.png none duplicate", "copy.tga none duplicate"}));
        QCOMPARE(texelscope("audit assets/good.ktx2 assets/fence.png assets/good.ktx2").status, 0);
    }

    void aBadFileDoesNotStopTheAudit() {
        writeFile("cut.png", readFile("wall.png").substr(0, 100));
        const Outcome outcome = texelscope("audit cut.png wall.png --json");
        QCOMPARE(outcome.status, 2);
        QCOMPARE(findingsIn(outcome), QStringList({"cut.png error", "wall.png none"}));
        VERIFY_CONTAINS(refusalOf("audit empty"), "no textures");
    }
};

const bool textureCommandsTestRegistered = registerTest<TextureCommandsTest>(Runs::OnEachBackend);

}  // namespace texelscope::test

#include "TextureCommandsTest.moc"
