#pragma once

#include "tests/support/Fixtures.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace texelscope::test {

/// The environment of this process, in a German locale. Throws unless that locale is in force, with its
/// decimal comma.
inline QProcessEnvironment withDecimalCommas() {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LOCPATH", QCoreApplication::applicationDirPath() + "/../locales");
    environment.insert("LC_ALL", "de_DE.UTF-8");
    environment.insert("LANGUAGE", "C");  // The system's messages stay in English.
    static const bool isInForce = runProgram("locale", {"decimal_point"}, environment).out == ",\n";
    if (!isInForce) throw std::runtime_error("the locale de_DE.UTF-8 is not in force");
    return environment;
}

/// Runs the program in a locale that has decimal commas, and by default without a display.
inline Outcome texelscope(const QString& line, bool withDisplay = false) {
    QProcessEnvironment environment = withDecimalCommas();
    environment.insert("MALLOC_PERTURB_", "165");  // Using freed memory then shows.
    if (!withDisplay) {
        environment.remove("DISPLAY");
        environment.remove("WAYLAND_DISPLAY");
    }
    QStringList arguments = QProcess::splitCommand(line);
    if (!line.contains("--backend") && !line.startsWith("devices"))
        arguments << "--backend" << (onGpu() ? "cuda" : "cpu");
    return runProgram(QCoreApplication::applicationDirPath() + "/texelscope", arguments, environment);
}

inline QJsonObject jsonFrom(const QString& line, bool withDisplay = false) {
    const Outcome outcome = texelscope(line + " --json", withDisplay);
    if (outcome.status != 0) throw std::runtime_error(outcome.errors.toStdString());
    return QJsonDocument::fromJson(outcome.out.toUtf8()).object();
}

/// Runs a command that must fail cleanly, and returns its one message. Any other outcome gives only the exit
/// status.
inline QString refusalOf(const QString& line, bool withDisplay = false) {
    const Outcome outcome = texelscope(line, withDisplay);
    return outcome.status == 2 && outcome.out.isEmpty() &&
                   ("\n" + outcome.errors).count("\ntexelscope: ") == 1
               ? outcome.errors
               : QString("status %1").arg(outcome.status);
}

}  // namespace texelscope::test
