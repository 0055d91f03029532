#pragma once

#include "core/engine/Engine.h"

namespace texelscope {

/// Measures the wall time from two pictures in the back end's memory until the mean of FLIP is on the host.
std::vector<double> timeFlip(Engine& engine, const SharedNode& test, const SharedNode& reference, int runs);

/// Times the drawing of each picture of a movie of 1920 × 1080 with annotations, until it is ready for the
/// encoder.
std::vector<double> timeMoviePictures(Engine& engine, const std::string& file, std::string_view kind,
                                      int runs);

}  // namespace texelscope
