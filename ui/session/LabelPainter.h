#pragma once

#include "core/engine/paint/Brush.h"
#include "core/view/layout/Tile.h"
#include "ui/controllers/ObjectFinder.h"
#include "ui/session/LayerEditor.h"

namespace texelscope {

/// Paints on the label layer of the scene on screen. The worker finds the texels that a tool reaches, and
/// they then join the item's painting through the history.
class LabelPainter : public QObject {
    Q_OBJECT

public:
    enum class Tool : std::uint8_t { Brush, Eraser, Fill, Pick };

    struct Settings {
        std::int64_t label = 1;
        /// The brush's width, in the unit of the scene's Metric.
        double diameter = 1;
        /// The brush is a ball and a fill goes through the volume. Otherwise both stay in their slice.
        bool isRound = false;
        /// Whether the tools keep to the texels whose values in the image lie within `range`.
        bool isLimited = false;
        ValueRange range;
    };

    LabelPainter(Document& document, History& history, LayerEditor& layers, ObjectFinder& objects,
                 Jobs& jobs);

    const std::optional<Tool>& tool() const { return m_tool; }
    /// Taking up a tool adds an empty label layer to a scene that has none.
    void setTool(std::optional<Tool> tool);
    bool hasBrush() const { return m_tool == Tool::Brush || m_tool == Tool::Eraser; }
    /// Whether the brush is moving in a stroke. Other work waits for a pause, so that the slices keep up.
    bool isBusy() const { return m_pause.isActive(); }
    /// Whether the worker has yet to find the texels of some edit.
    bool isWorking() const { return m_working > 0; }
    const Settings& settings() const { return m_settings; }
    void editSettings(const std::function<void(Settings&)>& change);

    /// `press`, `move` and `release` take the left button's events in a slice of the current item.
    void press(const Tile& tile, const QPointF& pixel);
    void move(const Tile& tile, const QPointF& pixel);
    void release();

    /// Takes the number after the highest label.
    void takeUnusedLabel();
    /// Fills the label in between the slices that have it, which are usually those across an axis of the
    /// scene.
    void fillBetweenSlices(int axis);
    /// Whether the selected objects are those of the painted layer, and there are at least so many.
    bool hasSelected(std::size_t least) const;
    /// Gives the selected objects the label of the first of them, or if they are deleted, the label 0.
    void relabelSelected(bool deletes);
    /// Adds a label layer that starts as a copy of the objects that the current item's steps have found.
    void copyObjects();

    /// An item's file has been replaced by one that holds a painting, which is dropped once that file has
    /// been read.
    void noteSaved(int id, const Painting& painting);

Q_SIGNALS:
    void changed();
    void toolChanged();
    void busyChanged();
    /// The texels of an edit have been found, and painted if that changes them.
    void applied();
    /// An edit is complete, and should be kept safe at once.
    void painted();
    /// An edit has found no texel to change, for the given reason.
    void foundNothing(const QString& reason);

private:
    /// One edit of the history, which may take many jobs.
    struct Stroke {
        History::Edit edit;
        /// What to say if the edit changes nothing.
        QString futility;
    };
    using RunFinder = std::function<RunRows(DeviceContext&, const Task&)>;

    void follow();
    void dropSavedPaintings();
    /// The job of painting the present label. There must be a layer to paint on.
    PaintJob jobFor(std::int64_t label) const;
    /// The painted layer's axis that runs most nearly along one of the scene's.
    int axisOfLabels(int sceneAxis) const;
    std::shared_ptr<Stroke> newStroke(const QString& futility = {}) const;
    void paint(Jobs::Order order, const std::shared_ptr<Stroke>& stroke, const RunFinder& find);
    void apply(Stroke& stroke, const RunRows& rows);
    void showLabels(const History::Edit& edit, std::int64_t highest);
    void setLabel(const std::function<std::int64_t(DeviceContext&, const Task&)>& find);

    Document* m_document;
    History* m_history;
    LayerEditor* m_layers;
    ObjectFinder* m_objects;
    Jobs* m_jobs;
    std::optional<Tool> m_tool;
    Settings m_settings;
    /// The scene and the layer that the settings have been fitted to.
    int m_sceneId = 0;
    int m_paintedId = 0;
    /// The stroke that the mouse is making, and where the brush was last.
    std::shared_ptr<Stroke> m_stroke;
    std::optional<Real3> m_brushAt;
    QTimer m_pause;
    int m_working = 0;
    /// The paintings that are in their items' files now, each with the version of the source that it lay on.
    std::map<int, std::pair<Painting, std::uint64_t>> m_saved;
};

}  // namespace texelscope
