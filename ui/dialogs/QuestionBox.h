#pragma once

#include "ui/document/Messages.h"

#include <QWidget>

namespace texelscope {

/// Returns at once, and acts on the answer when there is one.
void showQuestion(const Question& question, QWidget* parent);

}  // namespace texelscope
