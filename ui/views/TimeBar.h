#pragma once

#include "ui/controllers/Player.h"
#include "ui/controls/ValueField.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"

class QLabel;
class QToolButton;

namespace texelscope {

class IndexSlider;

/// Plays an item's frames. The bar is hidden unless there are several.
class TimeBar : public QWidget {
    Q_OBJECT

public:
    TimeBar(Document& document, Player& player, Messages& messages);

private:
    void showItem();

    Document* m_document;
    Player* m_player;
    QToolButton* m_play;
    QToolButton* m_loop;
    IndexSlider* m_frame;
    QLabel* m_time;
    ValueField* m_rate;
};

}  // namespace texelscope
