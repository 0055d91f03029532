#pragma once

#include "core/base/Task.h"
#include "core/io/text/Json.h"

#include <fmt/format.h>

#include <span>
#include <thread>

namespace texelscope {

using Table = std::vector<std::vector<std::string>>;

void printJson(const Json& object);

/// Prints rows with their columns aligned. Control characters become spaces, as in all text that is printed
/// for people.
void printTable(const Table& rows);
void printHeading(std::string_view heading);

void printWarning(std::string_view warning);
void printError(std::string_view message);
/// The message that tells the user of a failure.
std::string messageOf(const std::exception& error);

/// Shows a task's progress on standard error, if that is a terminal and the task takes a while.
class ProgressBar {
public:
    explicit ProgressBar(std::string label);

    const Task& task() const { return m_task; }

private:
    Task m_task;
    std::jthread m_painter;
};

}  // namespace texelscope
