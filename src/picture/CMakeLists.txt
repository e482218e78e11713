find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(drawing REQUIRED IMPORTED_TARGET libpng freetype2)

# Liberation Sans is as wide as Arial and Helvetica, so an SVG laid out with it fits wherever it is opened.
find_file(A2ASCOPE_FONT NAMES LiberationSans-Regular.ttf DejaVuSans.ttf
    PATH_SUFFIXES fonts share/fonts share/fonts/truetype share/fonts/truetype/liberation share/fonts/truetype/dejavu
        share/fonts/liberation share/fonts/liberation-sans share/fonts/dejavu share/fonts/dejavu-sans-fonts
    DOC "The TrueType font that is built into the program, for text in pictures")
if(NOT EXISTS "${A2ASCOPE_FONT}")
    message(FATAL_ERROR "No font for pictures: install Liberation Sans, or set A2ASCOPE_FONT to a TrueType file")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${A2ASCOPE_FONT})
file(READ ${A2ASCOPE_FONT} font_hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," font_bytes ${font_hex})
file(CONFIGURE OUTPUT font_bytes.inc CONTENT "@font_bytes@\n" @ONLY)

a2ascope_folder(picture a2ascope_present OpenSSL::Crypto)
target_link_libraries(a2ascope_picture PRIVATE PkgConfig::drawing)
target_include_directories(a2ascope_picture PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
