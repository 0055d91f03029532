#pragma once

#include "core/engine/Engine.h"
#include "core/view/figures/Drawing.h"
#include "core/view/figures/FigureStyle.h"
#include "core/view/pictures/Shot.h"

namespace texelscope {

/// Lays out some shots as a figure for print, each cropped to its data. Must not be called on the worker
/// thread. Throws Error if the figure is too narrow for its labels, or has too many pixels.
Drawing figureOf(std::span<const Shot> shots, const FigureStyle& style, Engine& engine, const Task& task);

/// The title that a figure has unless its style gives one. Several items have none, since each has a heading.
QString usualTitleOf(std::span<const Shot> shots);

}  // namespace texelscope
