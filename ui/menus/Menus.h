#pragma once

#include "ui/menus/Actions.h"

// The menus that change what is on screen. Each adds itself, and its tools, after those before it.

namespace texelscope {

void addViewMenu(Actions& actions, Workbench& bench, ViewArea& views);
void addColourMenu(Actions& actions, Workbench& bench);
void addGoMenu(Actions& actions, Workbench& bench, ViewArea& views);
FilterActions addFilterMenu(Actions& actions, Workbench& bench, QWidget& window);

}  // namespace texelscope
