#include "picture/png_writer.hpp"

#include <png.h>

#include <string>

#include "model/error.hpp"

namespace a2ascope {
namespace {

constexpr std::uint64_t most_well_packed_pixels = 1 << 24;  // A larger picture is packed for speed.

/// Collects libpng's output in `pending`, so that a sink's exceptions do not pass through C.
struct PngEncoder {
    PngEncoder() {
        if (info == nullptr) throw std::bad_alloc();
        png_set_write_fn(png, &pending, append, [](png_structp) {});
    }
    PngEncoder(const PngEncoder&) = delete;
    PngEncoder& operator=(const PngEncoder&) = delete;
    ~PngEncoder() { png_destroy_write_struct(&png, &info); }

    static void fail(png_structp /*png*/, png_const_charp message) {
        throw Error(std::string("cannot make a PNG: ") + message);
    }
    static void append(png_structp writer, png_bytep bytes, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(writer))->append(reinterpret_cast<const char*>(bytes), size);
    }

    std::string pending;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
    png_infop info = png_create_info_struct(png);
};

}  // namespace

void write_png(const Image& image, const ByteSink& sink) {
    const auto width = static_cast<png_uint_32>(image.area.width());
    const auto height = static_cast<png_uint_32>(image.area.height());
    PngEncoder encoder;
    png_set_IHDR(encoder.png, encoder.info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // A palette's few colours compress better as they are than as differences, and trying filters takes most of the
    // time.
    png_set_filter(encoder.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    if (std::uint64_t{width} * height > most_well_packed_pixels) png_set_compression_level(encoder.png, 1);
    png_write_info(encoder.png, encoder.info);

    std::vector<png_byte> bytes(3 * std::size_t{width});
    for (int y = 0; y < image.area.height(); ++y) {
        png_byte* out = bytes.data();
        for (const Colour colour : image.line(y)) {
            for (const int shift : {16, 8, 0}) *out++ = static_cast<png_byte>(colour >> shift);
        }
        png_write_row(encoder.png, bytes.data());
        sink(std::exchange(encoder.pending, {}));
    }
    png_write_end(encoder.png, nullptr);
    sink(encoder.pending);
}

}  // namespace a2ascope
