#pragma once

#include "core/backend/Operation.h"
#include "core/backend/Storage.h"
#include "core/base/Task.h"
#include "core/kernels/Coding.h"

namespace texelscope {

/// An operation's arguments: the images that it reads, and the region that it writes.
struct OperationArgs {
    const Operand& in() const { return inputs.front(); }

    template <class Real>
    ValueCoding<Real> values() const {
        return {in().storage->shape().type, in().rescale, out->shape().type};
    }
    /// The coding of floats and the border for an operation that only takes differences. An intercept does
    /// not change
    /// those, and would cost them digits.
    std::pair<ValueCoding<float>, Border> withoutIntercept(const Border& border) const {
        const auto [slope, intercept] = in().rescale;
        return {{in().storage->shape().type, {slope, 0}, ScalarType::Float32},
                {border.mode, border.fill - intercept}};
    }
    /// The coding of stored numbers, for a result that keeps the input's type and rescale.
    ValueCoding<double> stored() const { return {out->shape().type, {}, out->shape().type}; }

    /// Calls `visitor` with the coding in which to compute a result of floats: doubles only for float64.
    template <class Visitor>
    void visitValues(const Visitor& visitor) const {
        if (out->shape().type == ScalarType::Float64)
            visitor(values<double>());
        else
            visitor(values<float>());
    }
    /// Calls `visitor` with the coding of keys, for a result that keeps the input's type and rescale.
    template <class Visitor>
    void visitKeys(bool descending, const Visitor& visitor) const {
        visitKeyCoding(out->shape().type, in().rescale, descending, visitor);
    }
    /// Calls `visitor` with the coding that an operation asks for.
    template <TexelOperation Kind, class Visitor>
    void visitCodingOf(const Visitor& visitor) const {
        if constexpr (Kind::reads == Reads::Keys)
            visitKeys(false, visitor);
        else if constexpr (Kind::reads == Reads::Values)
            visitValues(visitor);
        else
            visitor(values<double>());
    }

    std::vector<Operand> inputs;
    Region region;
    Storage* out = nullptr;
    Task task;
    /// How many passes of a projection have been added to the result before this one.
    std::int64_t pass = 0;
};

/// Computes the operations of steps.
class FilterBackend : public Interface {
public:
    /// Applies an operation, and returns the milliseconds spent computing.
    virtual double apply(const Operation& operation, const OperationArgs& arguments) = 0;
    /// Compiles a user's kernel. Throws Error with what the compiler says, or with what is missing to run it.
    virtual void compile(const std::shared_ptr<const KernelSource>& source) = 0;
};

}  // namespace texelscope
