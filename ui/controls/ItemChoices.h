#pragma once

#include <QComboBox>

#include <functional>

namespace texelscope {

/// Makes a box offer open items, of which there may be very many. Each id becomes a choice's data, and
/// `textOf` is asked only for the choices in sight. Returns whether the ids differ from those that the box
/// had.
bool setItemChoices(QComboBox& box, const std::vector<int>& ids, const std::function<QString(int)>& textOf);

}  // namespace texelscope
