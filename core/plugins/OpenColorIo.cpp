#include "core/scene/looks/ColourManager.h"
#include <OpenColorIO/OpenColorIO.h>
#include <algorithm>

namespace texelscope {
namespace {

namespace ocio = OCIO_NAMESPACE;

class Processed final : public OcioTransform {
public:
    explicit Processed(ocio::ConstProcessorRcPtr processor)
        : m_processor(std::move(processor)),
          m_onHost(m_processor->getOptimizedCPUProcessor(ocio::OPTIMIZATION_LOSSLESS)) {}

    void apply(std::array<float, 3>& colour) const override { m_onHost->applyRGB(colour.data()); }

    OcioShader shader() const override {
        ocio::GpuShaderDescRcPtr made = ocio::GpuShaderDesc::CreateShaderDesc();
        // What the library writes for this version is GLSL 3.30 too.
        made->setLanguage(ocio::GPU_LANGUAGE_GLSL_4_0);
        made->setFunctionName("throughOcio");
        // Dynamic properties would need uniforms.
        const auto flags =
            static_cast<ocio::OptimizationFlags>(  // NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange):
                                                   // they are bits.
                ocio::OPTIMIZATION_LOSSLESS | ocio::OPTIMIZATION_NO_DYNAMIC_PROPERTIES);

        m_processor->getOptimizedGPUProcessor(flags)->extractGpuShaderInfo(made);
        OcioShader shader{made->getShaderText()};
        const char* name = nullptr;
        const char* sampler = nullptr;
        const float* values = nullptr;
        ocio::Interpolation interpolation = ocio::INTERP_LINEAR;
        const auto add = [&](const std::array<unsigned, 3>& sides, int channels) {
            std::size_t count = channels;
            for (const unsigned side : sides) count *= std::max(side, 1U);
            shader.tables.push_back(
                {sampler,
                 {static_cast<int>(sides[0]), static_cast<int>(sides[1]), static_cast<int>(sides[2])},
                 channels,
                 interpolation != ocio::INTERP_NEAREST,
                 {values, values + count}});
        };
        for (unsigned index = 0, side = 0; index < made->getNum3DTextures(); ++index) {
            made->get3DTexture(index, name, sampler, side, interpolation);
            made->get3DTextureValues(index, values);
            add({side, side, side}, 3);
        }
        for (unsigned index = 0, width = 0, height = 0; index < made->getNumTextures(); ++index) {
            auto type = ocio::GpuShaderDesc::TEXTURE_RGB_CHANNEL;
            made->getTexture(index, name, sampler, width, height, type, interpolation);
            made->getTextureValues(index, values);
            const bool isLine =
                shader.source.find(std::string("sampler1D ") + sampler + ';') != std::string::npos;
            add({width, isLine ? 0 : height, 0}, type == ocio::GpuShaderDesc::TEXTURE_RED_CHANNEL ? 1 : 3);
        }
        return shader;
    }

private:
    ocio::ConstProcessorRcPtr m_processor;
    ocio::ConstCPUProcessorRcPtr m_onHost;
};

void appendBuiltIn(ocio::GroupTransform& group, const char* style,
                   ocio::TransformDirection direction = ocio::TRANSFORM_DIR_FORWARD) {
    const ocio::BuiltinTransformRcPtr transform = ocio::BuiltinTransform::Create();
    transform->setStyle(style);
    transform->setDirection(direction);
    group.appendTransform(transform);
}

void appendRec709ToAces(ocio::GroupTransform& group) {
    appendBuiltIn(group, "UTILITY - ACES-AP1_to_LINEAR-REC709_BFD", ocio::TRANSFORM_DIR_INVERSE);
    appendBuiltIn(group, "ACEScg_to_ACES2065-1");
}

/// The colour space in which a configuration takes linear Rec. 709, after any transforms that are appended.
std::string entryForRec709(const ocio::Config& config, ocio::GroupTransform& group) {
    for (const char* const name : {"lin_rec709", "lin_srgb", "Linear Rec.709", "Utility - Linear - sRGB"})
        if (config.getColorSpace(name)) return name;
    for (const char* const name : {ocio::ROLE_INTERCHANGE_SCENE, "ACES2065-1", "ACES - ACES2065-1"})
        if (config.getColorSpace(name)) {
            appendRec709ToAces(group);
            return name;
        }
    return ocio::ROLE_SCENE_LINEAR;
}

std::unique_ptr<OcioTransform> transformOfView(const OcioView& view, bool isRec709) {
    const ocio::GroupTransformRcPtr group = ocio::GroupTransform::Create();
    if (view.config.empty()) {
        appendRec709ToAces(*group);
        appendBuiltIn(*group, "ACES-OUTPUT - ACES2065-1_to_CIE-XYZ-D65 - SDR-VIDEO_1.0");
        appendBuiltIn(*group, "DISPLAY - CIE-XYZ-D65_to_sRGB");
        return std::make_unique<Processed>(ocio::Config::CreateRaw()->getProcessor(group));
    }
    const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromFile(view.config.c_str());
    const char* const usual =
        config->getColorSpace(ocio::ROLE_SCENE_LINEAR) ? ocio::ROLE_SCENE_LINEAR : ocio::ROLE_DEFAULT;
    const std::string stated = view.input.empty() ? usual : view.input;
    const ocio::DisplayViewTransformRcPtr toDisplay = ocio::DisplayViewTransform::Create();
    toDisplay->setSrc((isRec709 ? entryForRec709(*config, *group) : stated).c_str());
    toDisplay->setDisplay(view.display.empty() ? config->getDefaultDisplay() : view.display.c_str());
    toDisplay->setView(view.view.empty() ? config->getDefaultView(toDisplay->getDisplay())
                                         : view.view.c_str());
    group->appendTransform(toDisplay);
    return std::make_unique<Processed>(config->getProcessor(group));
}

OcioChoices choicesOfConfig(const std::string& file) {
    const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromFile(file.c_str());
    OcioChoices choices;
    for (int display = 0; display < config->getNumDisplays(); ++display) {
        auto& [name, views] =
            choices.viewsByDisplay.emplace_back(config->getDisplay(display), std::vector<std::string>());
        for (int view = 0; view < config->getNumViews(name.c_str()); ++view)
            views.emplace_back(config->getView(name.c_str(), view));
    }
    for (int space = 0; space < config->getNumColorSpaces(); ++space)
        choices.inputs.emplace_back(config->getColorSpaceNameByIndex(space));
    return choices;
}

}  // namespace

extern "C" const ColourManager texelscopeColourManager{choicesOfConfig, transformOfView};

}  // namespace texelscope
