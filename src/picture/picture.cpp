#include "picture/picture.hpp"

#include "model/ascii.hpp"
#include "picture/raster.hpp"
#include "picture/svg.hpp"

namespace a2ascope {
namespace {

/// A map is stored by sender and a picture by receiver, so this reads all senders' rows side by side.
class ReceiverLines {
public:
    ReceiverLines(const HeatMap& map, const ColourScale& scale)
        : scale_(&scale), rows_(map.rows.begin(), map.rows.end()), run_ends_(map.size()), line_(map.size()) {}

    std::span<const Colour> operator()(int y) {
        const auto receiver = static_cast<std::uint32_t>(y);
        for (std::size_t sender = 0; sender < line_.size(); ++sender) {
            if (run_ends_[sender] != receiver) continue;
            const Run run = rows_[sender].done() ? Run{receiver, no_id, 0} : take_run(rows_[sender], receiver);
            run_ends_[sender] = run.end;
            line_[sender] = scale_->colour_of(run.value);
        }
        return line_;
    }

private:
    const ColourScale* scale_;
    std::vector<ByteReader> rows_;
    std::vector<std::uint32_t> run_ends_;
    std::vector<Colour> line_;
};

}  // namespace

PictureFormat picture_format(const std::filesystem::path& path) {
    const std::string name = lower_case(path.string());
    if (name.ends_with(".png")) return PictureFormat::png;
    if (name.ends_with(".svg")) return PictureFormat::svg;
    throw Error("cannot tell which format '" + path.string() + "' should have: end its name with .png or .svg");
}

void write_figure(const Figure& figure, PictureFormat format, const ByteSink& sink) {
    const Font font;
    const Drawing drawing = lay_out(figure, font);
    if (format == PictureFormat::png) {
        write_as_png(drawing, font, sink);
    } else {
        write_as_svg(drawing, sink);
    }
}

void write_cells(const HeatMap& map, const ColourScale& scale, PictureFormat format, const ByteSink& sink) {
    const auto side = static_cast<int>(map.size());
    const Image image{{0, 0, side, side}, ReceiverLines(map, scale)};
    if (format == PictureFormat::png) {
        write_png(image, sink);
    } else {
        write_as_svg({.bounds = image.area, .images = {image}}, sink);
    }
}

}  // namespace a2ascope
