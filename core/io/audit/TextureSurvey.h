#pragma once

#include "core/data/ChannelGroups.h"

namespace texelscope {

/// Sums over texels that are taken for normals.
struct NormalSums {
    void add(const Vector3<float>& normal, bool hasZ);
    /// Whether the vectors lean evenly around +z, with x and y independent, as no photograph's colours do.
    bool leanAroundZ() const;

    double count = 0;
    Real3 sums;
    double xx = 0;
    double xy = 0;
    double yy = 0;
    double facingAway = 0;
    /// The sum of how far each length is from 1. Without z, only what exceeds 1 counts.
    double lengthErrors = 0;
};

/// What all the texels of a texture have in them. Values are fractions of the type's white.
struct TextureSurvey {
    /// Reads the first level of each image, and for floats the others too.
    TextureSurvey(const Dataset& dataset, const Task& task);

    bool hasNegatives() const;
    /// The sums of the texels as normals, from −1 to 1 if they are signed and else from 0 to 1.
    const NormalSums& normals() const { return hasNegatives() ? m_signedNormals : m_biasedNormals; }
    /// Whether the texture is a map of normals in tangent space, by its name or else by its texels.
    bool holdsNormals() const;

    ChannelGroup channels;
    /// The range of each channel's finite values.
    std::vector<ValueRange> ranges;
    std::int64_t nonFinite = 0;
    /// Whether any alpha is neither clear nor opaque, beyond what compression may have changed.
    bool hasBlendedAlpha = false;
    /// The lowest alpha that counts as opaque.
    double opaque = 1;
    /// A hash of the layout and of the first level's texels.
    std::string digest;

private:
    void addRow(std::span<const float> values);

    bool m_isNamedNormals;
    bool m_maySigned;
    NormalSums m_signedNormals;
    NormalSums m_biasedNormals;
};

}  // namespace texelscope
