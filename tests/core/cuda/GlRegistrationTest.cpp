#include "core/cuda/drawing/GlRegistration.h"

#include <QOffscreenSurface>
#include <QOpenGLExtraFunctions>

#include "tests/support/Fixtures.h"

namespace texelscope::test {

class GlRegistrationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cudaReadsEachFaceAndMipThatOpenGlWasGiven() {
        QOffscreenSurface surface;
        surface.create();
        QOpenGLContext context;
        QVERIFY(context.create() && context.makeCurrent(&surface));
        QOpenGLExtraFunctions& gl = *context.extraFunctions();
        if (!QByteArray(reinterpret_cast<const char*>(gl.glGetString(GL_VENDOR))).contains("NVIDIA")) {
            QVERIFY2(qEnvironmentVariable("TEXELSCOPE_REQUIRE_GPU") != "1", "OpenGL is not on the GPU.");
            QSKIP("OpenGL is not on the GPU.");
        }

        const Layout layout{{{8, 8, 1}, 1, ScalarType::Float32}, 1, 1, 6, 4};
        const auto texelsOf = [&](const Subresource& image) {
            std::vector<float> texels(layout.imageAt(image.level).size.product());
            std::iota(texels.begin(), texels.end(),
                      static_cast<float>((1000 * image.face) + (100 * image.level)));
            return texels;
        };
        GLuint name = 0;
        gl.glGenTextures(1, &name);
        gl.glBindTexture(GL_TEXTURE_CUBE_MAP, name);
        for (const Subresource& image : layout.subresources())
            gl.glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + image.face, static_cast<int>(image.level),
                            GL_R32F, 8 >> image.level, 8 >> image.level, 0, GL_RED, GL_FLOAT,
                            texelsOf(image).data());

        const cuda::Device device(0, std::make_shared<Ledger>());
        const cuda::Stream stream(device);
        const cuda::GlRegistration texture(device, name, GlKind::Cube);
        const cuda::GlMapping mapping({texture.get()}, stream);
        for (const Subresource& image : layout.subresources()) {
            const std::size_t side = 8U >> image.level;
            std::vector<float> read(side * side);
            QCOMPARE(cudaMemcpy2DFromArrayAsync(read.data(), side * sizeof(float),
                                                cuda::GlMapping::array(texture, static_cast<int>(image.face),
                                                                       static_cast<int>(image.level)),
                                                0, 0, side * sizeof(float), side, cudaMemcpyDeviceToHost,
                                                stream.get()),
                     cudaSuccess);
            stream.synchronise();
            QCOMPARE(read, texelsOf(image));
        }
    }
};

const bool glRegistrationTestRegistered = registerTest<GlRegistrationTest>(Runs::OnGpu);

}  // namespace texelscope::test

#include "GlRegistrationTest.moc"
