#pragma once

#include "core/engine/memory/MemoryBudget.h"
#include "core/engine/memory/Residency.h"
#include "core/engine/sampling/HardwareRules.h"

namespace texelscope {

struct HardwareSample {
    /// The sampled value of each channel. Elements have been through the dataset's rescale.
    std::vector<Number> values;
    HardwarePlan plan;
};

/// Samples images with the real texture unit. The sampler keeps the textures of its last request, so that
/// moving the cursor costs one fetch.
class HardwareSampler {
public:
    HardwareSampler(Backend& backend, Residency& residency, const MemoryBudget& budget)
        : m_backend(&backend), m_residency(&residency), m_budget(&budget) {}

    /// Takes one sample. Throws Error on a back end without a texture unit.
    HardwareSample sample(const ImageRequest& request, const SamplerState& asked, const Lookup& lookup,
                          const Task& task);

    void release() {
        m_textures.clear();
        m_first = {};
    }

private:
    std::unique_ptr<TextureUnit> build(const ImageRequest& first, const TextureSpec& spec,
                                       std::int64_t firstChannel, const Task& task);

    Backend* m_backend;
    Residency* m_residency;
    const MemoryBudget* m_budget;
    ImageRequest m_first;
    TextureSpec m_spec;
    /// One texture for every four channels.
    std::vector<std::unique_ptr<TextureUnit>> m_textures;
};

}  // namespace texelscope
