#pragma once

#include "core/engine/DeviceContext.h"

#include <QTest>

namespace texelscope::test {

/// A test that runs once uses the CPU back end, if it needs any.
enum class Runs : std::uint8_t { Once, OnEachBackend, OnGpu };

bool registerTest(const QMetaObject& type, QObject* (*make)(), Runs runs) noexcept;

template <class Test>
QObject* makeTest() {
    return new Test;
}

template <class Test>
bool registerTest(Runs runs) noexcept {
    return registerTest(Test::staticMetaObject, makeTest<Test>, runs);
}

/// The engine options that choose the back end under test.
EngineOptions engineOptions();
bool onGpu();

}  // namespace texelscope::test
