#pragma once

#include "ui/document/Messages.h"

#include <QWidget>

namespace texelscope {

/// Shows a question and returns at once. The answer is acted on when the user gives it.
void showQuestion(const Question& question, QWidget* parent);

}  // namespace texelscope
