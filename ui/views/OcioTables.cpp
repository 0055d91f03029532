#include "ui/views/OcioTables.h"

namespace texelscope {

OcioTables::OcioTables(const OcioShader& shader) {
    for (const auto& [sampler, sides, channels, interpolates, values] : shader.tables) {
        constexpr std::array targets{QOpenGLTexture::Target3D, QOpenGLTexture::Target2D,
                                     QOpenGLTexture::Target1D};
        m_samplers.push_back(sampler);
        QOpenGLTexture& texture = m_textures.emplace_back(targets.at(std::ranges::count(sides, 0)));
        const QOpenGLTexture::PixelFormat order = channels == 1 ? QOpenGLTexture::Red : QOpenGLTexture::RGB;
        const QOpenGLTexture::Filter filter = interpolates ? QOpenGLTexture::Linear : QOpenGLTexture::Nearest;
        texture.setFormat(channels == 1 ? QOpenGLTexture::R32F : QOpenGLTexture::RGB32F);
        texture.setSize(sides[0], std::max(sides[1], 1), std::max(sides[2], 1));
        texture.allocateStorage(order, QOpenGLTexture::Float32);
        texture.setData(order, QOpenGLTexture::Float32, values.data());
        texture.setMinMagFilters(filter, filter);
        texture.setWrapMode(QOpenGLTexture::ClampToEdge);
    }
}

void OcioTables::bindTo(QOpenGLShaderProgram& program) {
    constexpr int firstUnit = 4;
    for (int index = 0; index < std::ssize(m_textures); ++index) {
        m_textures[index].bind(firstUnit + index, QOpenGLTexture::ResetTextureUnit);
        program.setUniformValue(m_samplers[index].c_str(), firstUnit + index);
    }
}

}  // namespace texelscope
