#include "tests/support/Fixtures.h"

#include "core/data/sources/Conversion.h"
#include "core/io/arrays/StoredArray.h"

#include <QCoreApplication>
#include <QFile>
#include <QTemporaryDir>

#include <fstream>
#include <numeric>

namespace texelscope::test {

Dataset datasetOfBytes(const ImageShape& shape, Bytes texels) {
    const auto copy = [bytes = std::vector(texels.begin(), texels.end())](WritableBytes out, const Task&) {
        std::ranges::copy(bytes, out.begin());
    };
    if (std::ssize(texels) != shape.bytes()) throw std::logic_error("the texels do not fit the shape");
    return {.name = "test",
            .layout = {shape},
            .channelNames = std::vector<std::string>(shape.channels, "value"),
            .source = StoredArray::of(shape).source(bytesDecodedOnce(shape.bytes(), copy))};
}

Dataset datasetOf(const ImageShape& shape, const Values& values) {
    return converted(
        datasetOfBytes({shape.size, shape.channels, ScalarType::Float64}, std::as_bytes(std::span(values))),
        shape.type);
}

Values ramp(std::int64_t count, double first) {
    Values values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

Steps stepsOf(const std::vector<std::string>& texts) {
    Steps steps;
    for (const std::string& text : texts) steps.push_back(Step::parse(text));
    return steps;
}

Graph graphOf(Dataset dataset, const std::vector<std::string>& steps, const NamedDatasets& others) {
    NamedNodes nodes;
    for (const auto& [name, other] : others) nodes[name] = sourceNode(std::make_shared<const Dataset>(other));
    return {std::make_shared<const Dataset>(std::move(dataset)), stepsOf(steps), nodes};
}

ImageRequest imageOf(Dataset dataset, const std::vector<std::string>& steps) {
    return {graphOf(std::move(dataset), steps).result()};
}

Dataset opened(const std::filesystem::path& path, const OpenOptions& options) {
    const Contents contents = openPath(path, options);
    return contents.datasets[contents.preferred()];
}

Values valuesOf(const Dataset& dataset, const Subresource& subresource) {
    const ImageShape shape = dataset.layout.imageAt(subresource.level);
    Values values(shape.size.product() * shape.channels);
    converted(dataset, ScalarType::Float64)
        .source->read(subresource, shape.region(), std::as_writable_bytes(std::span(values)));
    return values;
}

double largestDifference(const Values& one, const Values& other) {
    if (one.size() != other.size()) return HUGE_VAL;
    double largest = 0;
    for (std::size_t index = 0; index < one.size(); ++index) {
        if (one[index] == other[index] || (std::isnan(one[index]) && std::isnan(other[index]))) continue;
        const double difference = std::abs(one[index] - other[index]);
        largest = std::max(largest, std::isnan(difference) ? HUGE_VAL : difference);
    }
    return largest;
}

void writeFile(const std::filesystem::path& path, std::string_view content) {
    std::ofstream(path, std::ios::binary) << content;
}

std::string readFile(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator(file), {}};
}

Outcome runProgram(const QString& program, const QStringList& arguments,
                   const QProcessEnvironment& environment) {
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(program, arguments);
    const bool ended = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(),
            ended ? process.readAllStandardError() : process.errorString()};
}

// Python is started through the shell, because ThreadSanitizer fails on the clone call with which QProcess
// starts a program.
QString python(const QString& script) {
    const QTemporaryDir folder;
    const std::filesystem::path place = folder.path().toStdString();
    writeFile(place / "script", "import numpy as np\n" + script.toStdString());
    const QString command =
        QString(R"sh("${TEXELSCOPE_PYTHON:-%1}" -c "$(cat '%2/script')" >'%2/out' 2>'%2/errors')sh")
            .arg(TEXELSCOPE_PYTHON, folder.path());
    if (std::system(qUtf8Printable(command)) != 0)  // NOLINT(cert-env33-c)
        throw std::runtime_error("Python failed: " + readFile(place / "errors"));
    return QString::fromStdString(readFile(place / "out")).trimmed();
}

QString withPackage(const QString& script) {
    return python(QString("import os, sys\nsys.path.insert(0, '%1/../share/texelscope/python')\n"
                          "sys.path.insert(1, '%1/../python')\n"
                          "os.environ.update(PYTHONPATH=':'.join(sys.path[:2]), "
                          "TEXELSCOPE_PROGRAM='%1/texelscope')\nimport texelscope\n")
                      .arg(QCoreApplication::applicationDirPath()) +
                  script);
}

QString resourceText(const QString& name) {
    QFile file(":/" + name);
    if (!file.open(QIODevice::ReadOnly))
        throw std::runtime_error("there is no resource " + name.toStdString());
    return file.readAll();
}

QString errorFrom(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

QString errorFromReading(const std::filesystem::path& path, const OpenOptions& options) {
    return errorFrom([&] {
        for (const Dataset& dataset : openPath(path, options).datasets) valuesOf(dataset);
    });
}

}  // namespace texelscope::test
