#pragma once

#include "ui/menus/Actions.h"

// The menus that change what is on screen. Each adds itself, and its tools, after those before it.

namespace texelscope {

/// Returns its list of the items that can be overlaid.
QMenu& addViewMenu(Actions& actions, Workbench& bench, ViewArea& views);
void addVolumeMenu(Actions& actions);
void addColourMenu(Actions& actions, Workbench& bench);
void addGoMenu(Actions& actions, Workbench& bench, ViewArea& views);
FilterActions addFilterMenu(Actions& actions, Workbench& bench, QWidget& window);
MeasureActions addToolsMenu(Actions& actions, Workbench& bench, QWidget& window);

}  // namespace texelscope
