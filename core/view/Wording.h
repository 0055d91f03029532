#pragma once

#include "core/data/Number.h"
#include "core/kernels/drawing/Span.h"

#include <QString>

#include <filesystem>

namespace texelscope {

QString qt(std::string_view utf8);
QString qtPath(const std::filesystem::path& path);
std::filesystem::path stdPath(const QString& path);

/// What to tell the user of a failure.
QString textOf(const std::exception_ptr& failure);

/// A tooltip that shows `text` as it is, whatever markup it looks like.
QString plainTip(const QString& text);

/// Escapes text for a menu or a button, where an ampersand would mark a shortcut.
QString plainCaption(QString text);

/// Escapes text for a window's title, where [*] would stand for the mark of unsaved changes.
QString plainTitle(QString text);

QString capitalised(const QString& text);

/// The modes of the 3D view and of the slices, in the order of a list, and what they are called there.
inline constexpr std::array volumeModes{RenderMode::Composite, RenderMode::Surface, RenderMode::Maximum,
                                        RenderMode::Minimum,   RenderMode::Mean,    RenderMode::Slice};
inline constexpr std::array slabModes{RenderMode::Slice, RenderMode::Maximum, RenderMode::Minimum,
                                      RenderMode::Mean};
QString renderModeTitle(RenderMode mode);
QString slabTitle(RenderMode mode);

/// A duration as text, such as "0.4 ms", "12 ms" or "1.5 s".
QString durationText(double milliseconds);
/// A fraction as a percentage, rounded down so that 100% means all.
QString percentText(double fraction);
/// A note for statistics that cover only a fraction of the texels. A fraction of 0 means that they come from
/// a sample.
QString coverageText(double fraction);

/// An area or a volume and its unit of length, in a larger metric unit if it would otherwise pass a million.
std::pair<double, std::string> inFittingUnit(double volume, std::string unit, int dimensions);

/// A unit as it is printed, with its powers raised: "m s-1" becomes "m s⁻¹", and "degC" "°C".
QString unitText(std::string_view unit);
/// A whole number in superscripts.
QString raisedDigits(QString number);

/// A value with as many digits as tell it apart within a range of `width`.
QString textWithin(double value, double width);

}  // namespace texelscope
