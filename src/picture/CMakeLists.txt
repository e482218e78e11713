set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${A2ASCOPE_FONT})
file(READ ${A2ASCOPE_FONT} font_hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," font_bytes ${font_hex})
file(CONFIGURE OUTPUT font_bytes.inc CONTENT "@font_bytes@\n" @ONLY)

a2ascope_folder(picture a2ascope_present OpenSSL::Crypto)
target_link_libraries(a2ascope_picture PRIVATE PkgConfig::drawing)
target_include_directories(a2ascope_picture PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
