#include "tests/support/Commands.h"
#include "tests/support/Listener.h"

#include <QTest>

namespace texelscope::test {

class LinkedProgramsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void showStartsAWindowThatTakesLaterFilesAndMayClose() {
        QCOMPARE(withPackage(R"(
import signal, socket, struct, subprocess, time, warnings
def until(is_done):
    for _ in range(3000):
        try:
            if is_done(): return True
        except texelscope.TexelscopeError: pass
        time.sleep(0.01)
print(texelscope.show(np.eye(3), 'eye'), texelscope.fetch('eye').trace())
connection = socket.socket(socket.AF_UNIX); connection.connect(os.environ['TEXELSCOPE_SOCKET'])
window = struct.unpack('3i', connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
try:
    os.mkdir('else where'); np.save('else where/é 100%.npy', np.ones((4, 5)))
    subprocess.run([os.environ['TEXELSCOPE_PROGRAM'], 'é 100%.npy'], cwd='else where', check=True, timeout=30)
    print(until(lambda: texelscope.fetch('é 100%.npy').sum() == 20))
    for option in '--new-window', '--trace=own.json':
        try: subprocess.run([os.environ['TEXELSCOPE_PROGRAM'], option], timeout=2)
        except subprocess.TimeoutExpired: print('it stays')
finally:
    os.kill(window, signal.SIGKILL)
until(lambda: not os.path.exists(f'/proc/{window}'))
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter('always')
    print([texelscope.show(np.eye(3)) for _ in range(2)], len(caught)))"),
                 "True 3.0\nTrue\nit stays\nit stays\n[False, False] 1");
    }

    void aProgramWithoutCudaBuildsAgainstTheCMakePackage() {
        writeFile("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.16)
project(User CXX)
find_package(texelscope REQUIRED)
add_executable(user user.cpp)
target_compile_options(user PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Werror)
target_link_libraries(user texelscope::texelscope))");
        writeFile("user.cpp", R"(#include <texelscope.h>
int main() {
    const short rows[] = {0, 1, 2, -1, 3, 4, 5, -1};
    texelscope::ShowOptions padded;
    padded.rowPitch = 8;
    const bool first = texelscope::show("say \42a\42", rows, {3, 2}, padded);
    return texelscope::show("say \42a\42", rows, {3, 2}, padded) && first ? 0 : 7;
})");
        const QString prefix = "-DCMAKE_PREFIX_PATH=" + QCoreApplication::applicationDirPath() + "/..";
        QCOMPARE(runProgram("cmake", {"-B", "made", "-G", "Ninja", prefix}).errors, "");
        QCOMPARE(runProgram("cmake", {"--build", "made"}).status, 0);

        const Outcome alone = runProgram("env", {"TEXELSCOPE_PROGRAM=false", "made/user"});
        QCOMPARE(alone.status, 7);
        QCOMPARE(alone.errors.count("Texelscope: "), 1);

        Listener listener;
        QCOMPARE(runProgram("made/user", {}).status, 0);
        const Dataset shown = *listener.service.takeNews().shown.at(0).dataset;
        QCOMPARE(shown.name, "say \"a\"");
        QCOMPARE(valuesOf(shown), ramp(6));
    }
};

const bool linkedProgramsTestRegistered = registerTest<LinkedProgramsTest>(Runs::Once);

}  // namespace texelscope::test

#include "LinkedProgramsTest.moc"
