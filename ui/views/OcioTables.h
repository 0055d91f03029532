#pragma once

#include "core/scene/looks/ColourManager.h"
#include <QOpenGLShaderProgram>
#include <QOpenGLTexture>
#include <deque>

namespace texelscope {

/// The textures that a shader of OpenColorIO samples. An OpenGL context must be current whenever it is used,
/// made or destroyed.
class OcioTables {
public:
    explicit OcioTables(const OcioShader& shader);

    /// Binds the textures for a bound program, to units that nothing else uses.
    void bindTo(QOpenGLShaderProgram& program);

private:
    std::vector<std::string> m_samplers;
    std::deque<QOpenGLTexture> m_textures;
};

}  // namespace texelscope
