#pragma once

#include "core/base/HostBudget.h"
#include "core/engine/Engine.h"
#include "core/engine/graph/Graph.h"
#include "core/io/Open.h"
#include "tests/support/Registry.h"

#include <QProcess>
#include <fmt/core.h>

namespace texelscope::test {

using Values = std::vector<double>;

/// A dataset in memory. The values go channels first, then x, y and z.
Dataset datasetOf(const ImageShape& shape, const Values& values);
Dataset datasetOfBytes(const ImageShape& shape, Bytes texels);

/// A list of `count` values that start at `first` and rise by 1.
Values ramp(std::int64_t count, double first = 0);

/// Datasets by the names that steps read them by.
using NamedDatasets = std::map<std::string, Dataset>;

Steps stepsOf(const std::vector<std::string>& texts);
Graph graphOf(Dataset dataset, const std::vector<std::string>& steps, const NamedDatasets& others = {});
ImageRequest imageOf(Dataset dataset, const std::vector<std::string>& steps = {});

Dataset opened(const std::filesystem::path& path, const OpenOptions& options = {});

/// Every value of one image, after rescale.
Values valuesOf(const Dataset& dataset, const Subresource& subresource = {});

/// The largest difference between two lists. The result is infinite unless NaN and the infinities are in the
/// same places.
double largestDifference(const Values& one, const Values& other);

void writeFile(const std::filesystem::path& path, std::string_view content);
std::string readFile(const std::filesystem::path& path);

/// Sets the host's budget for the lifetime of this object.
class ScopedHostBudget {
public:
    explicit ScopedHostBudget(std::int64_t bytes) { setHostBudget(bytes); }
    ScopedHostBudget(const ScopedHostBudget&) = delete;
    ScopedHostBudget& operator=(const ScopedHostBudget&) = delete;
    ~ScopedHostBudget() { setHostBudget(m_before); }

private:
    std::int64_t m_before = hostBudget();
};

struct Outcome {
    int status = -1;
    QString out;
    QString errors;
};

Outcome runProgram(const QString& program, const QStringList& arguments,
                   const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());

/// Runs a script in which `np` is NumPy, and returns what it prints. Throws if it fails.
QString python(const QString& script);

/// Runs a Python script with this project's package imported. The package finds the program beside the tests.
QString withPackage(const QString& script);

/// The text of a file that is built into the tests.
QString resourceText(const QString& name);

/// The message of the Error that `work` throws. The message is empty if `work` succeeds.
QString errorFrom(const std::function<void()>& work);

/// The message of the Error from opening a file and reading all of it. The message is empty if both succeed.
QString errorFromReading(const std::filesystem::path& path, const OpenOptions& options = {});

}  // namespace texelscope::test

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& searched = (text);                                                                    \
        QVERIFY2(searched.contains(part), qPrintable(searched));                                             \
    } while (false)
