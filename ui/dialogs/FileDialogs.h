#pragma once

#include "core/view/export/Export.h"
#include "ui/session/Workbench.h"

#include <QWidget>

// The dialogs that ask for files and folders. Each returns at once, and acts when the user accepts it.

namespace texelscope {

void askForFiles(Workbench& bench, QWidget* parent);
void askForFolder(Workbench& bench, QWidget* parent);
void askForTextureFolder(Workbench& bench, QWidget* parent);
void askForFrames(Workbench& bench, QWidget* parent);
void askForRawFile(Workbench& bench, QWidget* parent);
/// Asks for a kernel's file, starting in the folder of the installed examples.
void askForKernel(Workbench& bench, QWidget* parent);

/// Asks for a .cube file, and adds the step that applies it.
void askForColourTable(Workbench& bench, QWidget* parent);

/// Offers the formats that can hold an item, or its error map.
void askWhereToExport(Workbench& bench, QWidget* parent, const Item& exported,
                      ExportSubject subject = ExportSubject::Result);

/// Asks where to save a file of one kind, and suggests `stem` as its name.
void askForFileToSave(Workbench& bench, QWidget* parent, const QString& title, const QString& stem,
                      const QString& extension,
                      const std::function<void(const std::filesystem::path&)>& save);
/// Calls `then` once the workspace has been saved.
void askWhereToSaveWorkspace(Workbench& bench, QWidget* parent, const std::function<void()>& then);
/// Asks for the new location of a workspace's file or folder that is missing.
void askToLocate(Workbench& bench, QWidget* parent, const std::filesystem::path& wanted);

/// A folder of the manual or the examples, which lie beside the program.
QString installedDocs(const QString& folder);

}  // namespace texelscope
