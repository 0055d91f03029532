#include <QOffscreenSurface>
#include <QOpenGLFunctions_3_3_Core>
#include <set>

#include "core/engine/analysis/FittingRange.h"
#include "tests/support/Textures.h"

namespace texelscope::test {

/// OpenGL, which under Xvfb is Mesa, decodes the same random blocks.
class BlockDecoderTest : public QObject {
    Q_OBJECT

    QOffscreenSurface m_surface;
    QOpenGLContext m_context;
    QOpenGLFunctions_3_3_Core m_gl;

    /// In the units of the dataset's type, with as many channels.
    Values decodedByGl(std::uint32_t format, const std::string& blocks, const ImageShape& shape) {
        const Int3 size = shape.size.as<int>();
        m_gl.glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, size.x, size.y, 0,
                                    static_cast<int>(blocks.size()), blocks.data());
        std::vector<float> rgba(4 * shape.size.product());
        m_gl.glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, rgba.data());
        if (m_gl.glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL does not have this format");
        Values values;
        for (std::size_t index = 0; index < rgba.size(); ++index)
            if (std::cmp_less(index % 4, shape.channels))
                values.push_back(rgba[index] * colourRange(shape.type).high);
        return values;
    }

private Q_SLOTS:
    void initTestCase() {
        m_surface.create();
        QVERIFY(m_context.create() && m_context.makeCurrent(&m_surface) && m_gl.initializeOpenGLFunctions());
        if (!QByteArray(reinterpret_cast<const char*>(m_gl.glGetString(GL_VERSION))).contains("Mesa"))
            QSKIP("OpenGL is not Mesa's. Run this under Xvfb.");
    }

    void randomBlocksDecodeAsInMesa_data() {
        QTest::addColumn<int>("format");
        QTest::addColumn<QSize>("block");
        QTest::addColumn<int>("blockBytes");
        QTest::addColumn<double>("tolerance");
        // The formats up to BC5 leave their blends' rounding open, and Mesa cuts sevenths short.
        for (const auto& [name, format, bytes, tolerance] : {std::tuple("BC1 RGB", 0x83f0, 8, 1.0),
                                                             {"BC1 RGBA", 0x83f1, 8, 1},
                                                             {"BC2", 0x83f2, 16, 1},
                                                             {"BC3", 0x83f3, 16, 2},
                                                             {"BC4", 0x8dbb, 8, 2},
                                                             {"BC4 signed", 0x8dbc, 8, 2},
                                                             {"BC5", 0x8dbd, 16, 2},
                                                             {"BC5 signed", 0x8dbe, 16, 2},
                                                             {"BC7", 0x8e8c, 16, 0},
                                                             {"BC6H signed", 0x8e8e, 16, 0},
                                                             {"BC6H", 0x8e8f, 16, 0},
                                                             {"EAC R", 0x9270, 8, 0.01},
                                                             {"EAC R signed", 0x9271, 8, 0.01},
                                                             {"EAC RG", 0x9272, 16, 0.01},
                                                             {"EAC RG signed", 0x9273, 16, 0.01},
                                                             {"ETC2", 0x9274, 8, 0},
                                                             {"ETC2 punch-through", 0x9276, 8, 0},
                                                             {"ETC2 with alpha", 0x9278, 16, 0}})
            QTest::newRow(name) << format << QSize(4, 4) << bytes << tolerance;
        for (int format = 0x93b0; const QSize& block : {QSize(4, 4),
                                                        {5, 4},
                                                        {5, 5},
                                                        {6, 5},
                                                        {6, 6},
                                                        {8, 5},
                                                        {8, 6},
                                                        {8, 8},
                                                        {10, 5},
                                                        {10, 6},
                                                        {10, 8},
                                                        {10, 10},
                                                        {12, 10},
                                                        {12, 12}})
            QTest::addRow("ASTC %dx%d", block.width(), block.height()) << format++ << block << 16 << 1.0;
    }

    void randomBlocksDecodeAsInMesa() {
        QFETCH(const int, format);
        QFETCH(const QSize, block);
        QFETCH(const int, blockBytes);
        QFETCH(const double, tolerance);
        // The last blocks of each row and column are only partly used.
        constexpr std::int64_t side = 48;
        const Index3 size{(side * block.width()) - 1, (side * block.height()) - 2, 1};
        std::string blocks = writeRandomBlocks("blocks.ktx", format, size, side * side * blockBytes);
        // An ASTC block of one colour is illegal without its two reserved bits, but Mesa does not look at
        // them.
        for (std::size_t start = 0; start < blocks.size() && format >= 0x93b0; start += 16)
            if (blocks[start] == '\xfc' && blocks[start + 1] % 2 != 0)
                blocks[start + 1] = static_cast<char>(static_cast<std::uint8_t>(blocks[start + 1]) | 0xcU);
        const std::string file = readFile("blocks.ktx");
        writeFile("blocks.ktx", file.substr(0, file.size() - blocks.size()) + blocks);
        const Dataset dataset = opened("blocks.ktx");
        const Values ours = valuesOf(dataset);
        const double difference = largestDifference(ours, decodedByGl(format, blocks, dataset.layout.image));
        QVERIFY2(difference <= tolerance + 1e-4, qPrintable(QString::number(difference)));
        QVERIFY(std::set(ours.begin(), ours.end()).size() > 200);
    }
};

const bool blockDecoderTestRegistered = registerTest<BlockDecoderTest>(Runs::Once);

}  // namespace texelscope::test

#include "BlockDecoderTest.moc"
