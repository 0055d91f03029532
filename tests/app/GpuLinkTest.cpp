#include "tests/support/Fixtures.h"
#include "tests/support/Listener.h"

#include <QCoreApplication>
#include <QTest>

namespace texelscope::test {

/// Tests the live link with arrays in GPU memory, and needs a Python with PyTorch, CuPy and JAX.
class GpuLinkTest : public QObject {
    Q_OBJECT

    /// An array that tries to come through the host fails the script.
    static QString byIpcAlone(const QString& script) {
        return withPackage(R"(
import functools
from texelscope import fetch
del texelscope._arrays.on_host
show = functools.partial(texelscope.show, strict=True)
def check(array, expected, **more):
    show(array, 'a', **more); got = fetch('a')
    if (got.dtype, got.shape, got.tobytes()) != (expected.dtype, expected.shape, expected.tobytes()): print(expected.dtype, expected.shape)
)" + script);
    }

    static Outcome client(const QString& name, const QStringList& arguments = {}) {
        return runProgram(QCoreApplication::applicationDirPath() + '/' + name, arguments);
    }

private Q_SLOTS:
    void tensorsComeBackExactly_data() {
        QTest::addColumn<QString>("allocator");
        for (const char* allocator :
             {"backend:native", "expandable_segments:True", "backend:cudaMallocAsync"})
            QTest::newRow(allocator) << allocator;
    }

    void tensorsComeBackExactly() {
        QFETCH(const QString, allocator);
        Listener listener;
        QCOMPARE(byIpcAlone("os.environ['PYTORCH_CUDA_ALLOC_CONF'] = '" + allocator + R"('
import torch
for kind in 'bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64'.split():
    t = (torch.randn(2, 3, 20, 30, 41, device='cuda') * 40).round(decimals=0 if kind == 'bool' else 3).to(getattr(torch, kind))
    views = [t[1, 2], t[1, 2, 3], t[0, 0].permute(2, 0, 1), t[0, 1, 1::3, :, 5::2], t[0, 0, :, 4].T, t[0, 0, 0].expand(5, 30, 41)]
    for view in views + ([] if kind == 'complex64' else [t, t[0], t.contiguous(memory_format=torch.channels_last_3d)]):
        check(view, (view.float() if kind == 'bfloat16' else view).cpu().numpy())
with torch.cuda.stream(torch.cuda.Stream()):
    t = torch.zeros(64, 64, 64, device='cuda'); torch.cuda._sleep(300_000_000); t += 1
    check(t, np.ones((64, 64, 64), 'f4'))
show(torch.full((2, 3, 4), 5.0, device='cuda', requires_grad=True), 'a', at=(1, 2, 3)); print(fetch('a').sum())
show(torch.zeros(2, 3, 8, 9, device='cuda'), 'a'))"),
                 "262240.0");
        const Layout layout = listener.service.takeNews().shown.at(0).dataset->layout;
        QCOMPARE(layout, (Layout{{{9, 8, 1}, 3, ScalarType::Float32}, 1, 2}));
    }

    void narrowFloatsAreShownAsWiderOnes() {
        const Listener listener;
        QCOMPARE(withPackage(R"(
os.environ['XLA_PYTHON_CLIENT_PREALLOCATE'] = 'false'
import torch, jax.numpy as jnp
values = [[0.5, -1.5], [2.0, 12.0]]
for kind in 'float8_e4m3fn', 'float8_e5m2':
    for array in *(torch.tensor(values, device=place).to(getattr(torch, kind)) for place in ('cpu', 'cuda')), jnp.array(values, getattr(jnp, kind)):
        texelscope.show(array, 'a', strict=True); got = texelscope.fetch('a')
        if got.dtype != 'f4' or got.tolist() != values: print(kind, type(array), got))"),
                 "");
    }

    void cupyAndJaxArraysComeBackExactly() {
        const Listener listener;
        QCOMPARE(byIpcAlone(R"(
os.environ['XLA_PYTHON_CLIENT_PREALLOCATE'] = 'false'
import cupy, jax.numpy as jnp
for kind in '? u2 i8 f2 f4 f8'.split():
    a = (np.random.default_rng(1).random((20, 30, 41, 7)) * 99).round(0 if kind == '?' else 5).astype(kind); c = cupy.array(a)
    for cut in lambda x: x[..., 0], lambda x: x[..., :3], lambda x: x[::-1, 3:, ::-2, 1], lambda x: x[..., 2].T:
        check(cut(c), cut(a))
    check(c, a, axes='zyxc')
j = jnp.arange(5 * 6 * 7, dtype='float32').reshape(5, 6, 7)
check(j.T, np.asarray(j).T); check(j.astype('bfloat16'), np.asarray(j.astype('bfloat16').astype('float32'))))"),
                 "");
    }

    void aSizeThatOverrunsItsAllocationIsRefused() {
        const Listener listener;
        VERIFY_CONTAINS(byIpcAlone(R"(
import cupy
a = cupy.ones((4, 4, 4), 'f4')
try: show(cupy.lib.stride_tricks.as_strided(a, (4, 4, 4), (2**28, 16, 4)), 'a')
except texelscope.TexelscopeError as error: print(error, end=' ')
show(a, 'a'); print(fetch('a').sum()))"),
                        "Check its size and strides. 64.0");
    }

    void aWindowOnTheCpuGetsTheBytes() {
        const Listener listener({.backend = {BackendKind::Cpu}});
        QCOMPARE(withPackage(R"(
import torch
t = torch.randn(9, 8, 7, device='cuda').bfloat16().permute(2, 0, 1)
print(texelscope.show(t), np.array_equal(texelscope.fetch('array'), t.float().cpu().numpy())))"),
                 "True True");
    }

    void everyKindOfMemoryComesFromCpp() {
        for (const BackendKind kind : {BackendKind::Cuda, BackendKind::Cpu}) {
            Listener listener({.backend = {kind}});
            QCOMPARE(client("texelscope_link_client").errors, "");
            const std::vector<LinkService::Shown> shown = listener.service.takeNews().shown;
            QCOMPARE(shown.size(), 9);
            for (const LinkService::Shown& item : shown)
                QVERIFY2(valuesOf(*item.dataset) == ramp(std::int64_t{12} * 6 * 5),
                         item.dataset->name.c_str());
        }
    }

    void theHeatExamplesAgreeWithNumPy() {
        const Listener listener;
        QCOMPARE(client("heat", {"20"}).errors, "");
        QCOMPARE(withPackage(R"(
import runpy
def heat():
    sys.argv = ['', '20']
    return runpy.run_path(sys.path[0] + '/../../doc/texelscope/examples/heat/heat.py')['temperature']
from_cpp = texelscope.fetch('temperature')
heat(); from_cupy = texelscope.fetch('temperature')
sys.modules['cupy'] = None; del texelscope._arrays.on_host; texelscope.show = lambda *_: None
print(np.array_equal(from_cpp, heat()), np.array_equal(from_cupy, from_cpp), from_cpp.max() > from_cpp.min()))"),
                 "True True True");
    }
};

const bool gpuLinkTestRegistered = registerTest<GpuLinkTest>(Runs::OnGpu);

}  // namespace texelscope::test

#include "GpuLinkTest.moc"
