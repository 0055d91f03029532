#pragma once

#include "core/view/looks/Theme.h"
#include <QIcon>

namespace texelscope {

/// Sets the theme, and the application's palette and style sheet from it.
void applyTheme(Shade shade);

/// An icon that is sharp at any scale, and takes its colour from the current theme.
QIcon icon(const QString& name, QColor Theme::* colour = &Theme::text);

}  // namespace texelscope
