#pragma once

#include "core/base/Vector3.h"
#include "core/io/textures/BlockFacts.h"
#include <QWidget>

namespace texelscope {

/// A block's texels with their indices, coloured by their subsets, beside its endpoints.
class BlockDiagram : public QWidget {
    Q_OBJECT

public:
    BlockDiagram();

    /// `texel` is the place in the block of the one under the cursor.
    void showBlock(BlockFacts facts, const Index3& size, const Index3& texel);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int cellSide() const;
    int lineHeight() const { return fontMetrics().height() + 3; }
    /// Whether the block is so wide that the endpoints go under it.
    bool isWide() const { return m_size.x > 6; }

    BlockFacts m_facts;
    Index3 m_size;
    Index3 m_texel;
};

/// An endpoint's values, with spaces between them.
QString endpointText(const BlockFacts::Endpoint& endpoint);

}  // namespace texelscope
