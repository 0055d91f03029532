#pragma once

#include "ui/menus/Actions.h"

namespace texelscope {

// These fill the menus. Each adds its tools to the tool bar after those before it.

void addLayouts(Actions& actions, QMenu& menu, Workbench& bench, ViewArea& views);
void addViewMenu(Actions& actions, QMenu& menu, Workbench& bench, ViewArea& views);
void addVolumeMenu(Actions& actions, QMenu& menu);
void addColourMenu(Actions& actions, QMenu& menu, Workbench& bench);
void addGoMenu(Actions& actions, QMenu& menu, Workbench& bench, ViewArea& views);
void addLayerMenu(Actions& actions, QMenu& menu, Workbench& bench, QWidget& window);
FilterActions addFilterMenu(Actions& actions, QMenu& menu, Workbench& bench, QWidget& window);
void addMeasuringTools(Actions& actions, QMenu& menu, Workbench& bench);
/// Returns the bar of the tools' settings.
QWidget* addPaintingTools(Actions& actions, QMenu& menu, Workbench& bench, ViewArea& views);
MeasureActions addMeasuring(Actions& actions, QMenu& menu, Workbench& bench, QWidget& window);

}  // namespace texelscope
