#pragma once

#include "core/engine/Engine.h"
#include <QStringList>

// Timings of the real window, at 1366 × 768, from one new picture reaching the screen to the next.

namespace texelscope {

/// Times orbiting with the 3D view alone, whose camera moves 125 times a second, as a mouse would move it.
/// `labels` names a file that is laid over the volume, or is empty.
std::vector<double> timeOrbit(Engine& engine, const std::string& path, RenderMode mode,
                              const std::string& labels, int runs);

/// Times playback with all four panes as they first appear, as fast as it goes with no frame left out. Throws
/// Error if a GPU's budget has let frames stay on it. Unless it `paints`, a frame counts once the textures of
/// all panes hold it.
std::vector<double> timePlaying(Engine& engine, const std::string& path, bool paints, int runs);

/// Times dragging the level of a threshold between a Gaussian and labelling, 125 times a second, to and fro
/// by `reach`. A picture counts once both the slices and the table of objects are new.
std::vector<double> timeLevelDrag(Engine& engine, const std::string& path, double level, double reach,
                                  int runs);

/// Times each move of a brush on an image of labels, until the window has swapped in the slice with it. The
/// next move follows at once, while the other panes and the table of objects are still catching up.
std::vector<double> timeStrokes(Engine& engine, const std::string& path, double diameter, bool isRound,
                                int runs);

/// Times one pane painted again and again with nothing new in it: what the display alone allows.
std::vector<double> timeSwaps(Engine& engine, const std::string& path, int runs);

/// The longest that the GUI thread has left its event loop while a file was opened and measured, and then
/// while it was filtered.
std::vector<double> timeStalls(Engine& engine, const std::string& path, const Step& step);

/// Times a file of many datasets: the milliseconds until the window is quiet again, and the longest that it
/// has left its event loop meanwhile. One such pair each for opening the file, moving the crosshair, showing
/// another item, saving a workspace, opening that, closing all, and undoing that.
std::vector<double> timeManyItems(Engine& engine, const std::string& path);

/// Times a folder of textures: the milliseconds until the first screen is painted with all its thumbnails and
/// facts, those until every file is checked, and then the peak resident mebibytes.
std::vector<double> timeBrowsing(Engine& engine, const std::string& folder);

/// Measures the time from each call of `show` by a program, which prints the steady clock's seconds before
/// it, until the window has swapped in a slice of that array.
std::vector<double> timeFollowing(Engine& engine, const std::string& path, const QStringList& program,
                                  int runs);

}  // namespace texelscope
