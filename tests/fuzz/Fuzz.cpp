// One fuzz target for each row of the table of formats, and one each for what users type, the live link and
// workspaces. TEXELSCOPE_FUZZ names it by the format's first extension, or as "typed", "link" or "workspace".
// The first argument is the corpus, into which the seeds are written.

#include "core/base/HostBudget.h"
#include "core/data/TypedText.h"
#include "core/data/sources/Channels.h"
#include "core/engine/graph/Filter.h"
#include "core/engine/steps/Expression.h"
#include "core/io/Open.h"
#include "core/io/formats/raw/Raw.h"
#include "core/view/workspace/WorkspaceFile.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Requests.h"
#include "tests/support/Seeds.h"

#include <QCoreApplication>
#include <QTemporaryDir>
#include <tbb/global_control.h>

namespace texelscope::test {
namespace {

void parseAsEverythingTyped(const std::string& text) {
    errorFrom([&] { parseByteSize(text); });
    errorFrom([&] { parsePosition(text, 0); });
    errorFrom([&] { parseIndices(text); });
    errorFrom([&] { parseTiles(text); });
    errorFrom([&] { parseColour(text); });
    errorFrom([&] { parseSpacing(text); });
    errorFrom([&] { parseRange(text); });
    errorFrom([&] { parseRegion(text); });
    errorFrom([&] { parseRawShape(text); });
    const Dataset floats = datasetOf({{3, 2, 2}, 2, ScalarType::Float32}, ramp(24));
    const Dataset integers = datasetOf({{3, 2, 1}, 1, ScalarType::Int16}, ramp(6));
    errorFrom([&] { channelsNamed(floats, text); });
    namesIn(text);
    for (const std::string& stepText : {text, "calc:expr=" + text})
        errorFrom([&] {
            const Step step = Step::parse(stepText);
            if (Step::parse(step.text()).arguments != step.arguments) std::abort();
            const SharedNode result = graphOf(floats, {stepText}, {{"b", integers}}).result();
            if (!result->isSource()) result->operation({});
        });
}

/// Writes one seed workspace for each stored item, since short seeds mutate best.
void seedWorkspaces(const std::filesystem::path& corpus, const std::filesystem::path& scratch) {
    writeFile(scratch, resourceText("version-1.texelscope").toStdString());
    for (const StoredItem& item : readWorkspace(scratch).items)
        writeWorkspace({{item}, item.id}, corpus / std::to_string(item.id));
}

class FuzzTarget {
public:
    static FuzzTarget& instance() {
        static FuzzTarget target;
        return target;
    }

    void seed(const std::filesystem::path& corpus) const {
        create_directories(corpus);
        if (!is_empty(corpus)) return;
        if (m_engine) {
            for (int index = 0; const std::string& seed : requestSeeds())
                writeFile(corpus / std::to_string(index++), seed);
            return;
        }
        if (m_name == "workspace") {
            seedWorkspaces(corpus, input());
            return;
        }
        if (m_format == nullptr) {
            for (const auto& group : filterGroups())
                for (const SharedFilter& filter : group)
                    for (const Parameter& parameter : filter->parameters)
                        writeFile(corpus / (std::string(filter->name) + parameter.key),
                                  fmt::format("{}:{}={}", filter->name, parameter.key,
                                              argumentText(parameter, parameter.initial)));
            for (const char* text : {"1.5GiB", "0:4,:,2:", "uint8:4x5x6x2", "1,2.5,3"})
                writeFile(corpus / text, text);
            for (int index = 0;
                 const char* expression : {"where((v > 1) & ~isnan(v[-1]), -v ** 2 // 3, b | 4)",
                                           "clip(hypot(x, y) % pi, 1e-3, max(z, t, c))"})
                writeFile(corpus / fmt::format("expression{}", index++), expression);
            return;
        }
        for (const auto& [name, specimen] : makeSeeds(m_scratch.filePath("seeds").toStdString()))
            if (specimen.format == m_format) writeFile(corpus / name, specimen.bytes);
    }

    /// Returns whether the input is one for this target. Any exception but an Error is a finding.
    bool run(const std::string& bytes) const {
        if (m_engine) {
            answersTo(bytes, *m_engine);
            return true;
        }
        if (m_name == "workspace") {
            writeFile(input(), bytes);
            errorFrom([&] { readWorkspace(input()); });
            return true;
        }
        if (m_format == nullptr) {
            parseAsEverythingTyped(bytes);
            return true;
        }
        const std::filesystem::path path = Specimen{m_format, bytes}.writeInto(input());
        bool isOwn = false;
        errorFrom([&] {
            isOwn = is_directory(path) || formatOf(std::make_shared<const File>(path)) == m_format;
            if (isOwn) readCorners(path);
        });
        return isOwn;
    }

private:
    FuzzTarget() {
        for (const Format& format : formats())
            if (format.extensions.front() == m_name) m_format = &format;
        setHostBudget(32 << 20);
        if (m_name == "link")
            m_engine = std::make_unique<Engine>();
        else if (m_format == nullptr && m_name != "typed" && m_name != "workspace")
            qFatal("TEXELSCOPE_FUZZ names no target.");
    }

    std::filesystem::path input() const { return m_scratch.filePath("input").toStdString(); }

    std::string m_name = qEnvironmentVariable("TEXELSCOPE_FUZZ").toStdString();
    const Format* m_format = nullptr;
    std::unique_ptr<Engine> m_engine;
    QTemporaryDir m_scratch;
    /// Limits TBB to one thread, so that an input takes the same path every time.
    tbb::global_control m_alone{tbb::global_control::max_allowed_parallelism, 1};
};

}  // namespace
}  // namespace texelscope::test

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): these are libFuzzer's.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    static const QCoreApplication application(*count, *arguments);
    if (*count > 1 && (*arguments)[1][0] != '-' && !std::filesystem::is_regular_file((*arguments)[1]))
        texelscope::test::FuzzTarget::instance().seed((*arguments)[1]);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return texelscope::test::FuzzTarget::instance().run({data, data + size}) ? 0 : -1;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
